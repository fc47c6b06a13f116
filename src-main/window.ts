import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { BrowserWindow, dialog, Menu, nativeImage, nativeTheme } from "electron";
import icon from "../assets/icons/icon.png?inline";
import type { Request } from "../src-engine/protocol/desktop.ts";
import { pageOrigin } from "./page.ts";
import { rememberWindow, savedWindow } from "./window-state.ts";

let current: BrowserWindow | null = null;

export function currentWindow(): BrowserWindow | null {
  return current;
}

export function sendToPage(channel: "engine" | "request", payload: unknown): void {
  if (current && !current.webContents.isDestroyed() && !current.webContents.isCrashed())
    current.webContents.send(channel, payload);
}

/** Once it has loaded, the page makes the calls that its first screen needs. Other work here would hold those up. */
const FIRST_CALLS_MS = 250;

/** Also resolves if the window is closed first, or there is none. */
export async function pageStarted(): Promise<void> {
  await new Promise<void>((resolve) => {
    if (!current?.webContents.isLoadingMainFrame()) return resolve();
    current.once("closed", () => resolve()).webContents.once("did-stop-loading", () => resolve());
  });
  await delay(FIRST_CALLS_MS);
}

/** Brings the window up, and hands the page a request. */
export function askPage(request: Request): void {
  const { webContents } = showWindow();
  if (webContents.isLoadingMainFrame()) webContents.once("did-finish-load", () => sendToPage("request", request));
  else sendToPage("request", request);
}

function createWindow(folder?: string): BrowserWindow {
  const { bounds, maximized, theme } = savedWindow();
  nativeTheme.themeSource = theme;
  const window = new BrowserWindow({
    ...bounds,
    minWidth: 720,
    minHeight: 480,
    title: "Barnraiser",
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? "#1b1917" : "#fdfcfa",
    webPreferences: {
      preload: join(import.meta.dirname, "../preload/index.cjs"),
      contextIsolation: true,
      sandbox: true,
      spellcheck: false,
    },
  });
  if (maximized) window.maximize();
  rememberWindow(window);
  window.on("closed", () => (current = null));

  const { webContents } = window;
  // Runs live in this process, so a new page picks them up where they are.
  webContents.on("render-process-gone", (_event, { reason }) => {
    if (reason === "clean-exit" || reason === "launch-failed") return;
    // A reload from inside this event takes the main process down too.
    setTimeout(() => window.isDestroyed() || webContents.reload());
  });
  webContents.on("will-prevent-unload", (event) => {
    const message = "A file in the editor has unsaved changes.";
    const choice = dialog.showMessageBoxSync(window, { type: "warning", message, buttons: ["Cancel", "Discard"] });
    if (choice === 1) event.preventDefault();
  });
  webContents.on("context-menu", (_event, { isEditable, selectionText }) => {
    if (!isEditable && !selectionText) return;
    const roles = isEditable ? (["cut", "copy", "paste", "selectAll"] as const) : (["copy"] as const);
    Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup();
  });
  void window.loadURL(`${pageOrigin}/index.html${folder ? `#${new URLSearchParams({ folder })}` : ""}`);
  return window;
}

export function showWindow(folder?: string): BrowserWindow {
  if (!current) {
    current = createWindow(folder);
    // On macOS the icon is the bundle's.
    if (process.platform !== "darwin")
      void pageStarted().then(() => current?.setIcon(nativeImage.createFromDataURL(icon).resize({ width: 128 })));
    return current;
  }
  if (current.isMinimized()) current.restore();
  current.show();
  if (folder) askPage({ type: "folder", path: folder });
  return current;
}
