// A run from its first step to its recorded end.
import { INTERRUPTED } from "../agent/seat.ts";
import { notice } from "../agent/journal.ts";
import { messageOf } from "../protocol/errors.ts";
import type { RunReport } from "../protocol/runs.ts";
import type { RunRow } from "../store/rows.ts";
import { newId } from "../support/ids.ts";
import type { ActiveRun, CrewServices } from "./active-run.ts";
import { pursueGoal, type RunEnd } from "./goal.ts";
import type { Lead } from "./lead.ts";
import type { Intent } from "./prompt.ts";
import { closeTasks, markInterrupted } from "./recovery.ts";
import { reportOf } from "./report.ts";

async function perform(run: ActiveRun, lead: Lead, intent: Intent): Promise<RunEnd> {
  // A goal is sure to need a snapshot. A project's first takes seconds, so it is begun early for a person who is waiting.
  if (lead.seat.mayChange && (intent.kind === "goal" || (intent.kind === "chat" && run.attended))) {
    const folder = run.services.workspaces.folder(run.directory);
    if (intent.kind === "goal" || folder.snapshots.isFirst) folder.lookAhead();
  }
  if (intent.kind === "goal") return pursueGoal(run, lead);
  if (intent.kind === "chat") return lead.turn();
  const end = await (intent.kind === "shell" ? lead.shell(intent.command) : lead.compact());
  return end.status === "done" && lead.seat.pending.length > 0 ? lead.turn() : end;
}

export function endRun({ store, journal }: CrewServices, run: RunRow, { status, reason, text }: RunEnd): RunReport {
  const { id: runId, sessionId, agent } = run;
  return store.db.transaction(() => {
    store.runs.update(runId, { status, reason: reason ?? null, endedAt: Date.now() });
    const report = reportOf(store, runId, text);
    if (run.kind === "goal" || report.tasks.some(({ keptAt }) => keptAt)) {
      journal.append({ sessionId, runId, agent, role: "engine", parts: [{ type: "report", id: newId(), report }] });
    } else if (reason) {
      journal.append({
        sessionId,
        runId,
        agent,
        role: "engine",
        parts: [notice(status === "failed" ? "error" : "info", reason)],
      });
    }
    journal.beat(runId, {
      type: "left",
      id: sessionId,
      outcome: status === "failed" || status === "stopped" ? status : "done",
      label: status,
    });
    journal.beat(runId, { type: "ended", outcome: status });
    journal.updateSession(sessionId, { activity: "idle", updatedAt: Date.now() });
    journal.updateRun(runId, {});
    return report;
  });
}

/** `release` is called just before the end is published, so that whoever hears of it can start the next run. */
export async function conduct(run: ActiveRun, lead: Lead, intent: Intent, release: () => void): Promise<RunReport> {
  const { services } = run;
  const end = await perform(run, lead, intent).catch((error: unknown): RunEnd => {
    const status = run.signal.aborted ? "stopped" : "failed";
    run.stop(messageOf(error));
    return { status, reason: messageOf(error) };
  });
  const interrupted = end.status === "stopped" && run.signal.reason === INTERRUPTED;
  try {
    await run.baseline;
    await services.workspaces.settled(run.directory);
    if (!interrupted) await closeTasks(services, run.row);
    lead.seat.takePending();
  } finally {
    services.workspaces.rest(run.directory);
    services.toolbox.shell.rest(run.rootId);
    release();
  }
  if (!interrupted) return endRun(services, run.row, end);
  markInterrupted(services, run.row);
  return reportOf(services.store, run.id);
}
