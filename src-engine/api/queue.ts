import { findAgent } from "../crew/active-run.ts";
import { intentOf } from "../crew/prompt.ts";
import { STOPPED_BY_USER } from "../crew/runs.ts";
import { Jobs } from "../crew/unattended/jobs.ts";
import { describe, nextAfter, parseSchedule } from "../crew/unattended/schedule.ts";
import { Scheduler } from "../crew/unattended/scheduler.ts";
import { BarnError } from "../protocol/errors.ts";
import type { queueMethods } from "../protocol/methods/queue.ts";
import type { Routine } from "../protocol/queue.ts";
import type { JobRow, RoutineRow } from "../store/rows.ts";
import { newId } from "../support/ids.ts";
import { projectPath, type Handlers, type Services } from "./services.ts";

const HISTORY = 50;
const PREVIEWED = 5;

export default function handlers(services: Services): Handlers<typeof queueMethods> {
  const { store, publish, configs, clock, resident, runs } = services;
  const jobs = new Jobs(store, publish, clock);
  const scheduler = new Scheduler(services, jobs);
  services.onClose(() => scheduler.close());

  let due = false;
  services.subscribe((event) => {
    if (event.type !== "queue.changed" || !resident || due) return;
    due = true;
    // Not from inside the transaction that made the change.
    queueMicrotask(() => {
      due = false;
      if (!services.closing.aborted) scheduler.stopCancelled();
      scheduler.tick();
    });
  });

  const changed = (projectId: string): void => publish({ type: "queue.changed", projectId });

  function findJob(jobId: string): JobRow {
    const job = store.jobs.find(jobId);
    if (!job) throw new BarnError("usage", `The queue has no goal ${jobId}.`);
    return job;
  }

  function findRoutine(routineId: string): RoutineRow {
    const routine = store.routines.find(routineId);
    if (!routine) throw new BarnError("usage", "That routine no longer exists.");
    return routine;
  }

  function routineView({ failures: _, ...row }: RoutineRow): Routine {
    const history = store.jobs.select(`WHERE routineId = ? ORDER BY rowid DESC LIMIT ${HISTORY}`, row.id);
    return { ...row, when: describe(row.schedule), runs: history.map((job) => jobs.view(job)) };
  }

  /** A routine's run that is due, and waits for another job or for an engine. */
  const waitingRun = (routineId: string): JobRow | undefined =>
    jobs.open().find((job) => job.routineId === routineId && job.status === "pending");

  function cancel({ id, status }: JobRow): void {
    if (status === "pending") jobs.end(id, "cancelled", null, true);
    else if (status === "running") jobs.update(id, { reason: STOPPED_BY_USER });
    else throw new BarnError("usage", `That goal has already ended (${status}).`);
  }

  return {
    "queue.get"({ projectId }) {
      scheduler.settleOrphans();
      const order = "ORDER BY status != 'running', endedAt IS NOT NULL, endedAt DESC, position";
      const ended = `SELECT id FROM job WHERE routineId IS NULL AND projectId = @projectId AND endedAt IS NOT NULL ORDER BY endedAt DESC LIMIT ${HISTORY}`;
      const rows = store.jobs.select(
        `WHERE routineId IS NULL AND projectId = @projectId AND (endedAt IS NULL OR id IN (${ended})) ${order}`,
        { projectId },
      );
      const paused = store.db.get("SELECT 1 FROM paused_queue WHERE projectId = ?", projectId) !== undefined;
      return { paused, served: store.relay.hasResident, jobs: rows.map((row) => jobs.view(row)) };
    },
    async "queue.add"({ projectId, text, mode, budget = null }) {
      const { settings } = await configs.load(projectPath(services, projectId));
      return jobs.view(jobs.add({ projectId, text, mode: mode ?? settings.mode, budget }));
    },
    "queue.move": ({ jobId, to }) =>
      store.db.transaction(() => {
        const job = findJob(jobId);
        if (job.status !== "pending") throw new BarnError("usage", "Only a goal that is waiting can be moved.");
        const others = jobs
          .open()
          .filter(
            (other) =>
              other.projectId === job.projectId && other.status === "pending" && !other.routineId && other.id !== jobId,
          );
        others.toSpliced(to, 0, job).forEach(({ id }, position) => store.jobs.update(id, { position }));
        changed(job.projectId);
      }),
    "queue.cancel": ({ jobId }) => store.db.transaction(() => cancel(findJob(jobId))),
    "queue.retry"({ jobId }) {
      const { projectId, text, mode, budget, endedAt, routineId } = findJob(jobId);
      if (endedAt === null || routineId)
        throw new BarnError("usage", "Only a queued goal that has ended can be tried again.");
      return jobs.view(jobs.add({ projectId, text, mode, budget }));
    },
    "queue.pause"({ projectId, paused }) {
      projectPath(services, projectId);
      store.db.run(
        paused ? "INSERT OR IGNORE INTO paused_queue VALUES (?)" : "DELETE FROM paused_queue WHERE projectId = ?",
        projectId,
      );
      changed(projectId);
    },
    "queue.wake"() {
      if (resident) scheduler.tick();
      const running = store.runs
        .select("WHERE status = 'running'")
        .filter(({ owner }) => store.owners.isSelf(owner)).length;
      const waiting = store.jobs.select(
        "WHERE endedAt IS NULL AND status = 'pending' AND projectId NOT IN (SELECT projectId FROM paused_queue)",
      ).length;
      return { running, waiting, scheduled: store.routines.select("WHERE nextAt IS NOT NULL").length };
    },

    "routine.list"({ projectId }) {
      scheduler.settleOrphans();
      return store.routines.select("WHERE projectId = ? ORDER BY name", projectId).map(routineView);
    },
    "routine.preview"({ schedule: typed }) {
      const schedule = parseSchedule(typed, clock.now());
      const next: number[] = [];
      for (
        let time = nextAfter(schedule, clock.now());
        time !== null && next.length < PREVIEWED;
        time = nextAfter(schedule, time)
      )
        next.push(time);
      return { when: describe(schedule), next };
    },
    async "routine.save"({ projectId, routineId, schedule: typed, agent, model = null, mode, budget, ...given }) {
      const schedule = parseSchedule(typed, clock.now());
      const setup = await configs.load(projectPath(services, projectId));
      // A mistake should show now, and not at the first run in the night.
      intentOf(given.prompt, setup);
      if (model) await services.providers.resolve(setup.settings, model);
      const choices = { agent: agent ? findAgent(setup, agent).name : null, model, mode: mode ?? setup.settings.mode };
      const fields = { ...given, ...choices, schedule, budget: budget ?? setup.settings.goal.budget };
      return store.db.transaction(() => {
        const [twin] = store.routines.select(
          "WHERE projectId = ? AND name = ? AND id IS NOT ?",
          projectId,
          given.name,
          routineId ?? null,
        );
        if (twin) throw new BarnError("usage", `This project already has a routine called "${twin.name}".`);
        const old = routineId === undefined ? undefined : findRoutine(routineId);
        const keepsTime = old && (old.nextAt === null || JSON.stringify(old.schedule) === JSON.stringify(schedule));
        const nextAt = keepsTime ? old.nextAt : nextAfter(schedule, clock.now());
        const saved = old
          ? store.routines.update(old.id, { ...fields, nextAt, failures: 0 })
          : store.routines.insert({ id: newId(), projectId, ...fields, nextAt, pausedReason: null, failures: 0 });
        const waiting = waitingRun(saved.id);
        if (waiting) store.jobs.update(waiting.id, { text: saved.prompt, mode: saved.mode, budget: saved.budget });
        changed(projectId);
        return routineView(saved);
      });
    },
    "routine.pause": ({ routineId, paused }) =>
      store.db.transaction(() => {
        const { schedule, projectId, nextAt } = findRoutine(routineId);
        store.routines.update(routineId, {
          nextAt: paused ? null : (nextAt ?? nextAfter(schedule, clock.now())),
          pausedReason: null,
          failures: 0,
        });
        const waiting = paused && waitingRun(routineId);
        if (waiting) cancel(waiting);
        changed(projectId);
      }),
    async "routine.run"({ routineId }) {
      scheduler.settleOrphans();
      const { job, starting } = store.db.transaction(() => {
        const open = jobs.open().find((other) => other.routineId === routineId);
        if (open?.status === "running") throw new BarnError("failed", "That routine is running already.");
        const added = open ?? jobs.addOccurrence(findRoutine(routineId), clock.now(), 0);
        // Claimed in the same transaction, or a running app would take it from under this command.
        return { job: added, starting: !resident && scheduler.startNow(added) };
      });
      await starting;
      return jobs.view(findJob(job.id));
    },
    async "routine.delete"({ routineId }) {
      const { projectId } = findRoutine(routineId);
      const running = jobs.open().find((job) => job.routineId === routineId && job.status === "running");
      if (running?.sessionId) await runs.stop(running.sessionId);
      store.routines.delete(routineId);
      changed(projectId);
    },

    "digest.get": () =>
      store.jobs
        .select(`WHERE NOT seen AND endedAt IS NOT NULL ORDER BY endedAt DESC LIMIT ${4 * HISTORY}`)
        .map((row) => jobs.view(row)),
    "digest.dismiss"() {
      const sql = "UPDATE job SET seen = 1 WHERE NOT seen AND endedAt IS NOT NULL RETURNING projectId";
      new Set(store.db.all<{ projectId: string }>(sql).map(({ projectId }) => projectId)).forEach(changed);
    },
  };
}
