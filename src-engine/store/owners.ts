import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { newId } from "../support/ids.ts";

/** A lock file this young may be in the moment between its creation and its locking. */
const YOUNG_MS = 60_000;

/**
 * Tells which engines are alive. Each holds a lock on a file of its own, which the system drops however the process
 * ends. A process id would not do: it is reused after a restart, and means nothing across containers.
 */
export class Owners {
  readonly #folder: string;
  readonly #id = newId();
  #lock: Sqlite.Database | undefined;

  constructor(folder: string) {
    this.#folder = folder;
  }

  #take(id: string, fileMustExist: boolean): Sqlite.Database {
    const lock = new Sqlite(join(this.#folder, id), { timeout: 0, fileMustExist });
    try {
      return lock.exec(
        `PRAGMA journal_mode = MEMORY; ${fileMustExist ? "SELECT 1 FROM sqlite_schema" : "BEGIN EXCLUSIVE"}`,
      );
    } catch (error) {
      lock.close();
      throw error;
    }
  }

  /** This engine's name as an owner. */
  get self(): string {
    if (!this.#lock) {
      mkdirSync(this.#folder, { recursive: true });
      this.#lock = this.#take(this.#id, false);
    }
    return this.#id;
  }

  isSelf(id: string): boolean {
    return id === this.#id;
  }

  isAlive(id: string): boolean {
    if (this.isSelf(id)) return true;
    try {
      this.#take(id, true).close();
      return false;
    } catch (error) {
      return error instanceof Sqlite.SqliteError && error.code.startsWith("SQLITE_BUSY");
    }
  }

  /** Removes the files that crashes left. */
  sweep(): void {
    mkdirSync(this.#folder, { recursive: true });
    for (const id of readdirSync(this.#folder)) {
      const path = join(this.#folder, id);
      const madeAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (Date.now() - madeAt > YOUNG_MS && !this.isAlive(id)) rmSync(path, { force: true });
    }
  }

  close(): void {
    if (!this.#lock) return;
    this.#lock.close();
    rmSync(join(this.#folder, this.#id), { force: true });
  }
}
