import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";

/**
 * The default export of any `src-renderer/<feature>/screen.tsx`. It gets a button, a shortcut, a menu item and a place
 * in the palette. That file is in the first chunk, so it should import next to nothing.
 */
export interface Screen {
  id: string;
  label: string;
  icon: LucideIcon;
  /** Such as `Mod+Shift+P`. */
  shortcut?: string;
  /** Where its button sits. */
  place: "sidebar" | "status" | "status-end" | "none";
  /** Lower comes first. */
  order: number;
  /** Drawn after the button's label. It may render nothing. */
  Badge?: ComponentType;
  /** Its view, which draws a `Page`. */
  load(): Promise<{ default: ComponentType }>;
}
