// The files that snapshots leave out, because git ignores them or they are huge: how they reach a fork, and come back.
import { constants } from "node:fs";
import { copyFile, lstat, mkdir, readdir, rename } from "node:fs/promises";
import { basename, dirname, join, sep } from "node:path";
import type { Edit, Extras } from "../store/rows.ts";
import { nullIfMissing } from "../support/paths.ts";
import { MAX_FILE_BYTES, readVersion, statOf } from "./disk.ts";
import { fields } from "./git.ts";
import { copyLink, DEPENDENCY_FOLDER, mirror, type Sides } from "./mirror.ts";
import { stampOf, type Snapshots, type Tree } from "./snapshots.ts";

const MAX_FOLDER_FILES = 500;
const MAX_FOLDER_BYTES = 20_000_000;
const MAX_BASE_BYTES = 1_000_000;

/** Tools make these again at need. A fork keeps its own from one task to the next, and none is merged. */
export const CACHES = [
  "target",
  ".next",
  ".nuxt",
  ".turbo",
  ".gradle",
  ".cache",
  ".parcel-cache",
  ".tox",
  "__pycache__",
  ".pytest_cache",
  ".mypy_cache",
  ".ruff_cache",
  ".DS_Store",
];
/** A large one is left out: as links, a build in the fork would write into the user's. */
const BUILD_OUTPUT = /^(dist|build|out|bin|obj|lib|_build|coverage|\.build|\.output|tmp|logs?)$/;

const isCache = (path: string): boolean => CACHES.includes(basename(path)) || path.endsWith(".barn-tmp");

/** Ignored files, and wholly ignored folders with a closing slash. */
export async function listIgnored(snapshots: Snapshots, tree: Tree): Promise<string[]> {
  const listed = fields(
    await snapshots.git(["ls-files", "-z", "--others", "--ignored", "--directory", ...snapshots.excludes], tree),
  );
  // git also lists a folder that is not itself ignored, if all that it holds is, and then lists what it holds.
  return listed.filter((path, at) => !(path.endsWith("/") && listed[at + 1]?.startsWith(path)) && !isCache(path));
}

/** The files and links under a folder, or null past the limits. */
async function smallFolder(root: string, folder: string, skipLinks: boolean): Promise<string[] | null> {
  const found: string[] = [];
  let bytes = 0;
  const folders = [folder];
  for (const current of folders) {
    for (const entry of await readdir(join(root, current), { withFileTypes: true })) {
      const path = `${current}/${entry.name}`;
      if (isCache(path) || entry.name === ".git" || (skipLinks && entry.isSymbolicLink())) continue;
      if (entry.isDirectory()) folders.push(path);
      else found.push(path);
      if (entry.isFile()) bytes += (await statOf(join(root, path)))?.size ?? 0;
      if (found.length + folders.length > MAX_FOLDER_FILES || bytes > MAX_FOLDER_BYTES) return null;
    }
  }
  return found;
}

/** Gives a fork the paths that its snapshot lacks. `absent` names those that it goes without. */
export async function bringExtras(
  snapshots: Snapshots,
  root: string,
  paths: string[],
): Promise<{ extras: Extras; absent: string[] }> {
  const sides: Sides = { origin: snapshots.directory, root };
  const extras: Extras = { copies: {}, mirrors: [] };
  const absent: string[] = [];

  const copy = async (path: string, lone: boolean): Promise<void> => {
    const [from, to] = [join(sides.origin, path), join(root, path)];
    const stats = await statOf(from);
    if (!stats?.isFile() && !stats?.isSymbolicLink()) return;
    await mkdir(dirname(to), { recursive: true });
    if (stats.isSymbolicLink()) await copyLink(sides, path);
    else if (stats.size > 10 * MAX_FILE_BYTES) return void absent.push(path);
    else await copyFile(from, to, constants.COPYFILE_FICLONE);
    const made = await statOf(to);
    const base = lone && stats.size < MAX_BASE_BYTES ? await readVersion(snapshots.objects, root, path) : undefined;
    if (made) extras.copies[path] = { origin: stampOf(stats), fork: stampOf(made), base };
  };

  const bring = async (path: string): Promise<void> => {
    const name = basename(path);
    const folder = path.replace(/\/$/, "");
    // Someone who links node_modules itself gets a mirror too: an install must not write through that link.
    if (folder === path && name !== "node_modules") return copy(path, true);
    const files = DEPENDENCY_FOLDER.test(name) ? null : await smallFolder(sides.origin, folder, false);
    if (files) return void (await Promise.all(files.map((file) => copy(file, false))));
    if (BUILD_OUTPUT.test(name)) return void absent.push(path);
    extras.mirrors.push(folder);
    await mirror(sides, folder);
  };

  const wanted = paths.filter(
    (path) => !`${root}/`.startsWith(join(sides.origin, path.endsWith("/") ? path : `${path}/`)),
  );
  await Promise.all(wanted.map((path) => bring(path).catch(() => absent.push(path))));
  return { extras, absent };
}

export interface WrittenExtras {
  /** What the worker did to ignored files that the user's side has left alone, or that can be merged. */
  edits: Edit[];
  /** Paths that it wrote but that cannot be carried over. */
  strays: string[];
}

export async function collectExtras(
  snapshots: Snapshots,
  root: string,
  { copies, mirrors }: Extras,
  paths: string[],
): Promise<WrittenExtras> {
  const written: WrittenExtras = { edits: [], strays: [] };
  const { objects, directory } = snapshots;

  const collect = async (path: string): Promise<void> => {
    const [ours, theirs] = await Promise.all([statOf(join(root, path)), statOf(join(directory, path))]);
    const copied = copies[path];
    if (!ours || stampOf(ours) === copied?.fork || (!ours.isFile() && !ours.isSymbolicLink())) return;
    const untouched = (theirs ? stampOf(theirs) : undefined) === copied?.origin;
    if (Math.max(ours.size, theirs?.size ?? 0) > MAX_FILE_BYTES) return void written.strays.push(path);
    const before = untouched ? await readVersion(objects, directory, path) : (copied?.base ?? null);
    written.edits.push({ path, before, after: await readVersion(objects, root, path) });
  };

  for (const path of paths) {
    const folder = path.replace(/\/$/, "");
    const wasGiven = mirrors.includes(folder);
    if (DEPENDENCY_FOLDER.test(basename(path)) && (wasGiven || basename(path) !== "env")) continue;
    const files = folder === path ? [path] : await smallFolder(root, folder, wasGiven);
    if (files) for (const file of files) await collect(file);
    else written.strays.push(folder);
  }
  return written;
}

/** Moves paths out of a fork that is about to be reused. */
export async function setAside(root: string, paths: string[], destination: string): Promise<void> {
  for (const path of paths) {
    const [from, to] = [dirname(join(root, path)), dirname(join(destination, path))];
    if (!(await statOf(from))?.isDirectory()) continue;
    // By its bytes, since a name need not be UTF-8.
    const names = path.includes("\ufffd") ? await readdir(from, "buffer") : [Buffer.from(basename(path))];
    for (const name of names.filter((each) => each.toString() === basename(path))) {
      const within = (folder: string): Buffer => Buffer.concat([Buffer.from(folder + sep), name]);
      if (!(await lstat(within(from)).catch(nullIfMissing))) continue;
      await mkdir(to, { recursive: true });
      await rename(within(from), within(to));
    }
  }
}
