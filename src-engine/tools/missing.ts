// Help with a path that names no file.
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import type { Call } from "./builtin.ts";

/** Differences that a model cannot see or does not type: kinds of space and apostrophe, and how accents are composed. */
const looks = (name: string): string =>
  name
    .normalize()
    .replace(/\p{Zs}/gu, " ")
    .replaceAll("’", "'");

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

function lookalike(path: string): string {
  if (existsSync(path) || dirname(path) === path) return path;
  const folder = lookalike(dirname(path));
  const same = namesIn(folder).filter((name) => looks(name) === looks(basename(path)));
  return join(folder, same.length === 1 ? (same[0] as string) : basename(path));
}

/** The path as given, or that of the one file that looks just like it. */
export function intendedPath(call: Call, path: string): string {
  if (/^[\w./-]*$/.test(path)) return path;
  const { real } = call.locate(path);
  const found = lookalike(real);
  return found !== real && existsSync(found) ? found : path;
}

export function notFound(call: Call, path: string): string {
  const { real, name, inside } = call.locate(path);
  const stem = parse(real).name.toLowerCase();
  const similar = inside
    ? namesIn(dirname(real)).filter((other) => other !== basename(real) && other.toLowerCase().includes(stem))
    : [];
  return `${name} does not exist.${similar.length > 0 ? ` In its folder: ${similar.slice(0, 5).join(", ")}.` : ""}`;
}
