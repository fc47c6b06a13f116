import { reportOf } from "../crew/report.ts";
import { BarnError } from "../protocol/errors.ts";
import type { runMethods } from "../protocol/methods/runs.ts";
import type { RunReport } from "../protocol/runs.ts";
import { publicRun, type RunRow } from "../store/rows.ts";
import type { Handlers, Services } from "./services.ts";

export function findRun({ store }: Services, runId: string): RunRow {
  const run = store.runs.find(runId);
  if (!run) throw new BarnError("usage", `There is no run ${runId}.`);
  return run;
}

export default function handlers(services: Services): Handlers<typeof runMethods> {
  const { store, runs } = services;

  /** For a run that another process carries out. */
  const endedElsewhere = (runId: string): Promise<RunReport> =>
    new Promise((resolve) => {
      const unsubscribe = services.subscribe((event) => {
        if (event.type !== "run.updated" || event.run.id !== runId || event.run.status === "running") return;
        unsubscribe();
        resolve(reportOf(store, runId));
      });
    });

  return {
    "run.list": ({ projectId, count }) =>
      store.runs.select("WHERE projectId = ? ORDER BY rowid DESC LIMIT ?", projectId, count).map(publicRun),
    "run.beats": ({ runId }) => store.beats(runId),
    "run.finished"({ runId }) {
      const run = findRun(services, runId);
      return runs.report(run) ?? (run.status === "running" ? endedElsewhere(runId) : reportOf(store, runId));
    },
  };
}
