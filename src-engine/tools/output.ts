// Keeps the start and the end of an output in memory, and the whole of a long one in a file.
import { closeSync, mkdirSync, openSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { stripVTControlCharacters } from "node:util";

export const MAX_OUTPUT = 30_000;
const MAX_SAVED_CHARACTERS = 100_000_000;
const MAX_OPEN_LINE = 65_536;

/** Drops the half of a surrogate pair that a cut left at either end. */
export function whole(text: string): string {
  return text.replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
}

export class Bounded {
  readonly #limit: number;
  readonly #path: string;
  #head = "";
  /** Everything, until it is over the limit. */
  #tail = "";
  #length = 0;
  #file: number | null = null;
  #saved = 0;

  constructor(limit: number, path: string) {
    this.#limit = limit;
    this.#path = path;
  }

  add(text: string): void {
    const wasOver = this.#length > this.#limit;
    this.#length += text.length;
    this.#tail += text;
    if (this.#length <= this.#limit) return;
    if (!wasOver) this.#head = this.#tail.slice(0, this.#limit / 3);
    this.#save(wasOver ? text : this.#tail, !wasOver);
    this.#tail = this.#tail.slice(-this.#limit);
  }

  #save(text: string, first: boolean): void {
    try {
      if (first) {
        mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
        this.#file = openSync(this.#path, "wx", 0o600);
      }
      if (this.#file === null || this.#saved > MAX_SAVED_CHARACTERS) return;
      writeSync(this.#file, text);
      this.#saved += text.length;
    } catch {
      // A full disk must not end the command. `text()` says how much was kept.
      this.close();
    }
  }

  text(): string {
    if (this.#length <= this.#limit) return this.#tail;
    const head = whole(this.#head).replace(/\n[^\n]{0,200}$/, "");
    const tail = whole(this.#tail.slice((-this.#limit * 2) / 3)).replace(/^[^\n]{0,200}\n/, "");
    const kept = this.#saved === this.#length ? "All of it is" : `Its first ${this.#saved} characters are`;
    const where = this.#saved > 0 ? ` ${kept} in ${this.#path}, to read or grep.` : "";
    return `${head}\n\n[${this.#length - head.length - tail.length} characters left out.${where}]\n\n${tail}`;
  }

  close(): void {
    if (this.#file !== null) closeSync(this.#file);
    this.#file = null;
  }
}

function rubOut(line: string): string {
  const kept: string[] = [];
  for (const character of line) {
    if (character === "\b") kept.pop();
    else kept.push(character);
  }
  return kept.join("");
}

/** Text as a terminal would leave it: no colour codes, and each redrawn line in its last state. */
function settle(text: string): string {
  /* oxlint-disable no-control-regex */
  const plain = stripVTControlCharacters(text.replace(/\x1b\[[01]?G/g, "\r"))
    .replaceAll("\0", " ")
    .replace(/[\x01-\x07\x0e-\x1f]/g, "");
  /* oxlint-enable no-control-regex */
  if (!plain.includes("\r") && !plain.includes("\b")) return plain;
  const lastState = (line: string): string => line.split("\r").findLast(Boolean) ?? "";
  return plain
    .split("\n")
    .map((line) => (line.includes("\b") ? rubOut(lastState(line)) : lastState(line)))
    .join("\n");
}

/** A command's output, from bytes to bounded text. */
export class Screen {
  readonly #decoder = new TextDecoder();
  readonly #lines: Bounded;
  /** The line that can still be redrawn. */
  #open = "";

  constructor(path: string) {
    this.#lines = new Bounded(MAX_OUTPUT, path);
  }

  write(bytes: Buffer): void {
    const text = this.#open + this.#decoder.decode(bytes, { stream: true });
    const end = text.lastIndexOf("\n") + 1;
    this.#lines.add(settle(text.slice(0, end)));
    this.#open = text.slice(end);
    if (this.#open.length <= MAX_OPEN_LINE) return;
    const redrawn = this.#open.lastIndexOf("\r", this.#open.length - 2);
    if (redrawn > 0) this.#open = this.#open.slice(redrawn);
    else this.#flush();
  }

  text(): string {
    return this.#lines.text() + whole(settle(this.#open).slice(-MAX_OUTPUT / 3));
  }

  close(): void {
    this.#open += this.#decoder.decode();
    this.#flush();
    this.#lines.close();
  }

  #flush(): void {
    this.#lines.add(settle(this.#open));
    this.#open = "";
  }
}
