import { create } from "zustand";
import type { Theme } from "../../src-engine/protocol/desktop.ts";
import { desktop } from "./engine.ts";

const systemDark = matchMedia("(prefers-color-scheme: dark)");

/** The theme as it is drawn, for what cannot read CSS, such as a canvas. */
export const useTheme = create<{ dark: boolean }>(() => ({ dark: systemDark.matches }));

export function applyTheme(theme: Theme): void {
  // The config owns the choice. This copy only spares the next launch a flash of the other theme.
  localStorage.setItem("theme", theme);
  document.documentElement.dataset["theme"] = theme;
  useTheme.setState({ dark: theme === "system" ? systemDark.matches : theme === "dark" });
  desktop?.setTheme(theme);
}

export function startTheme(): void {
  const apply = (): void => applyTheme((localStorage.getItem("theme") as Theme | null) ?? "system");
  apply();
  systemDark.addEventListener("change", apply);
}
