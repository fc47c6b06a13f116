import { configFolderNames } from "../config/roots.ts";
import type { Setup } from "../config/setup.ts";
import { protectedBy } from "./protected.ts";

/** Why a change to this project-relative path may not simply be carried into the user's files, if it may not. */
export function guardOf(setup: Setup, path: string): "protected" | "config" | null {
  if (protectedBy(setup.settings.protected, path)) return "protected";
  return path
    .toLowerCase()
    .split("/")
    .some((segment) => configFolderNames.includes(segment))
    ? "config"
    : null;
}
