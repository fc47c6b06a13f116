// What the app does for work that goes on while nobody looks: the tray, staying awake, and waking up.
import { app, Menu, nativeImage, powerMonitor, powerSaveBlocker, Tray } from "electron";
import trayIcon from "../../assets/icons/tray.png?inline";
import type { Client } from "../../src-engine/protocol/client.ts";
import { plural } from "../../src-engine/protocol/format.ts";
import type { Result } from "../../src-engine/protocol/methods.ts";
import { currentWindow, showWindow } from "../window.ts";
import { setStartAtLogin } from "./login-item.ts";
import { startNotifications } from "./notifications.ts";

type Work = Result<"queue.wake">;

function describe({ running, waiting, scheduled }: Work): string {
  const parts = [
    running > 0 && `${running} running`,
    waiting > 0 && `${waiting} queued`,
    scheduled > 0 && plural(scheduled, "routine"),
  ];
  return parts.filter(Boolean).join(", ") || "All work has ended";
}

function makeTray(): Tray {
  const icon = nativeImage.createEmpty();
  icon.addRepresentation({ scaleFactor: 2, dataURL: trayIcon });
  return new Tray(icon).on("click", () => showWindow());
}

/** Call `keepAlive` when the last window has closed: if it gives true, the app has moved to the tray. */
export function startBackground(engine: Client): { keepAlive(): Promise<boolean> } {
  let tray: Tray | undefined;
  let blocker: number | undefined;
  let notifications = true;
  const running = new Set<string>();

  async function review(): Promise<Work> {
    const work = await engine.call("queue.wake", {});
    if (work.running > 0) blocker ??= powerSaveBlocker.start("prevent-app-suspension");
    else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker);
      blocker = undefined;
    }
    tray?.setToolTip(`Barnraiser: ${describe(work)}`);
    tray?.setContextMenu(
      Menu.buildFromTemplate([
        { label: describe(work), enabled: false },
        { label: "Open Barnraiser", click: () => showWindow() },
        { type: "separator" },
        { label: work.running > 0 ? "Quit, and resume later" : "Quit", role: "quit" },
      ]),
    );
    return work;
  }

  async function applyConfig(): Promise<void> {
    const { desktop } = (await engine.call("config.get", {})).settings;
    notifications = desktop.notifications;
    await setStartAtLogin(desktop.start_at_login);
  }

  // The window reports a broken config, and a closing engine has nothing more to say.
  const quietly = (work: Promise<unknown>): void => void work.catch(() => {});
  engine.subscribe((event) => {
    if (event.type === "config.changed") quietly(applyConfig());
    if (event.type === "queue.changed" && tray) quietly(review());
    if (event.type !== "run.updated") return;
    const { id, status } = event.run;
    // A run that ends may have begun before anybody listened.
    if (status !== "running") running.delete(id);
    else if (running.has(id)) return;
    else running.add(id);
    quietly(review());
  });
  powerMonitor.on("resume", () => quietly(review()));
  app.on("browser-window-created", () => {
    tray?.destroy();
    tray = undefined;
  });
  startNotifications(engine, () => notifications);
  quietly(applyConfig());
  quietly(review());

  return {
    async keepAlive() {
      const work = await review();
      if (currentWindow()) return true;
      if (work.running + work.waiting + work.scheduled === 0) return false;
      tray ??= makeTray();
      await review();
      return true;
    },
  };
}
