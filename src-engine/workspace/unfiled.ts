// What a command can make in a fork that a snapshot does not hold: empty folders, git history and odd names.
import { mkdir, readdir, readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { followLinks, slashed } from "../support/paths.ts";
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
  /** The fork's own repository holds work that its files may not: a stash, or a branch that the worker left. */
  sidelined: boolean;
  /** Paths that are not UTF-8, up to their first such name, with U+FFFD for each wrong byte. */
  misnamed: string[];
}

export const nothingUnfiled: Unfiled = { emptyFolders: [], repositories: [], sidelined: false, misnamed: [] };

async function hasSidelinedWork(gitDir: string): Promise<boolean> {
  const head = await readFile(join(gitDir, "HEAD"), "utf8").catch(() => "");
  const entries = await readdir(join(gitDir, "refs"), { recursive: true, withFileTypes: true }).catch(() => []);
  return entries
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => slashed(relative(gitDir, join(parentPath, name))))
    .some((ref) => /^refs\/(stash$|heads\/(?!task$))/.test(ref) && head.trim() !== `ref: ${ref}`);
}

/** Call after a scan of the fork, which gave `tree`. `ignored` names the ignored files that the worker wrote. */
export async function findUnfiled(snapshots: Snapshots, fork: Tree, tree: string, ignored: string[]): Promise<Unfiled> {
  const [filled, others, sidelined] = await Promise.all([
    snapshots.git(["ls-tree", "-r", "-d", "-z", "--name-only", tree], fork),
    snapshots.git(["ls-files", "-z", "--others", "--directory", ...snapshots.excludes], fork),
    hasSidelinedWork(join(fork.root, ".git")),
  ]);
  const emptyFolders: string[] = [];
  const misnamed = fields(others).flatMap((path) => /^[^]*?\ufffd[^/]*/.exec(path)?.[0] ?? []);
  const fileless = fields(others).flatMap((path) => (/^[^\ufffd]*\/$/.test(path) ? path.slice(0, -1) : []));
  for (const folder of fileless) {
    const entries = await readdir(join(fork.root, folder), { withFileTypes: true });
    if (entries.length === 0) emptyFolders.push(folder);
    for (const entry of entries) {
      if (entry.name.includes("\ufffd")) misnamed.push(`${folder}/${entry.name}`);
      else if (entry.isDirectory() && !isSkipped(entry.name)) fileless.push(`${folder}/${entry.name}`);
    }
  }

  const above = ignored.flatMap((path) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index)));
  const candidates = [...new Set([...fields(filled), ...fileless, ...above])].map((folder) => `${folder}/.git`);
  const repositories: string[] = [];
  const look = async (path: string): Promise<unknown> =>
    (await statOf(join(fork.root, path))) && repositories.push(path);
  for (let at = 0; at < candidates.length; at += STATS_AT_ONCE)
    await Promise.all(candidates.slice(at, at + STATS_AT_ONCE).map(look));
  return { emptyFolders, repositories: repositories.sort(), sidelined, misnamed };
}

const isSkipped = (name: string): boolean => name === ".git" || CACHES.includes(name) || DEPENDENCY_FOLDER.test(name);

/** A folder whose place the user has since filled with a file or a link is left out. */
export async function makeFolders(directory: string, folders: string[]): Promise<void> {
  for (const folder of folders) {
    const path = join(followLinks(directory), folder);
    if (followLinks(path) === path) await mkdir(path, { recursive: true }).catch(() => {});
  }
}
