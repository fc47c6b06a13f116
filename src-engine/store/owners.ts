import { hash } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { newId } from "../support/ids.ts";
import { explained, isBusy } from "./database.ts";

/** A lock file this young may be in the moment between its creation and its locking. */
const YOUNG_MS = 60_000;
const TURN = "turn-";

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
      return isBusy(error);
    }
  }

  /** Runs a job while no other engine runs one of the same name. */
  async exclusively<T>(name: string, job: () => Promise<T>): Promise<T> {
    const file = TURN + hash("sha1", name);
    mkdirSync(this.#folder, { recursive: true });
    let lock: Sqlite.Database | undefined;
    while (!lock) {
      try {
        lock = this.#take(file, false);
      } catch (error) {
        if (!isBusy(error)) throw explained(error, join(this.#folder, file));
        await delay(5 + Math.random() * 10);
      }
    }
    try {
      return await job();
    } finally {
      lock.close();
    }
  }

  /** Removes the files that crashes left. */
  sweep(): void {
    mkdirSync(this.#folder, { recursive: true });
    for (const id of readdirSync(this.#folder)) {
      // Were one removed while an engine waits for it, two could have their turn at once.
      if (id.startsWith(TURN)) continue;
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
