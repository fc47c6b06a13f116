// A snapshot knows only whether a file is executable. A key that only its owner could read must not come back open to all.
import { appendFile, readFile } from "node:fs/promises";
import { nullIfMissing } from "../support/paths.ts";

/** What files get under the usual umasks, and on Windows. */
const ORDINARY = [0o644, 0o664, 0o666];

/** The last unusual permissions that each path of a folder was seen with. They outlast the file. */
export class Modes {
  readonly #file: string;

  constructor(file: string) {
    this.#file = file;
  }

  async read(): Promise<Map<string, number>> {
    const records = (await readFile(this.#file, "utf8").catch(nullIfMissing)) ?? "";
    const modes = new Map<string, number>();
    for (const [, mode = "", path = ""] of records.matchAll(/([0-7]+|-) ([^\0]*)\0/g)) {
      if (mode === "-") modes.delete(path);
      else modes.set(path, Number.parseInt(mode, 8));
    }
    return modes;
  }

  /** Only appends, since several processes share the file. */
  async note(seen: Map<string, number>): Promise<void> {
    if (seen.size === 0) return;
    const known = await this.read();
    const records = [...seen].flatMap(([path, full]) => {
      const mode = ORDINARY.includes(full & 0o666) ? undefined : full & 0o777;
      return mode === known.get(path) ? [] : `${mode?.toString(8) ?? "-"} ${path}\0`;
    });
    if (records.length > 0) await appendFile(this.#file, records.join(""));
  }
}
