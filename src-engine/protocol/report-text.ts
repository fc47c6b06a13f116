import { formatClock, formatCost, plural } from "./format.ts";
import type { CheckReport, RunReport, TaskReport } from "./runs.ts";

function checkLine({ command, passed, passedBefore }: CheckReport): string {
  const before = passedBefore === null ? "" : passedBefore ? " (passed before)" : " (failed before)";
  return passed === null ? `- ${command}: not run at the end` : `${passed ? "✓" : "✗"} ${command}${before}`;
}

function taskLines({ agent, description, status, reason, files, durationMs, cost, keptAt }: TaskReport): string[] {
  const facts = [
    status,
    plural(files.length, "file"),
    formatClock(durationMs),
    ...(cost === null ? [] : [formatCost(cost)]),
  ];
  return [
    `${status === "done" ? "✓" : "✗"} ${agent}: ${description} (${facts.join(", ")})`,
    ...(status !== "done" && reason ? [`  ${reason.split("\n")[0]}`] : []),
    ...(keptAt ? [`  Its work is kept in ${keptAt}`] : []),
  ];
}

/** The report in plain text, for terminals and exports. */
export function reportLines({ run, tasks, checks, remarks }: RunReport): string[] {
  const facts = [
    `${run.kind === "goal" ? "Goal" : "Run"} ${run.status}`,
    formatClock((run.endedAt ?? run.startedAt) - run.startedAt),
    formatCost(run.cost),
    ...(run.refusals > 0 ? [plural(run.refusals, "refusal")] : []),
  ];
  const details = [...tasks.flatMap(taskLines), ...checks.map(checkLine), ...remarks.map((remark) => `! ${remark}`)];
  return [facts.join(" · "), ...(run.reason ? [run.reason] : []), ...details.map((line) => `  ${line}`)];
}
