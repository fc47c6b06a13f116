// Gives a fork the project's installed dependencies without copying them: real folders that hold links to the packages.
import { constants } from "node:fs";
import { copyFile, cp, mkdir, readdir, readFile, readlink, symlink, unlink, writeFile } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { isInside } from "../support/paths.ts";
import { statOf } from "./disk.ts";

/** Folders that package managers add to and remove from, and so must be the fork's own. */
const CONTAINER = /^(@.+|\.bin|bin|Scripts|lib|Lib|python\d[\d.]*t?|site-packages|composer)$/;
const CACHE = /^\.(cache|vite|vite-temp|tmp)$/;
const MAX_COPIED_BYTES = 1_000_000;

export const DEPENDENCY_FOLDER = /^(node_modules|\.?venv|env|vendor|Pods|bower_components|\.yarn|\.bundle|deps)$/;

const INSTALLS =
  /\b(npm|pnpm|yarn|bun|pip[\d.]*|uv|poetry|pdm|pipenv|composer|bundle|pod|mix)\b[^\n;&|]*\s(i|in|install|add|ci|update|up|upgrade|remove|rm|uninstall|un|rebuild|dedupe|prune|link|sync|require|fix|deps\.\w+)(?=$|[\s;&|)"'])|\b(yarn|bundle)\s*($|[;&|)]|--)|\b(uv run|patch-package|prisma generate|go mod vendor)\b/m;

export function installsPackages(command: string): boolean {
  return INSTALLS.test(command);
}

export interface Sides {
  origin: string;
  root: string;
}

/** Copies a link so that it means the same in the fork: one into the project, as to a workspace package, leads to the fork's own code. */
export async function copyLink({ origin, root }: Sides, path: string): Promise<void> {
  const written = await readlink(join(origin, path));
  const target = resolve(origin, dirname(path), written);
  const inFork = isAbsolute(written) ? join(root, relative(origin, target)) : written;
  await symlink(isInside(origin, target) ? inFork : target, join(root, path));
}

async function mirrorFile({ origin, root }: Sides, path: string): Promise<void> {
  const [from, to] = [join(origin, path), join(root, path)];
  const stats = await statOf(from);
  if (!stats) return;
  if (stats.size > MAX_COPIED_BYTES) return symlink(from, to);
  const bytes = await readFile(from);
  // A virtual environment's scripts and editable installs name the project by its full path.
  if (bytes.includes(0) || !bytes.includes(origin)) return copyFile(from, to, constants.COPYFILE_FICLONE);
  await writeFile(
    to,
    bytes.toString().replaceAll(origin, () => root),
    { mode: stats.mode },
  );
}

export async function mirror(sides: Sides, folder: string): Promise<void> {
  await mkdir(join(sides.root, folder), { recursive: true });
  const holdsPackages =
    basename(folder) === "node_modules" || basename(folder).startsWith("@") || basename(folder) === "site-packages";
  const entries = await readdir(join(sides.origin, folder), { withFileTypes: true });
  await Promise.all(
    entries.map((entry) => {
      const path = join(folder, entry.name);
      if (entry.isSymbolicLink()) return copyLink(sides, path);
      if (entry.isFile()) return mirrorFile(sides, path);
      if (!entry.isDirectory() || CACHE.test(entry.name)) return undefined;
      // A package may itself be called "lib" or "bin".
      const isContainer = holdsPackages ? /^(@|\.bin$)/.test(entry.name) : CONTAINER.test(entry.name);
      return isContainer ? mirror(sides, path) : symlink(join(sides.origin, path), join(sides.root, path), "junction");
    }),
  );
}

/** Swaps a mirror's links for copies, cloned where the file system can, so that an install touches nobody else's packages. */
export async function detach(sides: Sides, folder: string): Promise<void> {
  const entries = await readdir(join(sides.root, folder), { withFileTypes: true }).catch(() => []);
  for (const entry of entries) {
    const path = join(folder, entry.name);
    const [from, to] = [join(sides.origin, path), join(sides.root, path)];
    if (entry.isDirectory() && (CONTAINER.test(entry.name) || entry.name.startsWith("@"))) await detach(sides, path);
    if (!entry.isSymbolicLink() || resolve(await readlink(to)) !== from) continue;
    await unlink(to);
    await cp(from, to, {
      recursive: true,
      verbatimSymlinks: true,
      preserveTimestamps: true,
      mode: constants.COPYFILE_FICLONE,
    });
  }
}
