import type { Database } from "./database.ts";
import type { Edit } from "./rows.ts";

/** One step in the history of a user's file. A revert is recorded under the agent whose work it takes back. */
export interface Change extends Edit {
  runId: string;
  sessionId: string;
  source: "tool" | "command" | "check" | "merge" | "revert";
  /** Shared by the steps of one revert, while it can be taken back. */
  revertId?: string | null;
}

export type StoredChange = Change & { id: number };

export class Changes {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  add(changes: Change[]): number[] {
    const sql =
      "INSERT INTO change (runId, sessionId, path, before, after, source, revertId) VALUES (?, ?, ?, ?, ?, ?, ?)";
    return this.#db.transaction(() =>
      changes.map(({ runId, sessionId, path, before, after, source, revertId = null }) =>
        Number(this.#db.run(sql, runId, sessionId, path, before, after, source, revertId).lastInsertRowid),
      ),
    );
  }

  remove(ids: number[]): void {
    this.#db.run("DELETE FROM change WHERE id IN (SELECT value FROM json_each(?))", JSON.stringify(ids));
  }

  ofRun(runId: string, path?: string): StoredChange[] {
    if (path !== undefined)
      return this.#db.all("SELECT * FROM change WHERE runId = ? AND path = ? ORDER BY id", runId, path);
    return this.#db.all("SELECT * FROM change WHERE runId = ? ORDER BY id", runId);
  }

  /** What checks leave behind is not work, and is not counted. */
  count(runId: string): number {
    return (
      this.#db.get<{ count: number }>(
        "SELECT COUNT(*) AS count FROM change WHERE runId = ? AND source != 'check'",
        runId,
      )?.count ?? 0
    );
  }

  closeRevert(runId: string, revertId: string): void {
    this.#db.run("UPDATE change SET revertId = NULL WHERE runId = ? AND revertId = ?", runId, revertId);
  }

  /** The runs that changed files in a folder, latest first. */
  runsIn(directory: string): { id: string; startedAt: number; status: string }[] {
    const sql = `SELECT id, startedAt, status FROM run WHERE directory = ?
      AND EXISTS (SELECT 1 FROM change WHERE runId = run.id) ORDER BY rowid DESC`;
    return this.#db.all(sql, directory);
  }

  forget(runId: string): void {
    this.#db.run("DELETE FROM change WHERE runId = ?", runId);
  }
}
