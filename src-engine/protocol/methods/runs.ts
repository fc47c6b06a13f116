import * as z from "zod";
import type { Beat } from "../crew.ts";
import { method } from "../method.ts";
import type { Run, RunReport } from "../runs.ts";

const runId = z.string();

export const runMethods = {
  /** A project's runs, latest first. */
  "run.list": method(() => z.object({ projectId: z.string(), count: z.int().min(1).default(50) })).returns<Run[]>(),
  "run.beats": method(() => z.object({ runId })).returns<Beat[]>(),
  /** Answers once the run has ended. */
  "run.finished": method(() => z.object({ runId })).returns<RunReport>(),
};
