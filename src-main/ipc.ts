import { dialog, ipcMain, nativeTheme } from "electron";
import type { Engine } from "../src-engine/engine.ts";
import type { CallFrame, EngineFrame } from "../src-engine/protocol/client.ts";
import type { Theme } from "../src-engine/protocol/desktop.ts";
import { setMenu } from "./menu.ts";
import { comesFromPage } from "./security.ts";
import { currentWindow, sendToPage } from "./window.ts";

const earlyCalls: CallFrame[] = [];
let deliver = (frame: CallFrame): void => void earlyCalls.push(frame);

function on<Payload>(channel: string, listener: (payload: Payload) => void): void {
  ipcMain.on(channel, (event, payload: Payload) => {
    if (comesFromPage(event)) listener(payload);
  });
}

export function listenToPage(): void {
  on<string>("engine", (frame) => deliver(JSON.parse(frame) as CallFrame));
  on("menu", setMenu);
  on<Theme>("theme", (theme) => (nativeTheme.themeSource = theme));
  ipcMain.handle("pick-folder", async (event) => {
    const window = currentWindow();
    if (!window || !comesFromPage(event)) return null;
    const { filePaths } = await dialog.showOpenDialog(window, { properties: ["openDirectory", "createDirectory"] });
    return filePaths[0] ?? null;
  });
}

export function sendFrame(frame: EngineFrame): void {
  sendToPage("engine", JSON.stringify(frame));
}

/** One port for the life of the app, so that a reloaded or reopened page needs no handshake. */
export function attachEngine(engine: Engine): void {
  engine.attach({
    send: sendFrame,
    listen(listener) {
      deliver = listener;
      return () => (deliver = () => {});
    },
  });
  for (const frame of earlyCalls.splice(0)) deliver(frame);
}
