// What each agent has seen of each file. It is kept apart from the transcript, so it outlasts compaction and restarts.
import type { Database } from "./database.ts";

export interface Sight {
  /** Of the file's bytes at the time. */
  hash: string;
  /** How many lines from the top it was shown; Infinity for all. */
  lines: number;
}

export class Seen {
  readonly #db: Database;
  readonly #sessionId: string;

  constructor(db: Database, sessionId: string) {
    this.#db = db;
    this.#sessionId = sessionId;
  }

  get(path: string): Sight | undefined {
    const sql = "SELECT hash FROM seen_file WHERE sessionId = ? AND path = ?";
    const [hash, lines] = this.#db.get<{ hash: string }>(sql, this.#sessionId, path)?.hash.split(":") ?? [];
    return hash === undefined ? undefined : { hash, lines: Number(lines) };
  }

  set(path: string, { hash, lines }: Sight): void {
    this.#db.run("INSERT OR REPLACE INTO seen_file VALUES (?, ?, ?)", this.#sessionId, path, `${hash}:${lines}`);
  }
}
