// What a command can make in a fork that is no file to git: empty folders, and repositories of its own.
import { mkdir, readdir } from "node:fs/promises";
import { join } from "node:path";
import { followLinks } from "../support/paths.ts";
import { statOf } from "./disk.ts";
import { CACHES } from "./extras.ts";
import { fields } from "./git.ts";
import { DEPENDENCY_FOLDER } from "./mirror.ts";
import type { Snapshots, Tree } from "./snapshots.ts";

const STATS_AT_ONCE = 256;

export interface Unfiled {
  emptyFolders: string[];
  /** The path of each nested `.git`. */
  repositories: string[];
}

/** Call after a scan of the fork, which gave `tree`. `ignored` names the ignored files that the worker wrote. */
export async function findUnfiled(snapshots: Snapshots, fork: Tree, tree: string, ignored: string[]): Promise<Unfiled> {
  const [filled, others] = await Promise.all([
    snapshots.git(["ls-tree", "-r", "-d", "-z", "--name-only", tree], fork),
    snapshots.git(["ls-files", "-z", "--others", "--directory", ...snapshots.excludes], fork),
  ]);
  const emptyFolders: string[] = [];
  const fileless = fields(others).flatMap((path) => (path.endsWith("/") ? path.slice(0, -1) : []));
  for (const folder of fileless) {
    const entries = await readdir(join(fork.root, folder), { withFileTypes: true });
    if (entries.length === 0) emptyFolders.push(folder);
    for (const entry of entries)
      if (entry.isDirectory() && !isSkipped(entry.name)) fileless.push(`${folder}/${entry.name}`);
  }

  const above = ignored.flatMap((path) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index)));
  const candidates = [...new Set([...fields(filled), ...fileless, ...above])].map((folder) => `${folder}/.git`);
  const repositories: string[] = [];
  const look = async (path: string): Promise<unknown> =>
    (await statOf(join(fork.root, path))) && repositories.push(path);
  for (let at = 0; at < candidates.length; at += STATS_AT_ONCE)
    await Promise.all(candidates.slice(at, at + STATS_AT_ONCE).map(look));
  return { emptyFolders, repositories: repositories.sort() };
}

const isSkipped = (name: string): boolean => name === ".git" || CACHES.includes(name) || DEPENDENCY_FOLDER.test(name);

/** A folder whose place the user has since filled with a file or a link is left out. */
export async function makeFolders(directory: string, folders: string[]): Promise<void> {
  for (const folder of folders) {
    const path = join(followLinks(directory), folder);
    if (followLinks(path) === path) await mkdir(path, { recursive: true }).catch(() => {});
  }
}
