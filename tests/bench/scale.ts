// Each feature through the CLI, the window and `barn serve`, at a usual size and at ten times that.
import { spawnSync } from "node:child_process";
import type { Page } from "@playwright/test";
import { barnEntry, runBarn } from "../support/cli.ts";
import { runs, task } from "../support/crew.ts";
import { byPrompt, callsTool, callsTools, scriptedModel } from "../support/scripted-model.ts";
import { seedChats } from "../support/seed.ts";
import { openBrowser, openWindow, promptBox, startServe } from "../support/window.ts";
import { makeYard } from "../support/yard.ts";
import { median, report } from "./measure.ts";

const times = (count: number) => Array.from({ length: count }, (_, n) => n);
const code = (n: number) =>
  times(60)
    .map((line) => `export const value${line} = ${n};\n`)
    .join("");

const mcpServer = (
  count: number,
) => `require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const tools = Array.from({ length: ${count} }, (_, n) => ({ name: "tool_" + n, description: "Does job " + n, inputSchema: { type: "object" } }));
  const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "many", version: "1" } };
  const result = { initialize: hello, "tools/list": { tools } }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: "No" } }) }));
});`;

/** From each click to the frame that holds the text. The first includes loading the screen's code. */
async function screens(page: Page) {
  await promptBox(page).waitFor();
  await page.waitForTimeout(1500);
  async function time(act: () => Promise<unknown>, input: string, text: string) {
    await page.evaluate(`window.timing = new Promise((resolve) => addEventListener("${input}", ({ timeStamp }) => {
      const look = () => document.body.textContent.includes("${text}") ? setTimeout(() => resolve(performance.now() - timeStamp)) : requestAnimationFrame(look);
      requestAnimationFrame(look);
    }, { once: true, capture: true })); 0`);
    await act();
    return page.evaluate<number>("timing");
  }
  const open = (name: string, text: string) =>
    time(() => page.getByRole("button", { name, exact: true }).click(), "click", text);
  const figures = {
    "open Routines, with 5": await open("Routines", "r4"),
    "open Agents, with 10 files": await open("Agents", "agent-9"),
    "open Tools and MCP, with 20 tools": await open("Tools and MCP", "many"),
  };
  await page.getByRole("region", { name: "Chats" }).getByRole("button", { name: "Formatted" }).click();
  await promptBox(page).fill("/diff ");
  return {
    ...figures,
    "review 100 changed files": await time(() => promptBox(page).press("Enter"), "keydown", "file-0.ts"),
  };
}

const prefixed = (host: string, figures: object) =>
  Object.fromEntries(Object.entries(figures).map(([name, value]) => [`${host}: ${name}`, value]));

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
    config: { mode: "auto", mcp: { many: { command: process.execPath, args: ["-e", mcpServer(20 * scale)] } } },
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

  const cli = {
    "List 200 chats": await thrice("session", "list"),
    "Search them": await thrice("session", "search", "ticket-7-"),
    "Export a chat of 1,000 messages": await thrice("session", "export", "chat-0"),
    "Continue that chat": await thrice("run", "more", "--session", "chat-0"),
    "A prompt, with 10 agent files and 20 MCP tools": await thrice("run", "hello"),
    "grep and glob in 1,000 files": await thrice("run", "search"),
    "A goal with 8 workers that only read": await thrice("goal", "crew"),
    "A first command that changes 100 files": await time("run", "format"),
    "Show that diff": await thrice("diff"),
    "Undo it": await time("undo"),
    "List 5 routines": await thrice("routine", "list"),
  };
  await time("undo", "--redo");
  await time(
    "session",
    "rename",
    JSON.parse((await runBarn(yard, ["session", "list", "--json"])).stdout)[0].id,
    "Formatted",
  );
  const window = await openWindow(yard);
  const inWindow = await screens(window.page).finally(window.close);
  await using server = await startServe(yard);
  await using browser = await openBrowser(server.url);
  return { ...cli, ...prefixed("Window", inWindow), ...prefixed("Browser", await screens(browser.page)) };
}

const [usual, large] = [await measure(1), await measure(10)];
const ms = (value: number) => `${value.toFixed(0)} ms`;
report(
  "At a usual size, then at ten times that. The CLI's times include starting it",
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
