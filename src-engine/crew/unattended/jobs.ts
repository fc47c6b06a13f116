// The records of queued goals and routine runs.
import type { Publish } from "../../protocol/events.ts";
import { wentWell, type Job, type JobStatus } from "../../protocol/queue.ts";
import type { JobRow, RoutineRow, RunRow } from "../../store/rows.ts";
import type { Store } from "../../store/store.ts";
import type { Clock } from "../../support/clock.ts";
import { newId } from "../../support/ids.ts";

const FAILURES_TO_PAUSE = 3;

export class Jobs {
  readonly #store: Store;
  readonly #publish: Publish;
  readonly #clock: Clock;

  constructor(store: Store, publish: Publish, clock: Clock) {
    this.#store = store;
    this.#publish = publish;
    this.#clock = clock;
  }

  /** Running or waiting, routines first. */
  open(): JobRow[] {
    return this.#store.jobs.select("WHERE endedAt IS NULL ORDER BY routineId IS NULL, position");
  }

  runOf({ sessionId }: JobRow): RunRow | undefined {
    return this.#store.runs.select("WHERE sessionId = ? ORDER BY rowid LIMIT 1", sessionId)[0];
  }

  view(row: JobRow): Job {
    const { routineId, position: _, owner: _owner, seen: _seen, ...fields } = row;
    const run = this.runOf(row);
    // An interrupted run can be resumed from its chat, and then has the last word.
    const later = row.status === "interrupted" &&
      run &&
      run.status !== "interrupted" && { status: run.status, reason: run.reason, endedAt: run.endedAt };
    const routine = routineId === null ? null : this.#store.routines.get(routineId).name;
    return {
      ...fields,
      routine,
      runId: run?.id ?? null,
      cost: run?.cost ?? null,
      refusals: run?.refusals ?? 0,
      ...later,
    };
  }

  update(id: string, patch: Partial<JobRow>): JobRow {
    const row = this.#store.jobs.update(id, patch);
    this.#publish({ type: "queue.changed", projectId: row.projectId });
    return row;
  }

  add(fields: Pick<JobRow, "projectId" | "text" | "mode" | "budget"> & Partial<JobRow>): JobRow {
    return this.#store.db.transaction(() => {
      const position = this.open().reduce((last, job) => Math.max(last, job.position), 0) + 1;
      const blank = {
        routineId: null,
        reason: null,
        owner: null,
        sessionId: null,
        startedAt: null,
        endedAt: null,
        missed: 0,
        seen: false,
      };
      const row = this.#store.jobs.insert({
        id: newId(),
        status: "pending",
        position,
        dueAt: this.#clock.now(),
        ...blank,
        ...fields,
      });
      this.#publish({ type: "queue.changed", projectId: row.projectId });
      return row;
    });
  }

  /** A routine never overlaps itself: while one run is open, what falls due is recorded as skipped. */
  addOccurrence(
    { id: routineId, projectId, prompt: text, mode, budget }: RoutineRow,
    dueAt: number,
    missed: number,
  ): JobRow {
    const fields = { routineId, projectId, text, mode, budget, dueAt, missed };
    if (!this.open().some((job) => job.routineId === routineId)) return this.add(fields);
    const [last] = this.#store.jobs.select("WHERE routineId = ? ORDER BY rowid DESC LIMIT 1", routineId);
    if (last?.status === "skipped") return this.update(last.id, { missed: last.missed + missed + 1 });
    return this.add({
      ...fields,
      status: "skipped",
      reason: "Its last run had not ended.",
      endedAt: this.#clock.now(),
      seen: true,
    });
  }

  /** `byUser` is for a stop that says nothing of the routine's health. */
  end(id: string, status: JobStatus, reason: string | null, byUser: boolean): void {
    const { jobs, routines, db } = this.#store;
    db.transaction(() => {
      // It is gone if its routine or project was deleted meanwhile.
      if (jobs.find(id)?.endedAt !== null) return;
      const { routineId, projectId } = this.update(id, { status, reason, endedAt: this.#clock.now(), seen: byUser });
      if (routineId === null || byUser || status === "interrupted") return;
      const { name, failures, nextAt } = routines.update(routineId, {
        failures: wentWell(status) ? 0 : routines.get(routineId).failures + 1,
      });
      if (failures < FAILURES_TO_PAUSE || nextAt === null) return;
      const pausedReason = `It failed ${failures} times in a row. ${reason ?? ""}`.trim();
      routines.update(routineId, { nextAt: null, pausedReason });
      this.#publish({ type: "routine.paused", projectId, name, reason: pausedReason });
    });
  }
}
