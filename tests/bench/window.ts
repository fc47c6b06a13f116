// The app beside a bare Electron window: launch, idle cost, a crew that streams, and memory over a long day. Linux only.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { _electron, type ElectronApplication } from "@playwright/test";
import { task } from "../support/crew.ts";
import { callsTool, callsTools, says, scriptedModel } from "../support/scripted-model.ts";
import { seedChats } from "../support/seed.ts";
import { appRoot, electronEnv, electronFlags, electronPath, promptBox, runCommand, send } from "../support/window.ts";
import { makeYard } from "../support/yard.ts";
import { median, percentile, report } from "./measure.ts";

const LAUNCHES = 7;
const IDLE_SECONDS = 10;
const SCREENS = [
  "Needs you",
  "Queue",
  "Routines",
  "Memory",
  "Tools and MCP",
  "Skills and hooks",
  "Providers",
  "Agents",
  "Usage",
  "Audit log",
  "Settings",
];
const prose = "The beam goes across, and the **rafter** rests on it. ".repeat(12);

await using model = await scriptedModel(({ prompts, step, body }) => {
  if (prompts[0].includes("Goal: stream"))
    return step === 0 ? callsTools(...Array.from({ length: 16 }, (_, n) => task(`w${n}`))) : says("done");
  const read = callsTool("read", { path: `${step % 200}.txt` });
  if (prompts[0].startsWith("<w")) return step < 12 ? { ...read, text: prose, paceMs: 20 } : says("done");
  const stepsSincePrompt = body.messages.length - body.messages.findLastIndex(({ role }) => role === "user");
  return stepsSincePrompt < 400 ? { ...read, text: "Reading on." } : says("Rested.");
});
const files = Object.fromEntries(
  Array.from({ length: 200 }, (_, n) => [`${n}.txt`, `line of file ${n}\n`.repeat(100)]),
);
using yard = makeYard({ model, files, config: { mode: "auto" } });
await seedChats(
  yard,
  Array.from({ length: 1000 }, (_, n) => ({ title: `Chat ${n}`, length: 20, text: (index) => `${index}: ${prose}` })),
);

const bareRoot = join(yard.scratch, "bare");
mkdirSync(bareRoot);
writeFileSync(join(bareRoot, "package.json"), '{"name": "bare", "main": "main.js"}');
writeFileSync(join(bareRoot, "page.html"), '<textarea aria-label="Prompt"></textarea>');
writeFileSync(
  join(bareRoot, "main.js"),
  `const { app, BrowserWindow } = require("electron");
  app.whenReady().then(() => new BrowserWindow({ width: 1280, height: 820, webPreferences: { spellcheck: false } }).loadFile("page.html"));`,
);

async function launch(root: string) {
  const startedAt = Date.now();
  const app = await _electron.launch({
    executablePath: electronPath,
    args: [...electronFlags, root, yard.project],
    env: electronEnv(yard),
  });
  const page = await app.firstWindow();
  const shown = await page.waitForFunction(() => document.querySelector("[aria-label=Prompt]") && Date.now(), null, {
    polling: 5,
  });
  return { app, page, ms: ((await shown.jsonValue()) as number) - startedAt, [Symbol.asyncDispose]: () => app.close() };
}

const metrics = (app: ElectronApplication) => app.evaluate(({ app }) => app.getAppMetrics());
const pssOf = (pid: number) =>
  Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))![1]) / 1024;
const megabytes = async (app: ElectronApplication) =>
  (await metrics(app)).reduce((sum, { pid }) => sum + pssOf(pid), 0);

async function idleShare(app: ElectronApplication) {
  const pids = (await metrics(app)).map(({ pid }) => pid);
  const ticks = () =>
    pids
      .flatMap((pid) => readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13))
      .reduce((sum, each) => sum + Number(each), 0);
  // The quietest of three spans: V8 collects garbage once, some time after the last work. A timer would show in all.
  const spans: number[] = [];
  while (spans.length < 3) {
    const before = ticks();
    await delay(IDLE_SECONDS * 1000);
    spans.push(ticks() - before);
  }
  // A tick is a hundredth of a second, so ticks a second are percent of a core.
  return Math.min(...spans) / IDLE_SECONDS;
}

