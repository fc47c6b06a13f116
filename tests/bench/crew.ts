// Snapshots, forks and merges in a tree of 20,000 files, through the built CLI. Each time is the gap that the model server sees.
import { setTimeout as delay } from "node:timers/promises";
import { runBarn } from "../support/cli.ts";
import { runs, task } from "../support/crew.ts";
import { callsTool, callsTools, says, scriptedModel, type Reply } from "../support/scripted-model.ts";
import { makeYard } from "../support/yard.ts";
import { median, report } from "./measure.ts";

const FILES = Number(process.env.FILES ?? 20_000);
const ROUNDS = 5;

let script: Record<string, (Reply | (() => Reply))[]> = {};
let latency = 0;
let log: { who: string; step: number; askedAt: number; answeredAt: number }[] = [];

await using model = await scriptedModel(async ({ prompts, step }) => {
  const who = /<(\w+)>/.exec(prompts[0])?.[1] ?? "lead";
  const askedAt = performance.now();
  if (latency) await delay(latency);
  const planned = script[who]?.[step] ?? says("done");
  const reply = typeof planned === "function" ? planned() : planned;
  log.push({ who, step, askedAt, answeredAt: performance.now() });
  return reply;
});
const sources = Array.from({ length: FILES }, (_, n) => [
  `src/part-${n % 400}/file-${n}.ts`,
  `export const n = ${n};\n`.repeat(40),
]);
const packages = Array.from({ length: 300 }, (_, n) => [`node_modules/package-${n}/index.js`, ""]);
using yard = makeYard({
  model,
  git: true,
  files: Object.fromEntries([...sources, ...packages, [".gitignore", "node_modules/\n.env\n"], [".env", "A=1\n"]]),
});

async function play(command: string, steps: typeof script, ms: number) {
  [script, latency, log] = [steps, ms, []];
  const { code, stderr } = await runBarn(yard, [command, "go", "--mode", "auto"]);
  if (code !== 0) throw new Error(stderr);
  const heard = log;
  const at = (who: string, step: number) => heard.find((entry) => entry.who === who && entry.step === step)!;
  return { at, gap: (who: string, step: number) => at(who, step + 1).askedAt - at(who, step).answeredAt };
}

async function repeat(measure: () => Promise<number[]>) {
  const rounds: number[][] = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push(await measure());
  return rounds[0].map((_, column) => median(rounds.map((figures) => figures[column])));
}

let serial = 0;
const write = () => callsTool("write", { path: `src/new-${serial++}.ts`, content: "export {};\n" });
const ms = (value: number) => `${value.toFixed(0)} ms`;

const first = await play("run", { lead: [runs("touch first")] }, 0);
const cold = await play("goal", { lead: [callsTools(task("a"))], a: [write()] }, 0);

/** With no latency, nothing can be done ahead while the model thinks. */
async function forkAndMerge(modelMs: number) {
  const { at, gap } = await play("goal", { lead: [callsTools(task("a"))], a: [write()] }, modelMs);
  return [gap("a", 0), at("lead", 1).askedAt - at("a", 1).answeredAt];
}
const [instantFork, instantMerge] = await repeat(() => forkAndMerge(0));
const [fork, merge] = await repeat(() => forkAndMerge(500));

/** The user saves a file just before the worker's first write, so nothing that was prepared still holds. */
const [staleFork] = await repeat(async () => {
  const save = () => (yard.write(sources[0][0], `export const n = ${serial++};\n`), write());
  return [(await play("goal", { lead: [callsTools(task("a"))], a: [save] }, 500)).gap("a", 0)];
});

const commands = Array.from({ length: 8 }, (_, n) => [
  runs(`echo ${n}`),
  runs(`touch out-${n}; date +%N > stamp`),
]).flat();
const steps = await play("run", { lead: commands }, 500);
const [reading, writing] = [0, 1].map((kind) =>
  median(commands.flatMap((_, step) => (step % 2 === kind ? steps.gap("lead", step) : []))),
);

const writers = Array.from({ length: 8 }, (_, n) => `w${n}`);
async function crew() {
  const work = writers.map((name, n) => [
    name,
    [callsTool("read", { path: sources[n][0] }), write(), runs(`touch src/made-${serial++}`)],
  ]);
  const { at } = await play(
    "goal",
    { lead: [callsTools(...writers.map((name) => task(name)))], ...Object.fromEntries(work) },
    500,
  );
  // The lead's two requests, and a worker's four.
  return [(at("lead", 1).answeredAt - at("lead", 0).askedAt) / (6 * 500)];
}
await crew();
const [overCriticalPath] = await repeat(crew);

report(`Crews, in ${FILES.toLocaleString("en")} files`, [
  ["A project's first command that writes, with its first snapshot", ms(first.gap("lead", 0))],
  ["A project's first fork", ms(cold.gap("a", 0))],
  ["A warm fork, with a model that answers at once", ms(instantFork), "150 ms"],
  ["A small merge, with a model that answers at once", ms(instantMerge), "150 ms"],
  ["A warm fork, with 500 ms of model latency", ms(fork), "150 ms"],
  ["The same, when the project has just changed", ms(staleFork), "150 ms"],
  ["A small merge, with 500 ms of model latency", ms(merge), "150 ms"],
  ["What snapshots add to a command that writes", ms(writing - reading), "20 ms"],
  ["A goal with 8 writers, over its critical path", `${overCriticalPath.toFixed(2)}×`, "1.3×"],
]);
