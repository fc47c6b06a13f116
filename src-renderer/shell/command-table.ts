import type { LucideIcon } from "lucide-react";
import type { MenuEntry } from "../../src-engine/protocol/desktop.ts";

export interface Command extends Omit<MenuEntry, "menu"> {
  menu?: MenuEntry["menu"];
  icon?: LucideIcon;
  /** Without it, the command always applies. */
  when?(): unknown;
  run(): unknown;
}

/** Filled by commands.tsx. The palette and the shortcut sheet read it, and are themselves commands in it. */
export const commands: Command[] = [];
