// A project's memory: Markdown notes in the home folder. The files are the only record, so any editor can change them.
import { hash } from "node:crypto";
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { readdir, readFile, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { BarnError } from "../protocol/errors.ts";
import type { Note } from "../protocol/methods/memory.ts";
import { decodeText } from "../support/encoding.ts";
import type { Home } from "../support/home.ts";
import { followLinks, isInside, nullIfMissing, slashed } from "../support/paths.ts";
import { ownTurn } from "../support/turns.ts";
import { updateFile } from "../support/update-file.ts";

const MAX_NOTE = 32_000;
const MAX_NOTES = 1000;
const MAX_INDEX = 3000;
const MAX_SUMMARY = 200;
const NOTES_PER_SLICE = 50;
const HEAD_BYTES = 2048;
const FILE = /^([\p{L}\p{N}][\p{L}\p{M}\p{N}._ -]{0,79}\/){0,3}[\p{L}\p{N}][\p{L}\p{M}\p{N}._ -]{0,79}$/u;

/** Its description, or else the start of its text. */
function summaryOf(path: string): string {
  const head = Buffer.alloc(HEAD_BYTES);
  const file = openSync(path, "r");
  const size = readSync(file, head);
  closeSync(file);
  const text = decodeText(head.subarray(0, size));
  const [front = ""] = /^\s*---\s*\n[^]*?\n---/.exec(text) ?? [];
  const described = /^description:[ \t]*["']?([^\s|>].*?)["']?[ \t]*\r?$/im.exec(front)?.[1]?.replaceAll('\\"', '"');
  const line = (described ?? text.slice(front.length).replace(/^#+ /gm, "")).replace(/\s+/g, " ").trim();
  return line.length > MAX_SUMMARY ? `${line.slice(0, MAX_SUMMARY).toWellFormed()}…` : line;
}

export function wordsIn(query: string): string[] {
  return [...new Set(query.toLowerCase().match(/[\p{L}\p{M}\p{N}_]+/gu))];
}

export class Notes {
  readonly folder: string;

  /** Named after the project's folder, so that notes outlast the database and a project that is forgotten. */
  constructor(home: Home, projectPath: string) {
    this.folder = join(home.dir, "memory", `${basename(projectPath)}-${hash("sha1", projectPath).slice(0, 8)}`);
  }

  /** Newest first. */
  async #files(): Promise<Omit<Note, "summary">[]> {
    const entries = await readdir(this.folder, { recursive: true, withFileTypes: true }).catch(nullIfMissing);
    const files: Omit<Note, "summary">[] = [];
    for (const [at, entry] of (entries ?? []).entries()) {
      if (at % NOTES_PER_SLICE === 0) await ownTurn();
      if (!entry.isFile() || !/^[^.].*\.md$/i.test(entry.name)) continue;
      const path = join(entry.parentPath, entry.name);
      const info = statSync(path, { throwIfNoEntry: false });
      if (info) files.push({ file: slashed(path.slice(this.folder.length + 1)), updatedAt: info.mtimeMs });
    }
    return files.sort((a, b) => b.updatedAt - a.updatedAt);
  }

  #summary(file: string): string {
    try {
      return summaryOf(join(this.folder, file));
    } catch {
      return "(It cannot be read.)";
    }
  }

  async list(): Promise<Note[]> {
    const notes: Note[] = [];
    for (const note of await this.#files()) {
      if (notes.push({ ...note, summary: this.#summary(note.file) }) % NOTES_PER_SLICE === 1) await ownTurn();
    }
    return notes;
  }

  /** A line for each of the newest notes, within a fixed size. */
  async index(): Promise<string> {
    const files = await this.#files();
    const lines: string[] = [];
    let size = 0;
    for (const { file } of files) {
      const line = `- ${file}: ${this.#summary(file)}`;
      if ((size += line.length + 1) > MAX_INDEX) break;
      if (lines.push(line) % NOTES_PER_SLICE === 0) await ownTurn();
    }
    if (lines.length < files.length) lines.push(`(${files.length - lines.length} older notes: search for them.)`);
    return lines.join("\n");
  }

  /** The notes that hold any of the words, those with the most first. */
  async search(query: string): Promise<Note[]> {
    const words = wordsIn(query);
    const found: { note: Note; score: number }[] = [];
    for (const note of await this.#files()) {
      const text = `${note.file} ${await this.read(note.file)}`.toLowerCase();
      const score = words.filter((word) => text.includes(word)).length;
      if (score > 0) found.push({ note: { ...note, summary: this.#summary(note.file) }, score });
    }
    return found.sort((a, b) => b.score - a.score).map(({ note }) => note);
  }

  /** The name as it is stored. */
  nameOf(given: string): string {
    const file = given.trim().replace(/^\//, "");
    return /\.md$/i.test(file) ? file : `${file}.md`;
  }

  #path(given: string): string {
    const path = join(this.folder, this.nameOf(given));
    if (isInside(followLinks(this.folder), followLinks(path))) return path;
    throw new BarnError("usage", `${given} is outside the project's memory.`);
  }

  /** Null where there is no such note. */
  async read(file: string): Promise<string | null> {
    const bytes = await readFile(this.#path(file)).catch(nullIfMissing);
    return bytes && decodeText(bytes);
  }

  /** Writes only if the note is still `before`, since the user and other agents write too. */
  async save(given: string, text: string, before: string | null): Promise<void> {
    const [file, path] = [this.nameOf(given), this.#path(given)];
    if (text.length > MAX_NOTE) throw new BarnError("usage", "A note is at most 32,000 characters. Split it.");
    if (before === null && !FILE.test(file))
      throw new BarnError("usage", "Name a note with up to 80 letters, digits, spaces, dots, dashes or underscores.");
    if (before === null && (await this.#files()).length >= MAX_NOTES)
      throw new BarnError("usage", "This project has 1,000 notes. Delete some first.");
    const change = (now: string | null): string => {
      if (now === before) return text;
      throw new BarnError("usage", `${file} ${before === null ? "exists already" : "has changed since it was read"}.`);
    };
    await updateFile(path, change, { mode: 0o600 });
  }

  async delete(file: string): Promise<void> {
    if ((await rm(this.#path(file)).catch(nullIfMissing)) === null)
      throw new BarnError("usage", `There is no note ${this.nameOf(file)}.`);
  }
}
