// The files that every agent is given, such as AGENTS.md.
import { glob } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import type { Home } from "../support/home.ts";
import { expandTilde, isInside, slashed } from "../support/paths.ts";
import type { Reader } from "./reader.ts";
import type { Setup } from "./setup.ts";
import type { Gate } from "./trust.ts";

const MAX_CHARACTERS = 100_000;

async function find(reader: Reader, folder: string, pattern: string): Promise<string[]> {
  if (/[*?{]/.test(pattern)) {
    const exclude = (path: string): boolean => ["node_modules", ".git"].includes(basename(path));
    return (await Array.fromAsync(glob(pattern, { cwd: folder, exclude }))).sort().map((path) => resolve(folder, path));
  }
  const path = resolve(folder, pattern);
  const anyCase = new RegExp(`^${basename(path).replace(/\W/g, "\\$&")}$`, "i");
  const names = await reader.names(dirname(path), anyCase);
  return names.includes(basename(path)) ? [path] : names.slice(0, 1).map((name) => join(dirname(path), name));
}

/** `namedIn` is the project's config, where that is what lists the patterns. */
export async function loadInstructions(
  reader: Reader,
  home: Home,
  project: { directory: string; gate: Gate; patterns: string[]; namedIn: string | undefined } | null,
): Promise<Setup["instructions"]> {
  const paths = await find(reader, home.dir, "AGENTS.md");
  if (project) {
    const { directory, gate, patterns, namedIn } = project;
    for (const pattern of patterns.map((each) => expandTilde(each, home.userDir))) {
      const leaves = isAbsolute(pattern) || pattern.includes("..");
      // Asked before the search, which could otherwise be made to walk the whole disk.
      if (namedIn && leaves && !gate.admits(namedIn, ["instructions"], pattern)) continue;
      const found = await find(reader, directory, pattern);
      paths.push(...found.filter((path) => leaves || gate.admitsFile(path, namedIn)));
    }
  }
  const byText = new Map<string, string>();
  for (const path of paths) {
    const whole = await reader.text(path).catch((error: unknown) => reader.skip(path, error));
    const text = whole?.replaceAll("\r\n", "\n").trim();
    if (!text || byText.has(text)) continue;
    if (text.length > MAX_CHARACTERS) reader.warnings.push(`Agents get only the first 100,000 characters of ${path}.`);
    byText.set(text, project && isInside(project.directory, path) ? slashed(relative(project.directory, path)) : path);
  }
  return [...byText].map(([text, path]) => ({ path, text: text.slice(0, MAX_CHARACTERS).toWellFormed() }));
}
