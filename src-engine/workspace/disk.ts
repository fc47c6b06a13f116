// One file of a working folder as a Version. Links are files here, and are never followed.
import { lstat, mkdir, readdir, readFile, readlink, realpath, rename, rm, rmdir, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { BarnError } from "../protocol/errors.ts";
import type { Version } from "../store/rows.ts";
import { replaceFile, temporaryName } from "../support/replace-file.ts";
import { EXECUTABLE, FILE, LINK, modeOf, type Objects } from "./objects.ts";

export const MAX_FILE_BYTES = 20_000_000;
const STATS_AT_ONCE = 256;

export async function statOf(path: string): Promise<import("node:fs").Stats | null> {
  try {
    return await lstat(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return null;
    throw error;
  }
}

/** Whether no link stands between `root` and this folder, which need not exist yet. */
async function isDirect(root: string, folder: string): Promise<boolean> {
  if (folder === root) return true;
  const stats = await statOf(folder);
  if (stats?.isSymbolicLink()) return false;
  // A file system that ignores case gives the stored spelling, so another path need not mean a link.
  if (stats && (await realpath(folder).catch(() => "")) === folder) return true;
  return isDirect(root, dirname(folder));
}

export async function readVersion(objects: Objects, root: string, path: string): Promise<Version> {
  const file = join(root, path);
  const [stats, direct] = await Promise.all([statOf(file), isDirect(root, dirname(file))]);
  if (!stats || !direct) return null;
  if (stats.isSymbolicLink()) return objects.version(LINK, await readlink(file, "buffer"));
  if (!stats.isFile()) return null;
  if (stats.size > MAX_FILE_BYTES)
    throw new BarnError("failed", `${path} is over 20 MB, which is more than a snapshot holds.`);
  return objects.version(stats.mode & 0o100 ? EXECUTABLE : FILE, await readFile(file));
}

export async function lookAtEach(paths: string[], look: (path: string) => Promise<unknown>): Promise<void> {
  for (let at = 0; at < paths.length; at += STATS_AT_ONCE)
    await Promise.all(paths.slice(at, at + STATS_AT_ONCE).map(look));
}

/** The folders that lead to these paths, outermost first, each with a closing slash. */
export function foldersAbove(paths: string[]): string[] {
  return [...new Set(paths.flatMap((path) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1))))];
}

/** The modes of those of these paths that are files, or folders named with a closing slash. */
export async function modesIn(root: string, paths: string[]): Promise<Map<string, number>> {
  const modes = new Map<string, number>();
  await lookAtEach(paths, async (path) => {
    const stats = await statOf(join(root, path)).catch(() => null);
    if (stats && (path.endsWith("/") ? stats.isDirectory() : stats.isFile())) modes.set(path, stats.mode);
  });
  return modes;
}

async function removeEmptyFolders(root: string, folder: string): Promise<void> {
  try {
    for (; folder !== root; folder = dirname(folder)) await rmdir(folder);
  } catch {
    // It holds something else.
  }
}

/** Makes way for a file. Fails unless the folder holds only empty folders and what Python and Finder leave behind. */
async function removeHollowFolder(folder: string): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (["__pycache__", ".DS_Store"].includes(entry.name)) await rm(path, { recursive: true });
    else if (entry.isDirectory()) await removeHollowFolder(path);
    else throw new BarnError("failed", `A folder is in its place, and holds ${path}.`);
  }
  await rmdir(folder);
}

/** `modes` is for the file and its folders, where they have to be made. */
export async function writeVersion(
  objects: Objects,
  root: string,
  path: string,
  version: Version,
  modes?: Map<string, number>,
): Promise<void> {
  const file = join(root, path);
  if (!(await statOf(root))) throw new BarnError("failed", `${root} no longer exists.`);
  if (!(await isDirect(root, dirname(file)))) throw new BarnError("failed", "One of its folders is now a link.");
  if (version === null) {
    await rm(file, { force: true });
    return removeEmptyFolders(root, dirname(file));
  }
  const [bytes, stats] = await Promise.all([objects.bytes(version), statOf(file)]);
  if (stats?.isDirectory()) await removeHollowFolder(file);
  for (const folder of foldersAbove([path])) {
    const mode = modes?.get(folder);
    if (mode === undefined) continue;
    await mkdir(dirname(join(root, folder)), { recursive: true });
    await mkdir(join(root, folder), { recursive: true, mode: mode | 0o700 });
  }
  await mkdir(dirname(file), { recursive: true });
  if (modeOf(version) === LINK) {
    await rm(temporaryName(file), { force: true });
    await symlink(bytes, temporaryName(file));
    return rename(temporaryName(file), file);
  }
  await replaceFile(file, bytes, { executable: modeOf(version) === EXECUTABLE, newMode: modes?.get(path) });
}
