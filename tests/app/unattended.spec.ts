import { existsSync } from "node:fs";
import { join } from "node:path";
import { pins, runs } from "../support/crew.ts";
import { byPrompt, says } from "../support/scripted-model.ts";
import { transcript } from "../support/window.ts";
import { button, expect, inspect, test } from "./fixtures.ts";

const sidebar = (page, name: string) =>
  page.getByRole("navigation").getByRole("button", { name: new RegExp(`^${name}`) });

test("three queued goals, the second failing, end with three true outcomes and a digest", async ({
  prepare,
  launch,
}) => {
  const yard = await prepare(
    byPrompt({
      "Mend the fence": [pins("test -f fence"), runs("touch fence")],
      "Teach the pig": [pins("test -f song"), says("It sings!")],
      "Count the sheep": [says("Eight.")],
    }),
    { config: { theme: "dark" } },
  );
  const { page } = await launch(yard);
  await sidebar(page, "Queue").click();
  await button(page, "Pause").click();
  await page.getByRole("combobox", { name: "Mode" }).selectOption("auto");
  for (const goal of ["Mend the fence", "Count the sheep", "Teach the pig to sing", "Never mind"]) {
    await page.getByRole("textbox", { name: "Goal" }).fill(goal);
    await button(page, "Add to the queue").click();
  }
  const row = (text: string) => page.getByRole("listitem").filter({ hasText: text });
  await button(row("Teach"), "Move up").click();
  await button(row("Never mind"), "Cancel this goal").click();
  await expect(page.getByRole("region", { name: "Up next" }).getByRole("listitem")).toHaveText([
    /Mend/,
    /Teach/,
    /Count/,
  ]);
  await inspect(page, "queue-waiting");

  await button(page, "Resume").click();

  await expect(page.getByRole("region", { name: "Ended" }).getByRole("listitem")).toHaveText([
    /^UnverifiedCount/,
    /^FailedTeach.*test -f song/,
    /^VerifiedMend/,
    /^Cancelled/,
  ]);
  await inspect(page, "queue");
  await sidebar(page, "Needs you").click();
  const digest = page.getByRole("region", { name: "While you were away" });
  await expect(digest).toContainText("1 unverified, 1 failed, 1 verified");
  await button(digest.getByRole("listitem").filter({ hasText: "Mend" }), "Review its changes").click();
  await expect(page.getByRole("complementary").getByText("fence", { exact: true })).toBeVisible();
  await sidebar(page, "Needs you").click();
  await button(page, "Mark as read").click();
  await expect(page.getByText("Nothing needs you")).toBeVisible();
});

test("a routine is made from a preset, asks in the inbox, and keeps a history", async ({ prepare, launch }) => {
  const yard = await prepare(byPrompt({ Feed: [runs("touch fed"), says("All fed.")] }));
  const { page } = await launch(yard);
  await sidebar(page, "Routines").click();
  await button(page, "New routine").click();
  const form = page.getByRole("form", { name: "New routine" });
  await form.getByLabel("Name").fill("Morning rounds");
  await form.getByLabel("Prompt").fill("Feed the animals");
  await form.getByLabel("Schedule").fill("often");
  await expect(form).toContainText("such as 30m");
  await expect(button(form, "Save")).toBeDisabled();
  await button(form, "Monday mornings").click();
  await expect(form).toContainText(/At 09:00, only on Monday.*Next, in your time: Mon/);
  await inspect(page, "routine-form");
  await button(form, "Save").click();

  await button(page, "Run now").click();
  await sidebar(page, "Needs you").click();
  await expect(page.getByRole("region", { name: "Question from build" })).toContainText("touch fed");
  await inspect(page, "inbox");
  await button(page, /^Allow( once)?$/).click();

  await sidebar(page, "Routines").click();
  await expect(page.getByRole("row").last()).toContainText("Done");
  await button(page, "Pause").click();
  await expect(page.getByRole("region", { name: "Morning rounds" })).toContainText("Paused");
  await inspect(page, "routines");
  await button(page, "Open its chat").click();
  await expect(transcript(page)).toContainText("All fed.");
  expect(yard.files()).toEqual({ fed: "" });
});

test("with the window closed a run goes on, awake, and its notification opens its chat", async ({
  prepare,
  launch,
}) => {
  const hold = Promise.withResolvers<void>();
  const yard = await prepare([{ text: "Mended.", hold: hold.promise }], {
    config: { desktop: { start_at_login: true } },
  });
  const { app, page } = await launch(yard);
  await app.evaluate(({ Notification }) => {
    // There is no notification server here to show it.
    Notification.prototype.show = function () {
      globalThis.notified = this;
    };
  });
  await sidebar(page, "Queue").click();
  await page.getByRole("textbox", { name: "Goal" }).fill("Mend the fence");
  await button(page, "Add to the queue").click();
  const isAwake = () => app.evaluate(({ powerSaveBlocker }) => [0, 1, 2].some((id) => powerSaveBlocker.isStarted(id)));
  await expect.poll(isAwake).toBe(true);

  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
  await expect.poll(() => page.isClosed()).toBe(true);
  hold.resolve();

  await expect.poll(() => app.evaluate(() => globalThis.notified?.title)).toBe("Goal unverified");
  expect(await isAwake()).toBe(false);
  const reopened = app.waitForEvent("window");
  await app.evaluate(() => globalThis.notified.emit("click"));
  await expect(transcript(await reopened)).toContainText("Mended.");
  if (process.platform === "linux")
    expect(existsSync(join(yard.env.HOME, ".config/autostart/barnraiser.desktop"))).toBe(true);
});
