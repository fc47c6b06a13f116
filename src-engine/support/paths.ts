import { lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { BarnError } from "../protocol/errors.ts";

const MAX_LINKS = 40;

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | null)?.code;
}

/** For `catch`: null where there is no such file. */
export function nullIfMissing(error: unknown): null {
  if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return null;
  throw error;
}

/** Whether `path` is `folder` or lies under it. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Where an absolute path leads, as the system would follow it, also when its end or a link's target does not exist yet. */
export function followLinks(path: string, links = 0): string {
  try {
    return realpathSync.native(path);
  } catch {
    const parent = dirname(path);
    if (parent === path) return path;
    const folder = followLinks(parent, links);
    const end = join(folder, basename(path));
    if (links >= MAX_LINKS || !isLink(end)) return end;
    const target = readlinkSync(end);
    return followLinks(isAbsolute(target) ? target : folder + sep + target, links + 1);
  }
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  } catch {
    return false;
  }
}

export function expandTilde(path: string, userDir: string): string {
  return path === "~" || path.startsWith("~/") ? userDir + path.slice(1) : path;
}

/** With forward slashes on every system, as rules and globs are written. */
export function slashed(path: string): string {
  return sep === "/" ? path : path.replaceAll(sep, "/");
}

/** The real path of a folder that the user named. */
export function realFolder(typed: string, userDir: string): string {
  const path = resolve(expandTilde(typed, userDir));
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory())
    throw new BarnError("usage", stats ? `${path} is a file, not a folder.` : `There is no folder ${path}.`);
  return realpathSync.native(path);
}
