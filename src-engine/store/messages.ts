import type { Message, Part } from "../protocol/chat.ts";
import type { Database } from "./database.ts";
import { indexPart } from "./search.ts";
import { IS_KEPT } from "./sessions.ts";
import { Table } from "./table.ts";

type MessageRow = Omit<Message, "index" | "version" | "parts"> & {
  parentId: string | null;
  position: number;
  active: boolean;
};

export type NewMessage = Omit<Message, "index" | "version">;

/** The field of a part that search looks at, which has a column of its own. */
const textField = (type: string): string => (type === "tool" ? "title" : "text");

/** Each session's tree of messages, and the path through it that is shown. */
export class Messages {
  readonly #db: Database;
  readonly #rows: Table<MessageRow>;

  constructor(db: Database) {
    this.#db = db;
    this.#rows = new Table(db, "message", { booleans: ["active"], json: ["usage"] });
  }

  #last(sessionId: string): { id: string; position: number } | undefined {
    const sql = "SELECT id, position FROM message WHERE sessionId = ? AND active ORDER BY position DESC LIMIT 1";
    return this.#db.get(sql, sessionId);
  }

  /** The messages that can follow `parentId` at this position, oldest first. */
  #siblings(sessionId: string, position: number, parentId: string | null): string[] {
    const sql = "SELECT id FROM message WHERE sessionId = ? AND position = ? AND parentId IS ? ORDER BY rowid";
    return this.#db.all<{ id: string }>(sql, sessionId, position, parentId).map(({ id }) => id);
  }

  #assemble({ parentId, position, active: _, ...fields }: MessageRow, parts: Part[]): Message {
    const siblings = fields.role === "user" ? this.#siblings(fields.sessionId, position, parentId) : [];
    const version = siblings.length > 1 ? { at: siblings.indexOf(fields.id), count: siblings.length } : null;
    return { ...fields, index: position, version, parts };
  }

  #load(row: MessageRow): Message {
    const sql = "SELECT type, text, data FROM part WHERE messageId = ? ORDER BY position";
    const parts = this.#db
      .all<{ type: string; text: string | null; data: string }>(sql, row.id)
      .map(({ type, text, data }): Part => ({
        ...JSON.parse(data),
        ...(text !== null && { [textField(type)]: text }),
      }));
    return this.#assemble(row, parts);
  }

  total(sessionId: string): number {
    return (this.#last(sessionId)?.position ?? -1) + 1;
  }

  find(id: string): Message | undefined {
    const row = this.#rows.find(id);
    return row && this.#load(row);
  }

  range(sessionId: string, from: number, count: number = Number.MAX_SAFE_INTEGER): Message[] {
    const clause = "WHERE sessionId = ? AND position >= ? AND active ORDER BY position LIMIT ?";
    return this.#rows.select(clause, sessionId, from, count).map((row) => this.#load(row));
  }

  /** The latest shown message with a part of this type, looking no further back than index `from`. */
  lastWith(sessionId: string, role: Message["role"], type: Part["type"], from: number = 0): Message | undefined {
    const clause = `WHERE sessionId = ? AND position >= ? AND active AND role = ?
      AND EXISTS (SELECT 1 FROM part WHERE messageId = message.id AND type = ?) ORDER BY position DESC LIMIT 1`;
    const [row] = this.#rows.select(clause, sessionId, from, role, type);
    return row && this.#load(row);
  }

  prompts(sessionId: string): Message[] {
    const clause = "WHERE sessionId = ? AND active AND role = 'user' ORDER BY position";
    return this.#rows.select(clause, sessionId).map((row) => this.#load(row));
  }

  /** The runs of the shown messages from this index on, latest first. */
  runsFrom(sessionId: string, from: number): string[] {
    const sql = `SELECT runId FROM message WHERE sessionId = ? AND position >= ? AND active
      GROUP BY runId ORDER BY MAX(position) DESC`;
    return this.#db.all<{ runId: string }>(sql, sessionId, from).map(({ runId }) => runId);
  }

  append({ parts, ...fields }: NewMessage): Message {
    return this.#db.transaction(() => {
      const last = this.#last(fields.sessionId);
      const row = { ...fields, parentId: last?.id ?? null, position: (last?.position ?? -1) + 1, active: true };
      const message = this.#assemble(this.#rows.insert(row), parts);
      this.#saveParts(message);
      return message;
    });
  }

  /** Replaces all that was stored of a streaming message. */
  save(message: Message): void {
    const { id, model, status, usage, cost } = message;
    this.#db.transaction(() => {
      this.#rows.update(id, { model, status, usage, cost });
      this.#db.run("DELETE FROM part WHERE messageId = ?", id);
      this.#saveParts(message);
    });
  }

  #saveParts(message: Message): void {
    // The index keeps pieces of a text long after the text is deleted.
    const isIndexed = (): unknown =>
      message.status !== "streaming" &&
      this.#db.get(`SELECT 1 FROM session WHERE id = ? AND ${IS_KEPT}`, message.sessionId);
    message.parts.forEach((part, position) => {
      const key = this.savePart(message.id, position, part);
      if (part.type === "text" && isIndexed()) indexPart(this.#db, key, part.text);
    });
  }

  savePart(messageId: string, position: number, part: Part): number {
    const { [textField(part.type)]: text = null, ...data } = part as unknown as Record<string, unknown>;
    const sql = `INSERT INTO part (messageId, position, type, text, data) VALUES (?, ?, ?, ?, ?)
      ON CONFLICT (messageId, position) DO UPDATE SET text = excluded.text, data = excluded.data`;
    return Number(this.#db.run(sql, messageId, position, part.type, text, JSON.stringify(data)).lastInsertRowid);
  }

  /** Takes the messages from this index on out of the transcript. They stay in the store, as a version. */
  setAside(sessionId: string, from: number): void {
    this.#db.run("UPDATE message SET active = 0 WHERE sessionId = ? AND position >= ? AND active", sessionId, from);
  }

  /** Shows a sibling of this message, and the latest of what followed it. False if there is no such version. */
  showVersion(messageId: string, version: number): boolean {
    const { sessionId, position, parentId } = this.#rows.get(messageId);
    let id = this.#siblings(sessionId, position, parentId)[version];
    if (!id) return false;
    this.#db.transaction(() => {
      this.setAside(sessionId, position);
      for (let next = position + 1; id; id = this.#siblings(sessionId, next++, id).at(-1)) {
        this.#db.run("UPDATE message SET active = 1 WHERE id = ?", id);
      }
    });
    return true;
  }

  isShown(messageId: string): boolean {
    return this.#rows.find(messageId)?.active ?? false;
  }
}
