// The engine's own account of a run, made from its records and not from what any model said.
import { wordsOf } from "../agent/loop.ts";
import type { CheckReport, RunReport, TaskReport } from "../protocol/runs.ts";
import { publicRun, type TaskRow } from "../store/rows.ts";
import type { Store } from "../store/store.ts";

const TEST_FILE =
  /(^|\/)(tests?|specs?|__tests__|__snapshots__)\/|(^|\/)(test[_.-][^/]*|conftest\.py)$|[._-](test|spec)s?\.\w+$|[a-z]Tests?\.\w+$/;

export function checkReports(store: Store, runId: string): CheckReport[] {
  return store.checks.select("WHERE runId = ? ORDER BY rowid", runId).map(({ id: _, runId: __, ...check }) => check);
}

function taskReport({
  sessionId,
  agent,
  description,
  status,
  reason,
  files,
  startedAt,
  endedAt,
  cost,
  keptAt,
}: TaskRow): TaskReport {
  const isOpen = status === "queued" || status === "working" || status === "merging";
  const durationMs = startedAt === null ? 0 : (endedAt ?? startedAt) - startedAt;
  return {
    sessionId,
    agent,
    description,
    status: isOpen ? "stopped" : status,
    reason,
    files,
    durationMs,
    cost,
    keptAt,
  };
}

function touchedTests(store: Store, runId: string): string[] {
  const changes = store.changes.ofRun(runId).filter(({ path, source }) => source !== "revert" && TEST_FILE.test(path));
  return [...Map.groupBy(changes, ({ path }) => path)].flatMap(([path, own]) => {
    const [before, after] = [own[0]?.before, own.at(-1)?.after];
    return before && before !== after ? [`An existing test was ${after ? "changed" : "deleted"}: ${path}`] : [];
  });
}

export function reportOf(store: Store, runId: string, text?: string): RunReport {
  const run = publicRun(store.runs.get(runId));
  const checks = checkReports(store, runId);
  const last = text === undefined ? store.messages.lastWith(run.sessionId, "assistant", "text") : undefined;
  return {
    run,
    text: text ?? (last?.runId === runId && last.status === "done" ? wordsOf(last) : ""),
    tasks: store.tasks.select("WHERE runId = ? ORDER BY rowid", runId).map(taskReport),
    checks,
    remarks: [
      ...checks
        .filter(({ passedBefore }) => passedBefore)
        .map(({ command }) => `This check already passed before the work: ${command}`),
      ...(run.kind === "goal" ? touchedTests(store, runId) : []),
      ...store.notes(runId, "remark"),
    ],
  };
}
