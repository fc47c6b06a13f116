import { readdir, readFile, stat } from "node:fs/promises";
import { basename, dirname, join, resolve, sep } from "node:path";
import { BarnError } from "../../protocol/errors.ts";
import type { FileEntry, FolderMatches } from "../../protocol/methods/files.ts";
import { nullIfMissing } from "../../support/paths.ts";

const MAX_MATCHES = 200;

async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => null))?.isDirectory() ?? false;
}

export async function listFolder(path: string): Promise<FileEntry[]> {
  const found = await readdir(path, { withFileTypes: true }).catch(nullIfMissing);
  if (!found) throw new BarnError("usage", `There is no folder ${path}.`);
  const entries: FileEntry[] = [];
  for (const entry of found) {
    const { name } = entry;
    if (name !== ".git")
      entries.push({ name, folder: entry.isSymbolicLink() ? await isFolder(join(path, name)) : entry.isDirectory() });
  }
  const { compare } = new Intl.Collator("en", { numeric: true });
  return entries.sort((a, b) => Number(b.folder) - Number(a.folder) || compare(a.name, b.name));
}

export async function browse(typed: string): Promise<FolderMatches> {
  const path = resolve(typed);
  const inside = typed === "" || typed.endsWith("/") || typed.endsWith(sep);
  const [listed, start] = inside ? [path, ""] : [dirname(path), basename(path).toLowerCase()];
  const matches = (await listFolder(listed))
    .filter(({ name, folder }) => folder && name.toLowerCase().startsWith(start) && (start || !name.startsWith(".")))
    .slice(0, MAX_MATCHES)
    .map(({ name }) => ({ name, path: join(listed, name, sep) }));
  const parent = inside && dirname(path) !== path ? join(dirname(path), sep) : null;
  return { folder: (await isFolder(path)) ? path : null, parent, matches };
}

/** Reads git's own files: starting git for this would be slower, and would obey an untrusted repository's config. */
export async function findBranch(directory: string): Promise<{ gitDir: string; branch: string } | null> {
  const read = (path: string): Promise<string> => readFile(path, "utf8").catch(() => "");
  // In a worktree or a submodule, `.git` is a file that names the folder.
  const gitDir = resolve(directory, /^gitdir: (.+)/.exec(await read(join(directory, ".git")))?.[1] ?? ".git");
  const [, name, commit] = /^(?:ref: refs\/heads\/(.+)|([\da-f]{7}))/.exec(await read(join(gitDir, "HEAD"))) ?? [];
  const branch = name ?? commit;
  if (branch) return { gitDir, branch };
  return dirname(directory) === directory ? null : findBranch(dirname(directory));
}
