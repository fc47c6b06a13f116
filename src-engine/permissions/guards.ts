import picomatch from "picomatch";
import { configFolderNames } from "../config/roots.ts";
import type { Setup } from "../config/setup.ts";

/** What guards a path, given from the project's root with forward slashes. */
export function guardOf({ settings }: Setup, path: string): "protected" | "config" | null {
  if (picomatch.isMatch(path, settings.protected, { dot: true, nocase: true })) return "protected";
  return path.split("/").some((name) => configFolderNames.includes(name.toLowerCase())) ? "config" : null;
}
