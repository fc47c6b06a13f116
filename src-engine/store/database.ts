import { mkdirSync, renameSync, existsSync } from "node:fs";
import { dirname } from "node:path";
import Sqlite from "better-sqlite3";
import { BarnError, messageOf } from "../protocol/errors.ts";
import initial from "./migrations/001-initial.sql?raw";

/** A database's `user_version` is the number of these that it has had. Never edit one that was released. */
const migrations = [initial];

export class Database {
  readonly #sqlite: Sqlite.Database;
  readonly #statements = new Map<string, Sqlite.Statement>();
  readonly #transaction: Sqlite.Transaction<(work: () => unknown) => unknown>;

  constructor(sqlite: Sqlite.Database) {
    this.#sqlite = sqlite;
    this.#transaction = sqlite.transaction((work: () => unknown) => work());
  }

  #prepare(sql: string): Sqlite.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, (statement = this.#sqlite.prepare(sql)));
    return statement;
  }

  all<Row>(sql: string, ...params: unknown[]): Row[] {
    return this.#prepare(sql).all(...params) as Row[];
  }

  get<Row>(sql: string, ...params: unknown[]): Row | undefined {
    return this.#prepare(sql).get(...params) as Row | undefined;
  }

  run(sql: string, ...params: unknown[]): Sqlite.RunResult {
    return this.#prepare(sql).run(...params);
  }

  /** Takes the write lock at once: a reader that later wants to write cannot wait for another process. */
  transaction<T>(work: () => T): T {
    return this.#sqlite.inTransaction ? work() : (this.#transaction.immediate(work) as T);
  }

  close(): void {
    this.#sqlite.close();
  }
}

function migrate(sqlite: Sqlite.Database, path: string): void {
  const version = (): number => sqlite.pragma("user_version", { simple: true }) as number;
  const found = version();
  if (found > migrations.length) {
    throw new BarnError(
      "config",
      `${path} was written by a newer Barnraiser (format ${found}; this one knows ${migrations.length}). It is untouched. Update Barnraiser to open it.`,
    );
  }
  sqlite.pragma("journal_mode = WAL");
  sqlite.pragma("synchronous = NORMAL");
  if (found === migrations.length) return;
  if (found > 0) sqlite.prepare("VACUUM INTO ?").run(`${path}.format-${found}-${Date.now()}`);
  const apply = sqlite.transaction(() => {
    // Another process may have migrated while we waited for the lock.
    for (const migration of migrations.slice(version())) sqlite.exec(migration);
    sqlite.pragma(`user_version = ${migrations.length}`);
  });
  apply.immediate();
}

function open(path: string): Database {
  const sqlite = new Sqlite(path, { timeout: 5000 });
  try {
    migrate(sqlite, path);
    return new Database(sqlite);
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

/** A damaged database is set aside, and `setAside` says where. */
export function openDatabase(path: string): { db: Database; setAside: string | null } {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    return { db: open(path), setAside: null };
  } catch (error) {
    if (error instanceof BarnError) throw error;
    const code = error instanceof Sqlite.SqliteError ? error.code : "";
    if (code.startsWith("SQLITE_BUSY")) {
      throw new BarnError("failed", `Another program has ${path} locked. Close it and try again.`);
    }
    if (code !== "SQLITE_NOTADB" && !code.startsWith("SQLITE_CORRUPT")) {
      throw new BarnError("failed", `Cannot open ${path}: ${messageOf(error)}`);
    }
    const setAside = `${path}.damaged-${Date.now()}`;
    for (const ending of ["", "-wal", "-shm"]) {
      if (existsSync(path + ending)) renameSync(path + ending, setAside + ending);
    }
    return { db: open(path), setAside };
  }
}