const launches = { [bareRoot]: [] as number[], [appRoot]: [] as number[] };
for (let round = 0; round <= LAUNCHES; round++) {
  for (const root of [bareRoot, appRoot]) {
    await using window = await launch(root);
    if (round > 0) launches[root].push(window.ms);
  }
}

const bare = await launch(bareRoot);
await delay(10_000);
const bareIdle = { cpu: await idleShare(bare.app), memory: await megabytes(bare.app) };
await bare.app.close();

await using window = await launch(appRoot);
const { app, page } = window;
await delay(10_000);
const idle: Record<string, number> = { Chat: await idleShare(app) };
const idleMemory = await megabytes(app);
for (const screen of SCREENS) {
  await runCommand(page, screen);
  idle[screen] = await idleShare(app);
}
const [busiest, busiestShare] = Object.entries(idle).toSorted((a, b) => b[1] - a[1])[0];

await page.keyboard.press("ControlOrMeta+N");
await send(page, "/goal stream");
await page
  .getByRole("region", { name: "Crew stage" })
  .getByRole("button", { name: /general/ })
  .nth(15)
  .waitFor();
await page.evaluate(`window.keys = [];
  addEventListener("keydown", ({ timeStamp }) => requestAnimationFrame(() => setTimeout(() => keys.push(performance.now() - timeStamp))), true)`);
// By the thread's own clock, so that time spent waiting for one of two cores is not counted as work.
await app.evaluate(() => {
  const used = () => Object.values(process.threadCpuUsage()).reduce((sum, each) => sum + each) / 1000;
  let last = used();
  globalThis.longest = 0;
  globalThis.meter = setInterval(
    () => ((globalThis.longest = Math.max(globalThis.longest, used() - last)), (last = used())),
    1,
  );
});
await promptBox(page).pressSequentially("a barn needs a roof ".repeat(4), { delay: 60 });
await promptBox(page).clear();
await page.getByText("Goal unverified").or(page.getByText("Unverified")).first().waitFor({ timeout: 60_000 });
const keys = await page.evaluate<number[]>("keys");
const longest = await app.evaluate(() => (clearInterval(globalThis.meter), globalThis.longest));

const memoryAfter: number[] = [];
await page.keyboard.press("ControlOrMeta+N");
for (let round = 0; round < 10; round++) {
  const asked = model.requests.length;
  await send(page, `Read on, round ${round}`);
  while (model.requests.length < asked + 200) await delay(100);
  await page.getByRole("button", { name: "Stop", exact: true }).waitFor({ state: "hidden" });
  model.requests.fill(null as never);
  for (let switches = 0; switches < 20; switches++) {
    await page.keyboard.press(switches < 10 ? "Control+Tab" : "Control+Shift+Tab");
    await delay(60);
  }
  if (round % 9 > 0) continue;
  await delay(30_000);
  memoryAfter.push(await megabytes(app));
}

const over = (ours: number, theirs: number, unit: string, digits = 0) =>
  `bare + ${(ours - theirs).toFixed(digits)}${unit} (bare: ${theirs.toFixed(digits)})`;
report("The window", [
  [
    "Launch to a usable prompt, with 1,000 chats stored",
    over(median(launches[appRoot]), median(launches[bareRoot]), " ms"),
    "bare + 250 ms",
  ],
  ["Idle memory (PSS, all processes)", over(idleMemory, bareIdle.memory, " MB"), "bare + 80 MB"],
  [
    `Idle CPU, on the busiest of ${SCREENS.length + 1} screens (${busiest})`,
    over(busiestShare, bareIdle.cpu, "%", 1),
    "bare + 0.1%",
  ],
  ["16 subagents streaming: a key shows (p95)", `${percentile(keys, 0.95).toFixed(0)} ms`, "32 ms"],
  ["The same: the main process's longest task", `${longest.toFixed(0)} ms`, "16 ms"],
  [
    "Memory after 2,000 steps and 200 chat switches, over that after 200 steps",
    `${(100 * (memoryAfter[1] / memoryAfter[0] - 1)).toFixed(0)}% (${memoryAfter.map(Math.round).join(" to ")} MB)`,
    "15%",
  ],
]);
