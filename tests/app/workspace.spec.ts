import { execFile } from "node:child_process";
import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { call, callsTool, never, says } from "../support/scripted-model.ts";
import {
  appRoot,
  electronEnv,
  electronFlags,
  electronPath,
  promptBox,
  runCommand,
  send,
  transcript,
} from "../support/window.ts";
import { button, expect, inspect, test } from "./fixtures.ts";

test("chats run side by side, each in its folder, and are renamed, archived and deleted", async ({
  prepare,
  launch,
}) => {
  const yard = await prepare(
    ({ prompts, step }) =>
      prompts[0].includes("slow")
        ? { text: "On it", hold: never }
        : step
          ? says("Made.")
          : callsTool("write", { path: "made.txt", content: "x" }),
    {
      files: { "web/index.html": "" },
      side: ({ prompts }) => says(prompts.join().includes("be slow") ? "be slow" : "make a file"),
    },
  );
  const { page, app } = await launch(yard);
  const chats = page.getByRole("region", { name: "Chats" });
  await send(page, "be slow");
  await expect(button(chats, "be slow Running")).toBeVisible();

  await app.evaluate(
    ({ dialog, Menu }, folder) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] });
      Menu.getApplicationMenu()!.getMenuItemById("new-in")!.click();
    },
    join(yard.project, "web"),
  );
  await expect(page.getByTitle(/^Works in/)).toHaveText("web");
  await send(page, "make a file");
  await expect(button(chats, "make a file Needs you")).toBeVisible();
  await button(page, "For this session").click();
  await expect.poll(() => yard.files()["web/made.txt"]).toBe("x");

  await button(chats, "make a file").press("F2");
  await page.getByLabel("Title").fill("Renamed");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Renamed" })).toBeVisible();
  await page.keyboard.press("ControlOrMeta+W");
  await expect(button(chats, "Renamed")).toBeHidden();
  await button(chats, "Show archived chats").click();
  await button(chats, "Renamed").click({ button: "right" });
  await expect(page.getByRole("menu")).toBeVisible();
  await inspect(page, "chat-menu");
  await page.getByRole("menuitem", { name: "Restore" }).click();
  await button(chats, "Show archived chats").click();
  await button(chats, "Renamed").press("Delete");
  await button(page.getByRole("dialog"), "Delete").click();
  await expect(button(chats, "Renamed")).toBeHidden();

  await page.keyboard.press("Control+Tab");
  await expect(transcript(page)).toContainText("On it");
  await promptBox(page).press("Escape");
  await expect(button(chats, "be slow")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+K");
  await inspect(page, "palette");
});

test("a second launch hands over its folder, sizes are remembered, and a folder that has gone is named", async ({
  prepare,
  launch,
}) => {
  const yard = await prepare([]);
  const other = join(yard.scratch, "other");
  mkdirSync(other);
  const first = await launch(yard);
  await expect(button(first.page, "Project: project")).toBeVisible();
  await promisify(execFile)(electronPath!, [...electronFlags, appRoot, other], { env: electronEnv(yard) });
  await expect(button(first.page, "Project: other")).toBeVisible();
  await first.resize(1000, 640);
  await first.page.getByRole("separator", { name: "Sidebar width" }).press("ArrowRight");
  const size = (window) => window.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getSize());
  const before = await size(first);
  await first.close();

  renameSync(other, `${other}-moved`);
  const second = await launch(yard, { folder: null });
  const { page } = second;
  await expect(page.getByRole("alert")).toContainText(`${other} has been moved or deleted`);
  await expect(page.getByRole("separator", { name: "Sidebar width" })).toHaveAttribute("aria-valuenow", "248");
  expect(await size(second)).toEqual(before);
  await inspect(page, "missing");
  await button(page, "Project: other").click();
  await page.getByRole("menuitemradio", { name: /^project/ }).click();
  await expect(page.getByRole("heading", { name: "What shall we build in project?" })).toBeVisible();
});

