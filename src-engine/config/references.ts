// Reference docs: folders that agents may read but not change. A git URL stands for its clone in the home folder.
import { hash } from "node:crypto";
import { join, resolve } from "node:path";
import type { Home } from "../support/home.ts";
import { expandTilde, followLinks, isInside } from "../support/paths.ts";
import type { Setup } from "./setup.ts";

export function isGitUrl(from: string): boolean {
  return /^((https?|ssh|git|file):\/\/|\w[\w.-]*@\w[\w.-]*:)/.test(from);
}

export function referenceFolder(home: Home, directory: string | null, from: string): string {
  return followLinks(
    isGitUrl(from)
      ? join(home.dir, "references", hash("sha1", from).slice(0, 12))
      : resolve(directory ?? home.userDir, expandTilde(from, home.userDir)),
  );
}

/** A folder above the project would make it read-only, and one above ours would open every chat. */
export function isTooWide(home: Home, directory: string | null, folder: string): boolean {
  return isInside(folder, followLinks(home.dir)) || (directory !== null && isInside(folder, directory));
}

const known = new WeakMap<Setup, [name: string, folder: string][]>();

export function referencesOf(home: Home, setup: Setup): [name: string, folder: string][] {
  let found = known.get(setup);
  if (!found) {
    found = Object.entries(setup.settings.references)
      .map(([name, from]): [string, string] => [name, referenceFolder(home, setup.directory, from)])
      .filter(([, folder]) => !isTooWide(home, setup.directory, folder));
    known.set(setup, found);
  }
  return found;
}
