import { firstLine } from "../../agent/small-model.ts";
import type { Configs } from "../../config/configs.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { JobRow } from "../../store/rows.ts";
import type { Clock } from "../../support/clock.ts";
import type { CrewServices } from "../active-run.ts";
import { recover } from "../recovery.ts";
import { STOPPED_BY_USER, type Runs } from "../runs.ts";
import type { Jobs } from "./jobs.ts";
import { catchUp } from "./schedule.ts";

/** Timers stand still while the machine sleeps, and a dead process tells nobody, so no wait is longer than this. */
const LONGEST_WAIT_MS = 60_000;
/** Across all projects, so that waking up starts no storm. */
const MOST_AT_ONCE = 3;

export type SchedulerServices = CrewServices & { runs: Runs; configs: Configs; clock: Clock; closing: AbortSignal };

/** Starts what is due: one job at a time in each project. Every claim is a transaction, so two engines never make the same one. */
export class Scheduler {
  readonly #services: SchedulerServices;
  readonly #jobs: Jobs;
  readonly #carrying = new Set<Promise<unknown>>();
  #cancelTimer: (() => void) | undefined;

  constructor(services: SchedulerServices, jobs: Jobs) {
    this.#services = services;
    this.#jobs = jobs;
  }

  tick(): void {
    const { store, clock, closing } = this.#services;
    this.#cancelTimer?.();
    if (closing.aborted) return;
    let wait = LONGEST_WAIT_MS;
    try {
      this.settleOrphans();
      const claimed = store.db.transaction(() => {
        this.#fireRoutines();
        return this.#jobs.open().flatMap((job) => this.#claim(job) ?? []);
      });
      for (const job of claimed) void this.#carryOut(job);
      const nextAt = store.db.get<{ at: number | null }>("SELECT MIN(nextAt) AS at FROM routine")?.at ?? null;
      const runsElsewhere = this.#jobs.open().some(({ owner }) => owner !== null && !store.owners.isSelf(owner));
      if (nextAt === null && !runsElsewhere) return;
      wait = Math.min(wait, Math.max(0, (nextAt ?? Infinity) - clock.now()));
    } catch {
      // The database is locked or the disk is full. Nothing was claimed, so trying again later loses nothing.
    }
    this.#cancelTimer = clock.after(wait, () => this.tick());
  }

  /** Jobs whose process has died. */
  settleOrphans(): void {
    const { store } = this.#services;
    recover(this.#services);
    for (const job of this.#jobs.open()) {
      if (job.owner === null || store.owners.isAlive(job.owner)) continue;
      const run = this.#jobs.runOf(job);
      if (run) this.#jobs.end(job.id, run.status === "running" ? "interrupted" : run.status, run.reason, false);
      else this.#jobs.update(job.id, { status: "pending", owner: null, startedAt: null });
    }
  }

  #fireRoutines(): void {
    const { store, clock } = this.#services;
    const now = clock.now();
    for (const routine of store.routines.select("WHERE nextAt <= ? ORDER BY nextAt", now)) {
      const dueAt = routine.nextAt ?? now;
      const { missed, nextAt } = catchUp(routine.schedule, dueAt, now);
      store.routines.update(routine.id, { nextAt });
      this.#jobs.addOccurrence(routine, dueAt, missed);
    }
  }

  #claim(job: JobRow): JobRow | undefined {
    const { store, journal, clock } = this.#services;
    const { projectId, routineId, mode } = job;
    if (job.status !== "pending") return undefined;
    const running = store.jobs.select("WHERE endedAt IS NULL AND status = 'running'");
    if (running.length >= MOST_AT_ONCE || running.some((other) => other.projectId === projectId)) return undefined;
    if (routineId === null && store.db.get("SELECT 1 FROM paused_queue WHERE projectId = ?", projectId))
      return undefined;

