// The built app on a yard: in the real Electron, or in Chromium through `barn serve`. Build it first: npm run build.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { _electron, chromium, type Page } from "@playwright/test";
import { spawnBarn } from "./cli.ts";
import type { Yard } from "./yard.ts";

export const appRoot = fileURLToPath(new URL("../..", import.meta.url));

function findElectron() {
  const installed = join(appRoot, "node_modules/electron");
  const named = join(installed, "path.txt");
  const dist = process.env.ELECTRON_OVERRIDE_DIST_PATH ?? join(installed, "dist");
  const path = join(dist, existsSync(named) ? readFileSync(named, "utf8") : "electron");
  return existsSync(path) ? path : undefined;
}

export const electronPath = findElectron();
const chromiumPath = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync);

const hasDisplay = process.platform !== "linux" || process.env.DISPLAY;
/** Why a window cannot be opened here, or empty. */
export const noElectron = !electronPath ? "Electron is not installed" : hasDisplay ? "" : "There is no display";
export const noChromium = chromiumPath ? "" : "Chromium is not on PATH";

// Chromium's sandbox refuses to start as root.
export const electronFlags = process.getuid?.() === 0 ? ["--no-sandbox"] : [];

/** With TERM set, the app takes this for a launch from a terminal and reads no shell profile. */
export function electronEnv(yard: Pick<Yard, "env">): Record<string, string> {
  const { DISPLAY = "", XAUTHORITY = "" } = process.env;
  return { DISPLAY, XAUTHORITY, TERM: "dumb", ...yard.env };
}

/** Uncaught errors and breaches of the content security policy. */
function collectErrors(page: Page) {
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && errors.push(message.text()));
  return errors;
}

/** `folder: null` starts it with no argument. */
export async function openWindow(
  yard: Pick<Yard, "project" | "env">,
  { folder = yard.project as string | null, flags = [] as string[] } = {},
) {
  const app = await _electron.launch({
    executablePath: electronPath,
    args: [...electronFlags, ...flags, appRoot, ...(folder ? [folder] : [])],
    env: electronEnv(yard),
    colorScheme: null,
  });
  const page = await app.firstWindow();
  const close = () => app.close();
  return {
    app,
    page,
    errors: collectErrors(page),
    resize: (width: number, height: number) =>
      app.evaluate(({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setContentSize(...size), [
        width,
        height,
      ] as const),
    close,
    [Symbol.asyncDispose]: close,
  };
}

export async function startServe(yard: Pick<Yard, "project" | "env">, args: string[] = []) {
  const serve = spawnBarn(yard, ["serve", ...args]);
  await Promise.race([once(serve.child.stdout, "data"), serve.ended]);
  if (!serve.output.stdout) throw new Error(serve.output.stderr);
  const stop = () => (serve.child.kill(), serve.ended);
  return { url: serve.output.stdout.trim(), stop, [Symbol.asyncDispose]: async () => void (await stop()) };
}

export async function openBrowser(url: string) {
  const browser = await chromium.launch({ executablePath: chromiumPath });
  const page = await (await browser.newContext({ viewport: { width: 1280, height: 800 } })).newPage();
  const errors = collectErrors(page);
  await page.goto(url);
  return { page, errors, [Symbol.asyncDispose]: () => browser.close() };
}

export const promptBox = (page: Page) => page.getByRole("textbox", { name: "Prompt", exact: true });
export const transcript = (page: Page) => page.getByRole("log", { name: "Transcript" });

export async function send(page: Page, text: string) {
  await promptBox(page).fill(text);
  await promptBox(page).press("Enter");
}

/** Runs a command by its name in the palette. */
export async function runCommand(page: Page, name: string) {
  await page.getByRole("contentinfo").waitFor();
  await page.keyboard.press("ControlOrMeta+K");
  await page.getByRole("dialog").getByRole("combobox").fill(name);
  await page.getByRole("option", { name }).first().click();
}
