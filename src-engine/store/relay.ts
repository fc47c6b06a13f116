import { watch, writeFileSync, type FSWatcher } from "node:fs";
import { join } from "node:path";
import type { EngineEvent } from "../protocol/events.ts";
import type { Database } from "./database.ts";
import type { Owners } from "./owners.ts";

const BELL = "bell";
const EVENTS_KEPT = 1000;

/**
 * Carries news from any engine to the long-lived ones on the same database. The event goes into a table, and a write to
 * a watched file says that it is there, so nobody polls.
 */
export class Relay {
  readonly #db: Database;
  readonly #owners: Owners;
  readonly #homeDir: string;
  #watcher: FSWatcher | undefined;

  constructor(db: Database, owners: Owners, homeDir: string) {
    this.#db = db;
    this.#owners = owners;
    this.#homeDir = homeDir;
  }

  #others(): string[] {
    return this.#db
      .all<{ owner: string }>("SELECT owner FROM resident")
      .map(({ owner }) => owner)
      .filter((owner) => !this.#owners.isSelf(owner));
  }

  get hasResident(): boolean {
    return this.#watcher !== undefined || this.#others().some((owner) => this.#owners.isAlive(owner));
  }

  send(event: EngineEvent): void {
    if (this.#others().length === 0) return;
    const { lastInsertRowid } = this.#db.run(
      "INSERT INTO news (owner, event) VALUES (?, ?)",
      this.#owners.self,
      JSON.stringify(event),
    );
    this.#db.run("DELETE FROM news WHERE id < ?", Number(lastInsertRowid) - EVENTS_KEPT);
    // By then, the transaction that this is part of has ended.
    queueMicrotask(() => {
      try {
        writeFileSync(join(this.#homeDir, BELL), String(lastInsertRowid));
      } catch {
        // The event is stored, and is heard with the next.
      }
    });
  }

  /** Makes this engine a resident. */
  listen(hear: (event: EngineEvent) => void): void {
    const self = this.#owners.self;
    for (const owner of this.#others())
      if (!this.#owners.isAlive(owner)) this.#db.run("DELETE FROM resident WHERE owner = ?", owner);
    let heard = this.#db.get<{ id: number | null }>("SELECT MAX(id) AS id FROM news")?.id ?? 0;
    writeFileSync(join(this.#homeDir, BELL), "");
    this.#watcher = watch(join(this.#homeDir, BELL), () => {
      const news = this.#db.all<{ id: number; event: string }>(
        "SELECT id, event FROM news WHERE id > ? AND owner != ? ORDER BY id",
        heard,
        self,
      );
      heard = news.at(-1)?.id ?? heard;
      for (const { event } of news) hear(JSON.parse(event) as EngineEvent);
    });
    this.#db.run("INSERT INTO resident VALUES (?)", self);
  }

  close(): void {
    if (!this.#watcher) return;
    this.#watcher.close();
    this.#db.run("DELETE FROM resident WHERE owner = ?", this.#owners.self);
  }
}
