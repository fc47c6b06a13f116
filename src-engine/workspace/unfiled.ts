// What a command can make in a fork that a snapshot does not hold: empty folders, git history and odd names.
import { mkdir, readdir, readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { followLinks, slashed } from "../support/paths.ts";
import { foldersAbove, lookAtEach, statOf } from "./disk.ts";
import { CACHES } from "./extras.ts";
import { DEPENDENCY_FOLDER } from "./mirror.ts";
import type { Snapshots, Tree } from "./snapshots.ts";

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
    snapshots.foldersOf(tree, fork),
    snapshots.unindexed(fork),
    hasSidelinedWork(join(fork.root, ".git")),
  ]);
  const emptyFolders: string[] = [];
  const misnamed = others.flatMap((path) => /^[^]*?\ufffd[^/]*/.exec(path)?.[0] ?? []);
  const fileless = others.flatMap((path) => (/^[^\ufffd]*\/$/.test(path) ? path.slice(0, -1) : []));
  for (const folder of fileless) {
    const entries = await readdir(join(fork.root, folder), { withFileTypes: true });
    if (entries.length === 0) emptyFolders.push(folder);
    for (const entry of entries) {
      if (entry.name.includes("\ufffd")) misnamed.push(`${folder}/${entry.name}`);
      else if (entry.isDirectory() && !isSkipped(entry.name)) fileless.push(`${folder}/${entry.name}`);
    }
  }

  const folders = new Set([...[...filled, ...fileless].map((folder) => `${folder}/`), ...foldersAbove(ignored)]);
  const repositories: string[] = [];
  await lookAtEach([...folders], async (folder) => {
    if (await statOf(join(fork.root, folder, ".git"))) repositories.push(`${folder}.git`);
  });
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
