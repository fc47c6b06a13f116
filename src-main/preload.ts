import { contextBridge, ipcRenderer } from "electron";

import type { Desktop, Request } from "../src-engine/protocol/desktop.ts";

const desktop: Desktop = {
  port: {
    send: (frame) => ipcRenderer.send("engine", frame),
    listen(listener) {
      const forward = (_event: unknown, frame: string): void => listener(frame);
      ipcRenderer.on("engine", forward);
      return () => void ipcRenderer.off("engine", forward);
    },
  },
  pickFolder: () => ipcRenderer.invoke("pick-folder"),
  setMenu: (entries) => ipcRenderer.send("menu", entries),
  setTheme: (theme) => ipcRenderer.send("theme", theme),
  onRequest: (listener) => void ipcRenderer.on("request", (_event, request: Request) => listener(request)),
};

contextBridge.exposeInMainWorld("desktop", desktop);
