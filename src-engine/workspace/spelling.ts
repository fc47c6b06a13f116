// Where the disk ignores case, a file that was renamed from `a` to `A` answers to both names, and is still one file.
import { readdir, rename } from "node:fs/promises";
import { join } from "node:path";
import { nullIfMissing } from "../support/paths.ts";
import { statOf } from "./disk.ts";

const folded = (path: string): string => path.normalize().toLowerCase();
const namesIn = async (folder: string): Promise<string[]> => (await readdir(folder).catch(nullIfMissing)) ?? [];

/** Undefined while no name in the folder can tell. */
export async function ignoresCase(folder: string): Promise<boolean | undefined> {
  const names = await namesIn(folder);
  const name = names.find((each) => /[a-z]/.test(each) && !names.includes(each.toUpperCase()));
  return name === undefined ? undefined : (await statOf(join(folder, name.toUpperCase()))) !== null;
}

/** Those of these paths that differ from another of them only in case. */
export function twinsAmong(paths: string[]): Set<string> {
  return new Set([...Map.groupBy(new Set(paths), folded).values()].filter(({ length }) => length > 1).flat());
}

/** Whether the disk holds this path with exactly these letters. */
export async function isSpelled(root: string, path: string): Promise<boolean> {
  const names = path.split("/");
  for (const [at, name] of names.entries())
    if (!(await namesIn(join(root, ...names.slice(0, at)))).includes(name)) return false;
  return true;
}

/** Those of the `known` paths that are now spelled as one of the `found`. */
export async function formerSpellings(root: string, known: string[], found: string[]): Promise<string[]> {
  const taken = new Set(found.map(folded));
  const former: string[] = [];
  for (const path of known) if (taken.has(folded(path)) && !(await isSpelled(root, path))) former.push(path);
  return former;
}

/** A folder that still holds ignored files outlasts the removal of the rest, and so has to be renamed. */
export async function respellFolders(root: string, path: string): Promise<void> {
  let parent = root;
  for (const name of path.split("/").slice(0, -1)) {
    const folder = join(parent, name);
    if (!(await statOf(folder))?.isDirectory()) return;
    const names = await namesIn(parent);
    const stored = names.includes(name) ? undefined : names.find((each) => folded(each) === folded(name));
    if (stored) await rename(join(parent, stored), folder);
    parent = folder;
  }
}
