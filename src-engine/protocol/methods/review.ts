import * as z from "zod";
import { method } from "../method.ts";
import type { Hunk, RevertResult, Review } from "../runs.ts";

const runId = z.string();

export const reviewMethods = {
  "review.get": method(() => z.object({ runId })).returns<Review>(),
  /** What is left of one agent's change to one file. */
  "review.diff": method(() => z.object({ runId, sessionId: z.string(), path: z.string() })).returns<Hunk[]>(),
  /** Reverts the run, or the part of it that the other fields name. `hunk` is an index into `review.diff`. */
  "review.revert": method(() =>
    z.object({ runId, sessionId: z.string().optional(), path: z.string().optional(), hunk: z.int().min(0).optional() }),
  ).returns<RevertResult>(),
  /** Takes back the latest revert. */
  "review.redo": method(() => z.object({ runId })).returns<RevertResult>(),
  "review.draftCommit": method(() => z.object({ runId })).returns<{ message: string }>(),
  /** Commits the run's files, and no others, to the user's repository. */
  "review.commit": method(() => z.object({ runId, message: z.string().min(1) })).returns<{ commit: string }>(),
};