test("the editor keeps line endings and never overwrites a change made meanwhile", async ({ prepare, launch }) => {
  const yard = await prepare([], { files: { "src/a.ts": "\ufeffconst a = 1;\r\n// end\r\n", "notes.md": "" } });
  const { page } = await launch(yard);
  await runCommand(page, "Files");
  await button(page, "src").click();
  yard.write("src/late.ts", "");
  await expect(button(page, "late.ts")).toBeVisible();
  await inspect(page, "tree");
  await button(page, "a.ts").click();
  const editor = page.getByRole("textbox", { name: "Contents of src/a.ts" });
  await expect(editor).toContainText("const a");
  await page.keyboard.type("// top\n");
  await page.keyboard.press("ControlOrMeta+S");
  await expect.poll(() => yard.read("src/a.ts")).toBe("\ufeff// top\r\nconst a = 1;\r\n// end\r\n");
  await expect(button(page, "Save")).toBeHidden();

  yard.write("src/a.ts", "const theirs = 2;\n");
  await expect(editor).toHaveText("const theirs = 2;");
  await page.keyboard.type("mine");
  yard.write("src/a.ts", "const theirs = 3;\n");
  await page.keyboard.press("ControlOrMeta+S");
  await expect(page.getByText("This file changed on disk")).toBeVisible();
  await inspect(page, "editor");
  expect(yard.read("src/a.ts")).toBe("const theirs = 3;\n");

  await button(page, "Back to the files").click();
  await button(page, "a.ts unsaved").click();
  await expect(editor).toContainText("mine");
  await button(page, "Discard my edits").click();
  await expect(editor).toHaveText("const theirs = 3;");
});

test("the preview reloads on change and cannot reach the app, and the page cannot be led away", async ({
  prepare,
  launch,
}) => {
  const probe = `let parentApi; try { parentApi = typeof parent.desktop } catch { parentApi = "blocked" }
    document.querySelector("p").textContent = [typeof desktop, typeof require, parentApi].join(" ");`;
  const yard = await prepare([], {
    files: { "index.html": '<h1>First</h1><p></p><script src="/probe.js"></script>', "probe.js": probe },
  });
  const { page, app } = await launch(yard);
  await runCommand(page, "Preview");
  const address = page.getByLabel("File or address to preview");
  const frame = page.frameLocator("iframe");
  await address.fill("index.html");
  await address.press("Enter");
  await expect(frame.locator("p")).toHaveText("undefined undefined blocked");
  await inspect(page, "preview");
  yard.write("probe.js", 'document.querySelector("h1").textContent = "Second"');
  await expect(frame.locator("h1")).toHaveText("Second");

  await address.fill(`${yard.model.origin}/v1/models`);
  await address.press("Enter");
  await expect(frame.locator("body")).toContainText('"data"');

  const stopped = app.evaluate(
    ({ BrowserWindow }) =>
      new Promise((resolve) => {
        BrowserWindow.getAllWindows()[0].webContents.once("will-frame-navigate", (event) =>
          resolve(event.defaultPrevented),
        );
      }),
  );
  expect(await page.evaluate(() => typeof (globalThis as any).require)).toBe("undefined");
  await page.evaluate((url) => void (location.href = url), yard.model.origin);
  expect(await stopped).toBe(true);
});

test("a page that crashes comes back, and its run goes on", async ({ prepare, launch }) => {
  const rest = Promise.withResolvers<void>();
  const yard = await prepare([
    { text: "Starting", hold: rest.promise, calls: [call("glob", { pattern: "*" })] },
    says("Came through."),
  ]);
  const { page, app } = await launch(yard);
  await send(page, "go");
  await expect(transcript(page)).toContainText("Starting");
  await app.evaluate(
    ({ BrowserWindow }) =>
      new Promise((resolve) => {
        const { webContents } = BrowserWindow.getAllWindows()[0];
        webContents.once("did-finish-load", () => resolve(null));
        process.kill(webContents.getOSProcessId(), "SIGKILL");
      }),
  );
  rest.resolve();
  // Playwright's handle died with the page.
  const text = () =>
    app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.executeJavaScript("document.body.innerText"),
    );
  await expect.poll(text).toContain("Came through.");
});
