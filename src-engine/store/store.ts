import { join } from "node:path";
import type { Project, Todo, Usage } from "../protocol/chat.ts";
import type { Beat, BeatBody } from "../protocol/crew.ts";
import { Changes } from "./changes.ts";
import { openDatabase, type Database } from "./database.ts";
import { Messages } from "./messages.ts";
import { Owners } from "./owners.ts";
import { Relay } from "./relay.ts";
import type { CheckRow, ForkRow, JobRow, PreambleRow, RoutineRow, RunRow, TaskRow } from "./rows.ts";
import { Sessions } from "./sessions.ts";
import { Table } from "./table.ts";

export interface UsageRow extends Usage {
  projectId: string;
  rootId: string;
  sessionId: string;
  agent: string;
  model: string;
  cost: number | null;
}

export type NoteKind = "remark" | "uncovered";

/** barn.db, which the app and any number of CLIs share. */
export class Store {
  readonly db: Database;
  /** Where a damaged database was moved to, if one was at this start. */
  readonly setAside: string | null;
  readonly owners: Owners;
  readonly projects: Table<Omit<Project, "missing">>;
  readonly sessions: Sessions;
  readonly preambles: Table<PreambleRow>;
  readonly runs: Table<RunRow>;
  readonly tasks: Table<TaskRow>;
  readonly checks: Table<CheckRow>;
  readonly forks: Table<ForkRow>;
  readonly routines: Table<RoutineRow>;
  readonly jobs: Table<JobRow>;
  readonly relay: Relay;
  readonly messages: Messages;
  readonly changes: Changes;

  constructor(homeDir: string) {
    const { db, setAside } = openDatabase(join(homeDir, "barn.db"));
    this.db = db;
    this.setAside = setAside;
    this.owners = new Owners(join(homeDir, "locks"));
    this.projects = new Table(db, "project");
    this.sessions = new Sessions(db, this.owners);
    this.preambles = new Table(db, "preamble", { json: ["facts"] });
    this.runs = new Table(db, "run");
    this.tasks = new Table(db, "task", { json: ["merge", "files"] });
    this.checks = new Table(db, "run_check", { booleans: ["passedBefore", "passed"] });
    this.forks = new Table(db, "fork", { json: ["extras"] });
    this.routines = new Table(db, "routine", { json: ["schedule"] });
    this.jobs = new Table(db, "job", { booleans: ["seen"] });
    this.relay = new Relay(db, this.owners, homeDir);
    this.messages = new Messages(db);
    this.changes = new Changes(db);
  }

  todos(sessionId: string): Todo[] {
    return this.db.all("SELECT content, status FROM todo WHERE sessionId = ? ORDER BY position", sessionId);
  }

  setTodos(sessionId: string, todos: Todo[]): void {
    this.db.transaction(() => {
      this.db.run("DELETE FROM todo WHERE sessionId = ?", sessionId);
      todos.forEach(({ content, status }, position) => {
        this.db.run("INSERT INTO todo VALUES (?, ?, ?, ?)", sessionId, position, content, status);
      });
    });
  }

  beats(runId: string): Beat[] {
    return this.db
      .all<{ seq: number; at: number; body: string }>("SELECT * FROM beat WHERE runId = ? ORDER BY seq", runId)
      .map(({ seq, at, body }) => ({ ...(JSON.parse(body) as BeatBody), seq, at }));
  }

  addBeat(runId: string, body: BeatBody, at: number): Beat {
    const last = this.db.get<{ seq: number | null }>("SELECT MAX(seq) AS seq FROM beat WHERE runId = ?", runId);
    const seq = (last?.seq ?? -1) + 1;
    this.db.run("INSERT INTO beat VALUES (?, ?, ?, ?)", runId, seq, at, JSON.stringify(body));
    return { ...body, seq, at };
  }

  notes(runId: string, kind: NoteKind): string[] {
    const sql = "SELECT text FROM run_note WHERE runId = ? AND kind = ? ORDER BY rowid";
    return this.db.all<{ text: string }>(sql, runId, kind).map(({ text }) => text);
  }

  addNote(runId: string, kind: NoteKind, text: string): void {
    this.db.run("INSERT OR IGNORE INTO run_note VALUES (?, ?, ?)", runId, kind, text);
  }

  removeNote(runId: string, kind: NoteKind, text: string): void {
    this.db.run("DELETE FROM run_note WHERE runId = ? AND kind = ? AND text = ?", runId, kind, text);
  }

  addUsage(row: UsageRow): void {
    const values =
      "@at, @projectId, @rootId, @sessionId, @agent, @model, @input, @output, @cacheRead, @cacheWrite, @cost";
    this.db.run(`INSERT INTO usage VALUES (${values})`, { ...row, at: Date.now() });
  }

  close(): void {
    this.relay.close();
    this.db.close();
    this.owners.close();
  }
}
