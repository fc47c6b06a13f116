import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { runBarn } from "../support/cli.ts";
import { task } from "../support/crew.ts";
import { byPrompt, callsTools, says } from "../support/scripted-model.ts";
import { promptBox, runCommand, send, transcript } from "../support/window.ts";
import { button, expect, idle, inspect, test } from "./fixtures.ts";

const filesThatSay = (home: string, words: RegExp) =>
  readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && words.test(readFileSync(join(entry.parentPath, entry.name), "latin1")))
    .map(({ name }) => name);

const script = byPrompt({
  "<scout>": [says("It nests in zanzibar.")],
  quetzal: [callsTools(task("scout")), says("The answer is zanzibar.")],
});

test("a private chat has no memory, is found by nobody, and is gone when the app ends", async ({ prepare, launch }) => {
  const yard = await prepare(script);
  await runBarn(yard, ["memory", "save", "fruit", "Plant quinces."]);
  const { page, close } = await launch(yard);
  const chats = page.getByRole("region", { name: "Chats" });
  await runCommand(page, "New private chat");
  await expect(page.getByText("This chat is private")).toBeVisible();
  await inspect(page, "private-new");
  await send(page, "Tell me of the quetzal");
  await expect(transcript(page)).toContainText("The answer is zanzibar.");
  await idle(page);
  await promptBox(page).fill("More of the quetzal");
  const remembers = ({ system, tools }) => system.includes("quinces") || tools.includes("memory");
  expect(yard.model.requests.map(remembers)).toEqual([false, false, false]);
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("quetzal");
  expect((await runBarn(yard, ["session", "list", "--json"])).stdout.trim()).toBe("[]");

  await page.reload();
  await expect(transcript(page)).toContainText("The answer is zanzibar.");
  await expect(page.getByRole("main").getByText("Private", { exact: true })).toBeVisible();
  await expect(chats.getByRole("img", { name: "Private" })).toBeVisible();
  await inspect(page, "private-chat");

  await button(page, "New chat").first().click();
  await send(page, "Hello");
  await expect(transcript(page)).toContainText("done");
  expect(remembers(yard.model.requests[3])).toBe(true);
  await runCommand(page, "Search all chats");
  for (const query of ["zanzibar", "z"]) {
    await page.getByRole("dialog").getByRole("combobox").fill("Hello");
    await expect(page.getByRole("option").first()).toBeVisible();
    await page.getByRole("dialog").getByRole("combobox").fill(query);
    await expect(page.getByRole("option")).toHaveCount(0);
  }

  await close();
  expect(filesThatSay(yard.home, /zanzibar|quetzal/)).toEqual([]);
  expect(JSON.parse((await runBarn(yard, ["session", "list", "--json"])).stdout)).toHaveLength(1);
});

test("a private chat that a crash left behind goes at the next start", async ({ prepare, launch }) => {
  const yard = await prepare(script);
  const { app, page } = await launch(yard);
  await send(page, "/private Tell me of the quetzal");
  await expect(transcript(page)).toContainText("The answer is zanzibar.");
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("quetzal");
  const closed = app.waitForEvent("close");
  app.process().kill("SIGKILL");
  await closed;

  await runBarn(yard, ["session", "list"]);
  expect(filesThatSay(yard.home, /zanzibar|quetzal/)).toEqual([]);
});

test("a private chat's notification holds none of its words", async ({ prepare, launch }) => {
  const hold = Promise.withResolvers<void>();
  const { app, page } = await launch(await prepare([{ text: "It nests in zanzibar.", hold: hold.promise }]));
  await app.evaluate(({ Notification }) => {
    // There is no notification server here to show it.
    Notification.prototype.show = function () {
      globalThis.notified = this;
    };
  });
  await send(page, "/private Tell me of the quetzal");
  await expect(transcript(page)).toContainText("zanzibar");
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].hide());
  hold.resolve();

  await expect.poll(() => app.evaluate(() => globalThis.notified?.body)).toBe("In a private chat");
  expect(await app.evaluate(() => globalThis.notified.title)).not.toMatch(/zanzibar|quetzal/);
});
