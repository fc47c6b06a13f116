import { hash } from "node:crypto";
import { busyConfig, busyCrew, hammers, thinks } from "../support/busy-crew.ts";
import { task, writes } from "../support/crew.ts";
import { byPrompt, callsTool, callsTools, says } from "../support/scripted-model.ts";
import { runCommand, send, transcript } from "../support/window.ts";
import { button, expect, inspect, test } from "./fixtures.ts";

const stageOf = (page) => page.getByRole("region", { name: "Crew stage" });
const animal = (page, name: RegExp) => stageOf(page).getByRole("button", { name });
const barnOf = (page) => page.getByRole("progressbar", { name: "Barn" });
// A digest, since a failed comparison of two whole pictures takes seconds to word.
const pixels = async (page) =>
  hash(
    "sha1",
    await stageOf(page)
      .locator("canvas")
      .evaluate((canvas) => canvas.toDataURL()),
  );

/** Sets a key of the user's config, as an editor would. */
function configure(yard, change) {
  yard.write("~/config.json", JSON.stringify({ ...JSON.parse(yard.read("../home/.barn/config.json")), ...change }));
}

/** The labels that overlap another, leave the stage or cut a name short. */
function faultyLabels(stage: HTMLElement) {
  const frame = stage.getBoundingClientRect();
  const labels = [...stage.querySelectorAll(".plot-label")];
  const others = [...labels, ...stage.querySelectorAll(".plot-button, .barn-gauge")];
  return labels.flatMap((label) => {
    const box = label.getBoundingClientRect();
    const name = label.querySelector("strong")!;
    const overlaps = others.some((other) => {
      const { left, right, top, bottom } = other.getBoundingClientRect();
      return other !== label && box.left < right && left < box.right && box.top < bottom && top < box.bottom;
    });
    const isOutside =
      box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom;
    return overlaps || isOutside || name.scrollWidth > name.clientWidth ? [label.textContent] : [];
  });
}

for (const count of [1, 4, 16, 32]) {
  test(`no label overlaps or is clipped with a crew of ${count}`, async ({ prepare, launch }) => {
    const yard = await prepare(busyCrew(count), { config: busyConfig });
    const { page } = await launch(yard);
    await send(page, "/goal raise");
    await expect(animal(page, /thinking|sleep 600|done/)).toHaveCount(count);
    expect(new Set(await page.locator(".plot-label strong").allTextContents()).size).toBe(count + 1);
    for (const theme of ["dark", "light"]) {
      configure(yard, { theme });
      await expect(page.locator("html")).toHaveAttribute("data-theme", theme);
      await expect.poll(() => stageOf(page).evaluate(faultyLabels)).toEqual([]);
      await inspect(page, `stage-${count}-${theme}`);
    }
    await button(page, "Fill the window").click();
    await expect(transcript(page)).toBeHidden();
    await expect.poll(() => stageOf(page).evaluate(faultyLabels)).toEqual([]);
  });
}

