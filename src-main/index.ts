import { enableCompileCache, flushCompileCache } from "node:module";
import { join, resolve } from "node:path";
import { app, dialog } from "electron";
import type { Engine } from "../src-engine/engine.ts";
import { messageOf } from "../src-engine/protocol/errors.ts";
import { findHome } from "../src-engine/support/home.ts";
import { addLoginEnvironment, ownEnvironment } from "./environment.ts";
import { attachEngine, listenToPage, sendFrame } from "./ipc.ts";
import { setMenu } from "./menu.ts";
import { registerPageScheme, servePage } from "./page.ts";
import { systemProxy } from "./proxy.ts";
import { hardenSession } from "./security.ts";
import { askPage, pageStarted, showWindow } from "./window.ts";

/** The last argument, unless that is the app's own folder, as in `electron .`. */
function folderArgument(): string | undefined {
  const words = process.argv.slice(1).filter((word) => !word.startsWith("-"));
  const last = words.slice(process.defaultApp ? 1 : 0).at(-1);
  return last && resolve(last);
}

function closeBeforeQuit(engine: Engine): void {
  // Not `before-quit`: a window with unsaved edits may still call the quit off.
  app.once("will-quit", (event) => {
    event.preventDefault();
    // `app.exit` does not let Node do this.
    flushCompileCache();
    void engine.close().finally(() => app.exit());
  });
}

const env = ownEnvironment();

async function start(): Promise<void> {
  await app.whenReady();
  hardenSession();
  servePage();
  listenToPage();
  showWindow(folderArgument());

  app.on("second-instance", (_event, _argv, _directory, data) => {
    const { folder } = data as { folder?: string };
    showWindow(folder);
  });
  app.on("activate", () => showWindow());
  let keepAlive = async (): Promise<boolean> => false;
  app.on("window-all-closed", async () => {
    const inTray = await keepAlive().catch(() => false);
    if (!inTray && process.platform !== "darwin") app.quit();
  });

  // The engine loads while the page's process starts.
  enableCompileCache(join(app.getPath("userData"), "compiled"));
  const { openEngine } = await import("../src-engine/engine.ts");
  const engine = openEngine({ env, systemProxy, attended: true, resident: true });
  closeBeforeQuit(engine);
  attachEngine(engine);
  for (const text of engine.notices) askPage({ type: "notice", text });
  const background = pageStarted().then(async () => (await import("./background/index.ts")).startBackground(engine));
  keepAlive = async () => (await background).keepAlive();
  if (await addLoginEnvironment(env)) sendFrame({ type: "events", events: [{ type: "config.changed" }] });
}

// One instance for each home folder, since Chromium keeps its lock here.
app.setPath("userData", join(findHome(env).dir, "window"));
if (app.requestSingleInstanceLock({ folder: folderArgument() })) {
  // Windows shows no notification from an app that does not give the id of its shortcut.
  if (process.platform === "win32") app.setAppUserModelId(app.isPackaged ? "app.barnraiser.desktop" : process.execPath);
  // A page that streams makes much short-lived garbage, for which V8 would otherwise grow by 60 MB and stay there.
  app.commandLine.appendSwitch("js-flags", "--max-semi-space-size=4");
  registerPageScheme();
  setMenu([]);
  start().catch((error: unknown) => {
    console.error(messageOf(error));
    dialog.showErrorBox("Barnraiser cannot start", messageOf(error));
    app.exit(1);
  });
} else {
  app.quit();
}
