// Runs whose process ended before they did.
import { isOpen, resumes, settled } from "../agent/calls.ts";
import type { RunRow } from "../store/rows.ts";
import type { CrewServices } from "./active-run.ts";
import { endTask, finishMerge } from "./worker.ts";

/** Leaves a run's transcripts at rest. With `resumable`, calls that can be taken up again stay open. */
export function settleSessions({ store, journal }: CrewServices, run: RunRow, resumable: boolean): void {
  const workers = store.tasks.select("WHERE runId = ? AND endedAt IS NULL", run.id).map(({ sessionId }) => sessionId);
  for (const sessionId of [run.sessionId, ...workers]) {
    // Only a reply and the few notices after it can be unfinished.
    for (const message of store.messages.range(sessionId, store.messages.total(sessionId) - 10)) {
      if (message.status === "streaming") journal.save({ ...message, status: "stopped" });
      message.parts.forEach((part, position) => {
        if (part.type !== "tool" || !isOpen(part)) return;
        if (!resumable || (part.status === "running" && !resumes(part)))
          journal.savePart(message, position, settled(part));
      });
    }
    journal.updateSession(sessionId, { activity: "idle" });
  }
}

export function markInterrupted(services: CrewServices, run: RunRow): void {
  const { store, journal } = services;
  settleSessions(services, run, true);
  journal.beat(run.id, { type: "ended", outcome: "interrupted" }, store.beats(run.id).at(-1)?.at);
  journal.updateRun(run.id, { status: "interrupted" });
}

/** Touches only runs whose owner is dead. */
export function recover(services: CrewServices): void {
  const { store } = services;
  const orphans = (): RunRow[] =>
    store.runs.select("WHERE status = 'running'").filter(({ owner }) => !store.owners.isAlive(owner));
  if (orphans().length === 0) return;
  store.db.transaction(() => orphans().forEach((run) => markInterrupted(services, run)));
  store.owners.sweep();
}

/** Closes a run that will not go on. A merge that was cut off is finished, and unmerged work is kept. */
export async function closeTasks(services: CrewServices, run: RunRow): Promise<void> {
  settleSessions(services, run, false);
  for (const task of services.store.tasks.select("WHERE runId = ? AND endedAt IS NULL", run.id)) {
    const workspace = await services.workspaces.forWorker(run.directory, { runId: run.id, sessionId: task.sessionId });
    const ending =
      task.status === "merging"
        ? await finishMerge(task, workspace)
        : { status: "stopped" as const, reason: "Its run ended first." };
    await endTask({ services, id: run.id }, task, workspace, ending);
  }
}