test("each state is named, and an animal can be opened, answered, messaged and stopped", async ({
  prepare,
  launch,
}) => {
  const reply = Promise.withResolvers<void>();
  const script = byPrompt({
    "<think>": [{ text: "Hm.", hold: reply.promise }, ...thinks],
    "<shell>": hammers,
    "<ask>": writes("asked.txt", "yes"),
    "<retry>": [{ status: 503, body: { error: { message: "Overloaded" } } }],
    "<fail>": [{ status: 400, body: { error: { message: "No such thing" } } }],
    "<finish>": [says("All finished.")],
    raise: [
      callsTools(
        task("think", { agent: "explore" }),
        task("shell", { agent: "tester" }),
        task("ask"),
        task("retry", { agent: "research" }),
        task("fail"),
        task("finish", { agent: "reviewer" }),
        task("later", { after: ["shell"] }),
      ),
    ],
  });
  const yard = await prepare(script, { config: busyConfig });
  const { page } = await launch(yard);
  await send(page, "/goal raise");
  for (const name of [
    /^orchestrator, waiting for the crew/,
    /^explore, thinking/,
    /^tester, working, .*sleep 600/,
    /^general, needs you/,
    /^research, retrying/,
    /^general 2, failed/,
    /^reviewer, done/,
    /^general 3, queued, waiting for shell/,
  ]) {
    await expect(animal(page, name)).toBeVisible();
  }
  await expect(barnOf(page)).toHaveAttribute("aria-valuetext", "14% built, no roof yet");
  await animal(page, /queued/).hover();
  await expect(page.getByRole("tooltip")).toContainText(/later.*waiting for shell.*mock\/m · 0 tokens/);
  await inspect(page, "stage-states");

  await animal(page, /^reviewer/).click();
  await expect(transcript(page)).toContainText("All finished.");
  await expect(animal(page, /^reviewer/)).toHaveAttribute("aria-current", "true");
  await animal(page, /needs you/).click();
  await button(page, "Allow once").click();
  await expect(animal(page, /^general, done, merged 1 file/)).toBeVisible();

  await animal(page, /^explore/).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Send a message" }).click();
  await page.getByRole("textbox", { name: "Message" }).fill("Look in the loft");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeHidden();
  reply.resolve();
  await expect
    .poll(() => yard.model.requests.findLast(({ prompts }) => prompts[0].includes("<think>"))?.prompts.join())
    .toContain("Look in the loft");

  await animal(page, /^explore/).focus();
  for (const key of ["ArrowRight", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("menuitem", { name: "Stop this worker" }).press("Enter");
  await expect(animal(page, /^tester, stopped/)).toBeVisible();
  await expect(animal(page, /^general 3, skipped/)).toBeVisible();
  await expect(animal(page, /^explore, thinking/)).toBeVisible();
});

test("the stage moves, holds still under reduced motion, and changes style at once", async ({ prepare, launch }) => {
  const yard = await prepare(busyCrew(2), { config: busyConfig });
  const { page } = await launch(yard);
  await send(page, "/goal raise");
  await expect(animal(page, /sleep 600/)).toBeVisible();
  // The pictures that the canvas shows over a second, which is the longest animation.
  const frames = () =>
    stageOf(page)
      .locator("canvas")
      .evaluate(async (canvas) => {
        const seen = new Set();
        for (const start = performance.now(); performance.now() - start < 1000;) {
          seen.add(canvas.toDataURL());
          await new Promise(requestAnimationFrame);
        }
        return seen.size;
      });
  await expect.poll(frames).toBeGreaterThan(2);
  await page.emulateMedia({ reducedMotion: "reduce" });
  await expect.poll(frames).toBe(1);

  const farm = await pixels(page);
  configure(yard, { crew_style: "cats" });
  await expect.poll(() => pixels(page)).not.toBe(farm);
  configure(yard, { crew_style: "farm" });
  await expect.poll(() => pixels(page)).toBe(farm);
});

test("a finished goal is replayed from its foundation to its roof", async ({ prepare, launch }) => {
  const script = byPrompt({
    "<wall>": [callsTool("bash", { command: "sleep 1" }), ...writes("wall.txt", "wall")],
    "<door>": writes("door.txt", "door"),
    raise: [callsTools(task("wall"), task("door", { agent: "tester", after: ["wall"] }))],
  });
  const provider = { mock: { models: { m: { cost_in: 300, cost_out: 1500 } } } };
  const config = { mode: "auto", provider, goal: { checks: ["test -f door.txt"] } };
  const { page, resize } = await launch(await prepare(script, { config }));
  await send(page, "/goal raise");
  await button(page, "Replay").click();
  await expect(barnOf(page)).toHaveAttribute("aria-valuetext", "0% built, no roof yet");
  await expect(barnOf(page)).toHaveAttribute("aria-valuetext", "100% built, roofed");

  const lanes = page.getByRole("table", { name: "Time and cost by agent" }).getByRole("row");
  await expect(lanes).toHaveText([/^orchestrator.*\$0\.14$/, /^general wall\d+ s\$0\.14$/, /^tester door.*\$0\.09$/]);
  await lanes.nth(1).locator("[data-kind=tools]").first().click();
  await expect(animal(page, /^general, working, .*sleep 1/)).toBeVisible();
  await expect(animal(page, /^tester, queued/)).toBeVisible();
  const headline = page.locator(".stage-summary > .grow");
  await expect(headline).toHaveText(/^1 working · 1 queued · 0:0\d · \$0\.[01]\d$/);
  await inspect(page, "stage-replay");
  await page.getByRole("slider", { name: "Time" }).press("End");
  await expect(animal(page, /^tester, done/)).toBeVisible();
  await expect(headline).toHaveText(/^2 done · 0:\d\d · \$0\.3\d$/);
  await page.getByRole("slider", { name: "Time" }).press("Home");
  await expect(animal(page, /^tester/)).toBeHidden();

  await button(page, "Close the replay").click();
  await expect(barnOf(page)).toHaveAttribute("aria-valuetext", "100% built, roofed");
  await inspect(page, "stage-verified");

  await resize(720, 480);
  await runCommand(page, "Replay the run");
  for (const part of [page.getByRole("slider", { name: "Time" }), lanes.last(), animal(page, /^orchestrator/)])
    await expect(part).toBeInViewport({ ratio: 0.9 });
  await button(page, "Audit log").click();
  // In the smallest window a command still reads as one line.
  const command = page.getByText("test -f door.txt").first();
  await expect.poll(() => command.evaluate((code) => code.getClientRects().length)).toBe(1);
});
