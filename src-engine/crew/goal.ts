// A goal ends on what its checks show, whatever the orchestrator says.
import { stopped } from "../agent/loop.ts";
import { plural } from "../protocol/format.ts";
import type { Outcome } from "../protocol/runs.ts";
import type { CheckRow } from "../store/rows.ts";
import type { ActiveRun } from "./active-run.ts";
import { checksOf, describeFailure, runChecks } from "./checks.ts";
import type { Lead } from "./lead.ts";

export interface RunEnd {
  status: Outcome;
  reason?: string;
  text?: string;
}

function judge(run: ActiveRun, checks: CheckRow[]): RunEnd {
  const { store } = run.services;
  const failing = checks.filter(({ passed }) => !passed);
  if (failing.length > 0)
    return { status: "failed", reason: `Still failing: ${failing.map(({ command }) => command).join("; ")}` };

  const { refusals } = run.row;
  // A worker that failed and was continued counts by its last task.
  const lastTasks = new Map(
    store.tasks.select("WHERE runId = ? ORDER BY rowid", run.id).map((task) => [task.sessionId, task]),
  );
  const failed = [...lastTasks.values()].filter(({ status }) => status !== "done").length;
  if (failed + refusals > 0 && store.changes.count(run.id) === 0) {
    const causes = [
      failed > 0 && `${plural(failed, "task")} did not finish`,
      refusals > 0 && `${plural(refusals, "call")} met a refusal`,
    ];
    return { status: "failed", reason: `Nothing was changed: ${causes.filter(Boolean).join(", and ")}.` };
  }
  if (checks.some(({ source, passedBefore }) => source === "user" || passedBefore === false))
    return { status: "verified" };
  return {
    status: "unverified",
    reason: checks.length > 0 ? "Every check already passed before the work." : "No check was pinned.",
  };
}

export async function pursueGoal(run: ActiveRun, lead: Lead): Promise<RunEnd> {
  const { store, journal, workspaces } = run.services;
  const changesSoFar = async (): Promise<number> => {
    await workspaces.settled(run.directory);
    return store.changes.count(run.id);
  };
  // The user's checks run while the orchestrator looks around; any change waits for them.
  const untried = checksOf(run).filter(({ source, passedBefore }) => source === "user" && passedBefore === null);
  const baseline = runChecks(run, lead.seat, (await changesSoFar()) === 0 ? untried : [], "passedBefore");
  run.baseline = baseline.catch(() => {});
  let changesAtFailure = -1;

  for (;;) {
    const end = await lead.turn();
    if (end.status === "failed") run.stop(end.reason);
    await baseline;
    if (end.status !== "done") return end;

    const changedNothing = (await changesSoFar()) === changesAtFailure;
    const checks = await runChecks(run, lead.seat, checksOf(run), "passed");
    if (run.signal.aborted) return stopped(run.signal);
    changesAtFailure = await changesSoFar();

    const failing = checks.filter(({ passed }) => !passed);
    const { rounds } = run.row;
    const { rounds: most } = run.setup.settings.goal;
    if (failing.length > 0 && rounds < most && !changedNothing) {
      const brief = `[Barnraiser] The goal is not met: these checks fail on the merged files. Find the cause and have it fixed, without weakening a check or a test.`;
      store.db.transaction(() => {
        journal.updateRun(run.id, { rounds: rounds + 1 });
        const text = `${plural(failing.length, "check")} failed. Repair round ${rounds + 1} of ${most}.`;
        lead.seat.note("warning", text, [brief, ...failing.map(describeFailure)].join("\n\n"));
      });
    } else if (lead.seat.pending.length === 0) {
      return { ...judge(run, checks), text: end.text };
    }
  }
}
