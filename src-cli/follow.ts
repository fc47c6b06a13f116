// Follows one run to its end, for `barn run`, `goal`, `resume` and `demo`.
import type { Engine } from "../src-engine/engine.ts";
import { reportLines } from "../src-engine/protocol/report-text.ts";
import type { Run, RunReport } from "../src-engine/protocol/runs.ts";
import { hasTerminal, type RunFlags } from "./host.ts";
import { Narrator } from "./narrator.ts";
import { outcomeStyle, print, printJson, progress } from "./output.ts";

function printResult({ run, text, checks, tasks, remarks }: RunReport): void {
  const { sessionId: session, cost, refusals, reason } = run;
  const status = run.status === "interrupted" ? "stopped" : run.status;
  printJson({ type: "result", session, run: run.id, status, text, cost, refusals, reason, checks, tasks, remarks });
}

function printEnd(report: RunReport, streamed: boolean): void {
  const { run, text, tasks } = report;
  if (text && !streamed) print(text);
  if (run.status === "interrupted")
    return progress(`Interrupted. Continue with: barn resume ${run.sessionId}`, "yellow");
  if (run.kind === "chat" && run.status !== "failed" && run.refusals === 0 && tasks.length === 0) return;
  const [headline = "", ...details] = reportLines(report);
  progress(`\n${headline}`, ["bold", outcomeStyle(run.status)]);
  for (const line of details) progress(line);
}

export async function follow(engine: Engine, flags: RunFlags, start: () => Promise<Run>): Promise<RunReport> {
  const narrator = new Narrator(flags.verbose ?? false);
  engine.subscribe(flags.json ? printJson : (event) => narrator.hear(event));
  if (hasTerminal(flags)) (await import("./ask.ts")).answerOnTerminal(engine, (busy) => narrator.hold(busy));

  const started = start();
  // Ctrl+C is the user's decision to stop. Any other signal leaves the run ready to resume.
  const stop = (): void =>
    void started.then(({ sessionId }) => engine.call("session.stop", { sessionId })).catch(() => {});
  const interrupt = (): void => void started.then(engine.close, () => {});
  process.on("SIGINT", stop).on("SIGTERM", interrupt).on("SIGHUP", interrupt);

  const { id: runId, sessionId } = await started;
  const [report, { session }] = await Promise.all([
    engine.call("run.finished", { runId }),
    engine.call("session.get", { sessionId }),
  ]);
  const unasked = session.mode === "ask" && !hasTerminal(flags);
  narrator.endLine();
  if (flags.json) {
    // A title may still arrive, and the result must be the last line.
    await engine.close();
    printResult(report);
  } else printEnd(report, narrator.streamed);
  if (report.run.refusals > 0 && unasked) {
    progress(
      "Ask mode refuses what nobody is there to approve. Use a terminal, an allow rule, or --mode auto.",
      "yellow",
    );
  }
  if (!["done", "verified", "unverified"].includes(report.run.status)) process.exitCode = 1;
  return report;
}
