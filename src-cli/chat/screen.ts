// The terminal: finished lines go to its ordinary scrollback, and a few live rows below them are drawn again and again.
import { emitKeypressEvents, type Key } from "node:readline";
import truncate from "cli-truncate";
import stringWidth from "string-width";

export interface Frame {
  lines: string[];
  cursor: { row: number; column: number };
}

export interface Input {
  key(text: string | undefined, key: Key): void;
  paste(text: string): void;
  resize(): void;
}

const { stdin, stdout } = process;
const PASTE_ON = "\x1b[?2004h";
const RESTORE = "\x1b[?2004l\x1b[?25h\x1b[0m";
/** How long a lone Esc waits to see whether it begins an arrow key. Node's default is half a second. */
const ESCAPE_MS = 25;

export const columns = (): number => Math.max(stdout.columns || 80, 10);
export const rows = (): number => Math.max(stdout.rows || 24, 5);

export class Screen implements Disposable {
  /** The widths of the live rows above the cursor, and the cursor's own column. */
  #above: number[] = [];
  #column = 0;
  #drawn = "";
  readonly #stop: () => void;

  constructor(input: Input) {
    let pasted: string[] | undefined;
    const onKey = (text: string | undefined, key: Key): void => {
      if (key.name === "paste-start") pasted = [];
      else if (!pasted) input.key(text, key);
      else if (key.name !== "paste-end") pasted.push(key.sequence ?? "");
      else {
        input.paste(pasted.join(""));
        pasted = undefined;
      }
    };
    const onResize = (): void => {
      this.#drawn = "";
      input.resize();
    };
    const onContinue = (): void => {
      this.#enter();
      onResize();
    };
    const leave = (): void => this.#leave();
    emitKeypressEvents(stdin, { escapeCodeTimeout: ESCAPE_MS } as never);
    stdin.on("keypress", onKey).resume();
    stdout.on("resize", onResize);
    process.on("exit", leave).on("SIGCONT", onContinue);
    this.#enter();
    this.#stop = () => {
      stdin.off("keypress", onKey).pause();
      stdout.off("resize", onResize);
      process.off("exit", leave).off("SIGCONT", onContinue);
    };
  }

  #enter(): void {
    stdin.setRawMode(true);
    stdout.write(PASTE_ON);
  }

  #leave(): void {
    stdout.write(this.#erasure() + RESTORE);
    // After a hang-up there is no terminal left to restore.
    stdin.once("error", () => {}).setRawMode(false);
  }

  /** Counted at today's width, since a terminal that was made narrower has folded our rows. */
  #erasure(): string {
    const width = columns();
    const up = this.#above.reduce(
      (sum, each) => sum + Math.max(1, Math.ceil(each / width)),
      Math.floor(this.#column / width),
    );
    this.#above = [];
    this.#column = 0;
    this.#drawn = "";
    return `\r${up > 0 ? `\x1b[${up}A` : ""}\x1b[J`;
  }

  /** Takes the live rows away, so that anything can be printed. */
  clear(): void {
    stdout.write(this.#erasure());
  }

  draw(finished: string[], frame: Frame): void {
    const hidden = Math.min(Math.max(0, frame.lines.length - (rows() - 1)), frame.cursor.row);
    const lines = frame.lines.slice(hidden, hidden + rows() - 1).map((line) => truncate(line, columns() - 1));
    const row = frame.cursor.row - hidden;
    const back = lines.length - 1 - row;
    const live = `${lines.join("\n")}${back > 0 ? `\x1b[${back}A` : ""}\x1b[${frame.cursor.column + 1}G`;
    if (finished.length === 0 && live === this.#drawn) return;
    // Terminals that know these marks show the whole frame at once.
    stdout.write(`\x1b[?2026h${this.#erasure()}${finished.map((line) => `${line}\n`).join("")}${live}\x1b[?2026l`);
    this.#above = lines.slice(0, row).map((line) => stringWidth(line));
    this.#column = frame.cursor.column;
    this.#drawn = live;
  }

  suspend(): void {
    this.#leave();
    process.kill(0, "SIGTSTP");
  }

  [Symbol.dispose](): void {
    this.#stop();
    this.#leave();
  }
}
