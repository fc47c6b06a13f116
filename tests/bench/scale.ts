// Each feature through the CLI, at a usual size and at ten times that. A time includes starting `barn`.
import { spawnSync } from "node:child_process";
import { barnEntry, runBarn } from "../support/cli.ts";
import { runs, task } from "../support/crew.ts";
import { byPrompt, callsTool, callsTools, scriptedModel } from "../support/scripted-model.ts";
import { seedChats } from "../support/seed.ts";
import { makeYard } from "../support/yard.ts";
import { median, report } from "./measure.ts";

const times = (count: number) => Array.from({ length: count }, (_, n) => n);
const code = (n: number) =>
  times(60)
    .map((line) => `export const value${line} = ${n};\n`)
    .join("");

async function measure(scale: number) {
  await using model = await scriptedModel(
    byPrompt({
      search: [callsTool("grep", { pattern: "value59 = 7;" }), callsTool("glob", { pattern: "**/file-7.ts" })],
      format: [runs(`ls src/part-*/* | head -${100 * scale} | xargs sed -i s/value3/amount3/`)],
      crew: [callsTools(...times(8 * scale).map((n) => task(`w${n}`)))],
    }),
  );
  const sources = times(1000 * scale).map((n) => [`src/part-${n % 50}/file-${n}.ts`, code(n)]);
  const agents = times(10 * scale).map((n) => [
    `.barn/agent/agent-${n}.md`,
    `---\ndescription: Agent ${n}\nmode: subagent\n---\nWork.\n`,
  ]);
  using yard = makeYard({
    model,
    git: true,
    files: Object.fromEntries([...sources, ...agents]),
    config: { mode: "auto" },
  });
  const long = { title: "Long", length: 1000 * scale, text: (index) => `Message ${index} about the hay loft.` };
  await seedChats(yard, [
    long,
    ...times(200 * scale).map((n) => ({
      title: `Chat ${n}`,
      length: 10,
      text: (index) => `ticket-${n}-${index} ${code(n).slice(0, 300)}`,
    })),
  ]);

  async function time(...args: string[]) {
    const startedAt = performance.now();
    const { code: status, stderr } = await runBarn(yard, args);
    if (status !== 0) throw new Error(stderr);
    return performance.now() - startedAt;
  }
  const thrice = async (...args: string[]) => median([await time(...args), await time(...args), await time(...args)]);
  for (const n of times(5 * scale))
    await time("routine", "add", `r${n}`, "--prompt", "x", "--cron", `${n % 60} 9 * * *`);

  return {
    "List 200 chats": await thrice("session", "list"),
    "Search them": await thrice("session", "search", "ticket-7-"),
    "Export a chat of 1,000 messages": await thrice("session", "export", "chat-0"),
    "Continue that chat": await thrice("run", "more", "--session", "chat-0"),
    "A prompt, with 10 agent files": await thrice("run", "hello"),
    "grep and glob in 1,000 files": await thrice("run", "search"),
    "A goal with 8 workers that only read": await thrice("goal", "crew"),
    "A first command that changes 100 files": await time("run", "format"),
    "Show that diff": await thrice("diff"),
    "Undo it": await time("undo"),
    "List 5 routines": await thrice("routine", "list"),
  };
}

const [usual, large] = [await measure(1), await measure(10)];
const ms = (value: number) => `${value.toFixed(0)} ms`;
report(
  "The CLI, at a usual size and at ten times that",
  Object.entries(usual).map(([name, value]) => [name, `${ms(value)}, then ${ms(large[name])}`]),
);

const starts = [
  ["-e", "0"],
  [barnEntry, "--version"],
].map(() => [] as number[]);
for (const _ of times(40)) {
  [
    ["-e", "0"],
    [barnEntry, "--version"],
  ].forEach((args, which) => {
    const startedAt = performance.now();
    spawnSync(process.execPath, args);
    starts[which].push(performance.now() - startedAt);
  });
}
report("Starting", [["`barn --version`, over `node -e 0`", ms(median(starts[1]) - median(starts[0])), "15 ms"]]);
