// What the stage costs in the real window: CPU over all of the app's processes, and frames drawn.
import { loadavg } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import { busyConfig, busyCrew, hammers, thinks } from "../support/busy-crew.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { noElectron, openWindow, send } from "../support/window.ts";
import { makeYard } from "../support/yard.ts";

const SECONDS = 10;

async function measure() {
  await using model = await scriptedModel(busyCrew(8, [thinks, hammers]));
  using yard = makeYard({ model, config: busyConfig });
  await using window = await openWindow(yard);
  const { app, page } = window;
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const cpuSeconds = () =>
    app.evaluate(({ app }) => app.getAppMetrics().reduce((sum, { cpu }) => sum + cpu.cumulativeCPUUsage!, 0));

  // The painter clips once for each frame.
  await page.evaluate(`window.frames_ = 0;
    const { clip } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.clip = function (...args) { frames_++; clip.apply(this, args); }; 0`);

  async function report(name: string, target: string) {
    await delay(4000);
    const [frames, cpu] = [await page.evaluate<number>("frames_"), await cpuSeconds()];
    await delay(SECONDS * 1000);
    const share = (100 * ((await cpuSeconds()) - cpu)) / SECONDS;
    const rate = ((await page.evaluate<number>("frames_")) - frames) / SECONDS;
    console.log(`| ${name} | ${target} | ${share.toFixed(1)}% | ${rate.toFixed(1)} |`);
  }

  await send(page, "/goal raise");
  await page
    .getByRole("button", { name: /sleep 600/ })
    .nth(3)
    .waitFor();
  // A caret blinks, which is no cost of the stage's.
  await page.getByRole("heading").first().click();
  console.log("| | target | of a core | frames a second |\n| --- | --- | --- | --- |");
  await report("8 agents working", "3.5%");
  await press("Fill the window");
  await report("The same, filling the window", "");
  await press("Hide the stage");
  await report("The same, with the stage hidden", "no frames");
  await press("Show the stage");
  await press("Stop");
  await page.getByRole("heading").first().click();
  await report("At rest, with the stage shown", "no frames");
  console.log(`Load average: ${loadavg()[0].toFixed(1)}`);
}

if (noElectron) console.log(`Skipped the stage benchmark. ${noElectron}.`);
else await measure();
