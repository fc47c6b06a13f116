import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { app, nativeTheme, screen } from "electron";
import type { BrowserWindow, Rectangle } from "electron";
import type { Theme } from "../src-engine/protocol/desktop.ts";

interface WindowState {
  bounds: Partial<Rectangle>;
  maximized: boolean;
  /** Kept here too, so that the first frame has the right colour. */
  theme: Theme;
}

const stateFile = (): string => join(app.getPath("userData"), "window.json");

export function savedWindow(): WindowState {
  try {
    const state = JSON.parse(readFileSync(stateFile(), "utf8")) as WindowState & { bounds: Rectangle };
    // The display that it was on may have been unplugged.
    const area = screen.getDisplayMatching(state.bounds).workArea;
    const width = Math.min(state.bounds.width, area.width);
    const height = Math.min(state.bounds.height, area.height);
    const x = Math.min(Math.max(state.bounds.x, area.x), area.x + area.width - width);
    const y = Math.min(Math.max(state.bounds.y, area.y), area.y + area.height - height);
    return { ...state, bounds: { x, y, width, height } };
  } catch {
    return { bounds: { width: 1280, height: 820 }, maximized: false, theme: "system" };
  }
}

export function rememberWindow(window: BrowserWindow): void {
  window.on("close", () => {
    const state = { bounds: window.getNormalBounds(), maximized: window.isMaximized(), theme: nativeTheme.themeSource };
    try {
      writeFileSync(stateFile(), JSON.stringify(state));
    } catch (error) {
      console.warn("Could not remember the window's size.", error);
    }
  });
}