    const routine = routineId === null ? undefined : store.routines.get(routineId);
    if (routine) this.#archiveLastChat(routine.id);
    const chat = {
      projectId,
      mode,
      directory: store.projects.get(projectId).path,
      agent: routine?.agent ?? "build",
      model: routine?.model ?? null,
    };
    const sessionId =
      job.sessionId ?? journal.createSession({ ...chat, title: routine?.name ?? firstLine(job.text) }).id;
    return this.#jobs.update(job.id, {
      status: "running",
      owner: store.owners.self,
      sessionId,
      startedAt: clock.now(),
    });
  }

  /** A routine keeps one chat in the sidebar, unless the user has taken an earlier one up. */
  #archiveLastChat(routineId: string): void {
    const { store, journal } = this.#services;
    const sessionId = store.jobs.select(
      "WHERE routineId = ? AND sessionId IS NOT NULL AND endedAt IS NOT NULL ORDER BY rowid DESC LIMIT 1",
      routineId,
    )[0]?.sessionId;
    if (sessionId && store.runs.select("WHERE sessionId = ?", sessionId).length <= 1)
      journal.updateSession(sessionId, { archived: true });
  }

  /** For an engine that serves no queue. Resolves once the run has begun; false if another job is in its way. */
  async startNow(job: JobRow): Promise<boolean> {
    const claimed = this.#services.store.db.transaction(() => this.#claim(this.#services.store.jobs.get(job.id)));
    if (claimed) await this.#carryOut(claimed);
    return claimed !== undefined;
  }

  /** Resolves once the run has begun, or could not. */
  #carryOut(job: JobRow): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const carrying = this.#see(job, resolve)
      // If even its end cannot be stored, the next engine to start records it as interrupted.
      .catch(() => {})
      .finally(() => this.#carrying.delete(carrying));
    this.#carrying.add(carrying);
    return Promise.race([promise, carrying]);
  }

  async #see(job: JobRow, begun: () => void): Promise<void> {
    const { store, runs, configs, clock, closing } = this.#services;
    const sessionId = job.sessionId ?? "";
    let cancelDeadline: (() => void) | undefined;
    try {
      const minutes = job.routineId === null ? undefined : store.routines.get(job.routineId).deadlineMinutes;
      const { settings } = await configs.load(runs.session(sessionId).directory);
      const text = job.routineId !== null || /^\/goal\s/i.test(job.text) ? job.text : `/goal ${job.text}`;
      const conditions = { patienceMs: settings.routine.question_minutes * 60_000 };
      const row = await runs.prompt(sessionId, { text, budget: job.budget ?? undefined, conditions });
      const report = runs.report(row);
      if (minutes)
        cancelDeadline = clock.after(
          minutes * 60_000,
          () => void runs.stop(sessionId, `Its deadline of ${minutes} min passed.`).catch(() => {}),
        );
      // This announces its run, and a cancellation that came meanwhile is acted on.
      if (store.jobs.find(job.id)) this.#jobs.update(job.id, {});
      this.stopCancelled();
      begun();
      const { status, reason } = (await report)?.run ?? store.runs.get(row.id);
      this.#jobs.end(job.id, status, reason, reason === STOPPED_BY_USER);
    } catch (error) {
      if (closing.aborted && !this.#jobs.runOf(job))
        this.#jobs.update(job.id, { status: "pending", owner: null, startedAt: null });
      else this.#jobs.end(job.id, "failed", messageOf(error), false);
    } finally {
      cancelDeadline?.();
    }
  }

  /** A running job is cancelled by giving it a reason, which any process can do. Its owner then stops it. */
  stopCancelled(): void {
    const { store, runs } = this.#services;
    for (const { owner, reason, sessionId } of this.#jobs.open()) {
      if (owner && sessionId && reason && store.owners.isSelf(owner)) void runs.stop(sessionId, reason).catch(() => {});
    }
  }

  async close(): Promise<void> {
    this.#cancelTimer?.();
    await Promise.all(this.#carrying);
  }
}
