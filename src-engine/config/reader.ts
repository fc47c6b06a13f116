// Reads the files of one load, and tells a watcher of each place that it looked.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../protocol/errors.ts";
import type { Source } from "../protocol/library.ts";
import { decodeText } from "../support/encoding.ts";
import { parseFrontmatter } from "./frontmatter.ts";
import type { Root } from "./roots.ts";
import type { Gate } from "./trust.ts";
import type { Values } from "./values.ts";
import type { Watcher } from "./watcher.ts";

const MAX_FILE_BYTES = 1_000_000;
const MAX_DEPTH = 3;

/** An agent's, a command's or a skill's Markdown file. */
export interface Definition {
  /** The folders below the root's own, then the file's name without its ending. */
  segments: string[];
  source: Source;
  dialect: Root["dialect"];
  path: string | null;
  fields: Values;
  body: string;
}

export async function builtIns(files: Record<string, string>): Promise<Definition[]> {
  return Promise.all(
    Object.entries(files).map(async ([path, text]) => ({
      segments: [path.slice(path.lastIndexOf("/") + 1, -".md".length)],
      source: "builtin" as const,
      dialect: "barn" as const,
      path: null,
      ...(await parseFrontmatter(text)),
    })),
  );
}

function list(folder: string): string[] {
  try {
    // Most of the folders that are looked for are not there, and an error is slow to make.
    return existsSync(folder) ? readdirSync(folder) : [];
  } catch {
    return [];
  }
}

/** The files are few and small, and every start waits for them, so they are read on this thread. */
export class Reader {
  readonly warnings: string[] = [];
  readonly #watcher: Watcher | null;
  readonly #listings = new Map<string, string[]>();

  constructor(watcher: Watcher | null) {
    this.#watcher = watcher;
  }

  /** Null where there is no file. */
  async text(path: string): Promise<string | null> {
    this.#watcher?.file(path);
    const info = statSync(path, { throwIfNoEntry: false });
    if (!info) return null;
    if (!info.isFile()) throw new Error("it is not a file");
    if (info.size > MAX_FILE_BYTES) throw new Error("it is larger than 1 MB");
    return decodeText(readFileSync(path));
  }

  /** The names in a folder that pass `wanted`, sorted. */
  async names(folder: string, wanted: RegExp): Promise<string[]> {
    this.#watcher?.folder(folder, wanted);
    const listing = this.#listings.get(folder) ?? list(folder);
    this.#listings.set(folder, listing);
    return listing.filter((name) => wanted.test(name)).sort();
  }

  /** The definitions in each root's folder of this kind, lowest priority first. A broken one is named and skipped. */
  async definitions(roots: Root[], kind: "agent" | "command" | "skill", gate: Gate | null): Promise<Definition[]> {
    const inRoot = async (root: Root): Promise<Definition[]> => {
      const folders = await this.names(root.path, new RegExp(`^${kind}s?$`, "i"));
      const depth = kind === "skill" || root.dialect === "claude" ? MAX_DEPTH : 0;
      const found = await Promise.all(folders.map((name) => this.#markdown(join(root.path, name), [], depth, kind)));
      const read = found.flat().map(async ({ path, segments }): Promise<Definition[]> => {
        try {
          if (root.source === "project" && !gate?.admitsFile(path)) return [];
          const text = await this.text(path);
          if (text === null) throw new Error("it links to a file that does not exist");
          return [{ ...root, path, segments, ...(await parseFrontmatter(text)) }];
        } catch (error) {
          this.skip(path, error);
          return [];
        }
      });
      return (await Promise.all(read)).flat();
    };
    return (
      await Promise.all(roots.filter((root) => kind === "skill" || root.dialect !== "agents").map(inRoot))
    ).flat();
  }

  skip(path: string | null, error: unknown): void {
    this.warnings.push(`Skipped ${path}: ${messageOf(error)}.`);
  }

  async #markdown(
    folder: string,
    above: string[],
    depth: number,
    kind: string,
  ): Promise<{ path: string; segments: string[] }[]> {
    const names = await this.names(folder, /^(?!\.|node_modules$|readme\.md$)/i);
    const inSkillFolder = kind === "skill" && above.length > 0;
    const skill = inSkillFolder && names.find((name) => name.toLowerCase() === "skill.md");
    if (skill) return [{ path: join(folder, skill), segments: above }];
    const found = names.map(async (name) => {
      const path = join(folder, name);
      if (/\.md$/i.test(name)) return inSkillFolder ? [] : [{ path, segments: [...above, name.slice(0, -3)] }];
      return depth > 0 ? this.#markdown(path, [...above, name], depth - 1, kind) : [];
    });
    return (await Promise.all(found)).flat();
  }
}
