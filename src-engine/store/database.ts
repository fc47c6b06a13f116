import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import Sqlite from "better-sqlite3";
import { BarnError, messageOf } from "../protocol/errors.ts";
import initial from "./migrations/001-initial.sql?raw";

/** A database's `user_version` is the number of these that it has had. Never edit one that was released. */
export const migrations = [initial];

const LOCK_WAIT_MS = 5000;

const codeOf = (error: unknown): string => (error instanceof Sqlite.SqliteError ? error.code : "");
export const isBusy = (error: unknown): boolean => codeOf(error).startsWith("SQLITE_BUSY");
const isDamage = (error: unknown): boolean => /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error));
/** Checking every page at each start would be slow, so whoever meets damage leaves this file to ask for it. */
const suspicionFile = (path: string): string => `${path}.suspect`;

/** Puts the faults that a user can act on in plain words, and gives any other error back as it is. */
export function explained(error: unknown, path: string): unknown {
  if (isBusy(error)) return new BarnError("failed", `Another program has ${path} locked. Close it and try again.`);
  if (/^SQLITE_(FULL|IOERR|CANTOPEN|READONLY)/.test(codeOf(error))) {
    const advice = "Check that its disk has free space and can be written to.";
    return new BarnError("failed", `Cannot write to ${path}: ${messageOf(error)}. ${advice}`);
  }
  return error;
}

function checkPages(sqlite: Sqlite.Database): void {
  const verdict = String(sqlite.pragma("integrity_check(1)", { simple: true }));
  if (verdict !== "ok") throw new Sqlite.SqliteError(verdict, "SQLITE_CORRUPT");
}

export class Database {
  readonly path: string;
  onWrite: (() => void) | undefined;
  readonly #sqlite: Sqlite.Database;
  readonly #statements = new Map<string, Sqlite.Statement>();
  readonly #transaction: Sqlite.Transaction<(work: () => unknown) => unknown>;

  constructor(sqlite: Sqlite.Database) {
    this.path = sqlite.name;
    this.#sqlite = sqlite;
    this.#transaction = sqlite.transaction((work: () => unknown) => work());
  }

  #prepare(sql: string): Sqlite.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, (statement = this.#sqlite.prepare(sql)));
    return statement;
  }

  #attempt<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (!isDamage(error)) throw explained(error, this.path);
      writeFileSync(suspicionFile(this.path), "");
      const next = "The next start of Barnraiser will set it aside, and begin a new one.";
      throw new BarnError("failed", `${this.path} is damaged. ${next}`);
    }
  }

  all<Row>(sql: string, ...params: unknown[]): Row[] {
    return this.#attempt(() => this.#prepare(sql).all(...params) as Row[]);
  }

  get<Row>(sql: string, ...params: unknown[]): Row | undefined {
    return this.#attempt(() => this.#prepare(sql).get(...params) as Row | undefined);
  }

  run(sql: string, ...params: unknown[]): Sqlite.RunResult {
    this.onWrite?.();
    return this.#attempt(() => this.#prepare(sql).run(...params));
  }

  /** Takes the write lock at once: a reader that later wants to write cannot wait for another process. */
  transaction<T>(work: () => T): T {
    return this.#sqlite.inTransaction ? work() : this.#attempt(() => this.#transaction.immediate(work) as T);
  }

  /** Reads every page, and throws if one is damaged. */
  verify(): void {
    this.#attempt(() => checkPages(this.#sqlite));
  }

  close(): void {
    this.#sqlite.close();
  }
}

/** SQLite does not wait for the lock that this takes, so processes that start together on a new file try again. */
function switchToWal(sqlite: Sqlite.Database): void {
  for (const deadline = Date.now() + LOCK_WAIT_MS; ;) {
    try {
      return void sqlite.pragma("journal_mode = WAL");
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}

function migrate(sqlite: Sqlite.Database, steps: string[]): void {
  const version = (): number => {
    const found = sqlite.pragma("user_version", { simple: true }) as number;
    if (found <= steps.length) return found;
    throw new BarnError(
      "config",
      `${sqlite.name} was written by a newer Barnraiser (format ${found}; this one knows ${steps.length}). It is untouched. Update Barnraiser to open it.`,
    );
  };
  const found = version();
  switchToWal(sqlite);
  sqlite.pragma("synchronous = NORMAL");
  // The library's 16 MB would fill over a long day, with pages that the system caches anyway.
  sqlite.pragma("cache_size = -2000");
  if (found === steps.length) return;
  if (found > 0) sqlite.prepare("VACUUM INTO ?").run(`${sqlite.name}.format-${found}-${Date.now()}-${process.pid}`);
  const apply = sqlite.transaction(() => {
    // Another process may have migrated while we waited for the lock.
    for (const step of steps.slice(version())) sqlite.exec(step);
    sqlite.pragma(`user_version = ${steps.length}`);
  });
  apply.immediate();
}

function open(path: string, steps: string[]): Database {
  const sqlite = new Sqlite(path, { timeout: LOCK_WAIT_MS });
  try {
    migrate(sqlite, steps);
    if (existsSync(suspicionFile(path))) {
      rmSync(suspicionFile(path), { force: true });
      checkPages(sqlite);
    }
    return new Database(sqlite);
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

/** A damaged database is set aside, and `setAside` says where. */
export function openDatabase(path: string, steps: string[] = migrations): { db: Database; setAside: string | null } {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    return { db: open(path, steps), setAside: null };
  } catch (error) {
    if (!isDamage(error)) {
      const fault = explained(error, path);
      throw fault instanceof BarnError ? fault : new BarnError("failed", `Cannot open ${path}: ${messageOf(error)}`);
    }
    const setAside = `${path}.damaged-${Date.now()}`;
    for (const ending of ["", "-wal", "-shm"]) {
      if (existsSync(path + ending)) renameSync(path + ending, setAside + ending);
    }
    return { db: open(path, steps), setAside };
  }
}
