import type { Session } from "../protocol/chat.ts";
import { stripAudit } from "./audit.ts";
import type { Database } from "./database.ts";
import type { Owners } from "./owners.ts";
import { Table } from "./table.ts";

/** SQL that holds for a `session` which is neither a private chat nor a subagent of one. */
export const IS_KEPT = "COALESCE(session.parentId, session.id) NOT IN (SELECT id FROM ephemeral)";

/** A private chat has a row in `ephemeral`, which names the process that it ends with. */
export class Sessions extends Table<Session> {
  readonly #db: Database;
  readonly #owners: Owners;

  constructor(db: Database, owners: Owners) {
    super(db, "session", { booleans: ["archived"] });
    this.#db = db;
    this.#owners = owners;
  }

  privateChats(): { id: string; owner: string }[] {
    return this.#db.all("SELECT id, owner FROM ephemeral");
  }

  override select(clause: string, ...params: unknown[]): Session[] {
    const ids = new Set(this.privateChats().map(({ id }) => id));
    return super
      .select(clause, ...params)
      .map((row) => (ids.has(row.parentId ?? row.id) ? { ...row, private: true } : row));
  }

  override insert({ private: isPrivate, ...row }: Session): Session {
    if (isPrivate) this.wipeDeleted();
    return this.#db.transaction(() => {
      super.insert(row);
      if (isPrivate) this.#db.run("INSERT INTO ephemeral VALUES (?, ?)", row.id, this.#owners.self);
      return this.get(row.id);
    });
  }

  override delete(id: string): void {
    const session = this.find(id);
    if (session?.private) stripAudit(this.#db, session.projectId, id);
    super.delete(id);
  }

  /** From now on, what this process replaces or deletes is overwritten, and not left in the file's free pages. */
  wipeDeleted(): void {
    this.#db.get("PRAGMA secure_delete = ON");
  }
}
