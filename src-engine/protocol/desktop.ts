// What the desktop app offers its page beyond the engine. In a browser there is none of it.
import type { Port } from "./client.ts";

export const menuNames = ["File", "Edit", "Chat", "View", "Help"] as const;

export interface MenuEntry {
  id: string;
  label: string;
  menu: (typeof menuNames)[number];
  /** Such as `Mod+Shift+P`. */
  shortcut?: string;
}

/** What the main process asks of the page. */
export type Request =
  | { type: "command"; id: string }
  | { type: "folder"; path: string }
  | { type: "session"; sessionId: string }
  | { type: "notice"; text: string };

export type Theme = "system" | "dark" | "light";

export interface Desktop {
  /** Frames go as JSON: the bridge to the page copies a string far faster than it does objects. */
  port: Port<string, string>;
  pickFolder(): Promise<string | null>;
  setMenu(entries: MenuEntry[]): void;
  setTheme(theme: Theme): void;
  onRequest(listener: (request: Request) => void): void;
}
