import * as z from "zod";
import type { Mode } from "../chat.ts";
import { method } from "../method.ts";

/** A command that an agent left running in the background. It ends with the process that started it. */
export interface Job {
  id: string;
  projectId: string;
  sessionId: string;
  rootId: string;
  command: string;
  status: "running" | "exited" | "stopped";
  exitCode: number | null;
  startedAt: number;
}

export interface AuditEntry {
  id: number;
  at: number;
  projectId: string;
  sessionId: string;
  agent: string;
  mode: Mode;
  tool: string;
  /** The command, path or pattern. */
  subject: string;
  /** `allowed` by the mode or a rule; `approved` or `rejected` by the user; `invalid` calls never got that far. */
  decision: "allowed" | "approved" | "denied" | "rejected" | "unanswered" | "invalid";
  reason: string;
  status: "done" | "error" | "refused";
}

const jobId = z.string();

export const toolMethods = {
  /** Oldest first. A session's include those of its subagents. */
  "job.list": method(() => z.object({ projectId: z.string().optional(), sessionId: z.string().optional() })).returns<
    Job[]
  >(),
  /** The start and the end of its output so far. */
  "job.output": method(() => z.object({ jobId })).returns<string>(),
  "job.stop": method(() => z.object({ jobId })).returns<void>(),
  /** Newest first. For the next page, pass the last entry's id as `before`. */
  "audit.list": method(() =>
    z.object({
      projectId: z.string().optional(),
      sessionId: z.string().optional(),
      before: z.int().optional(),
      count: z.int().min(1).max(1000).default(100),
    }),
  ).returns<AuditEntry[]>(),
};

export type ToolEvent =
  | { type: "job.updated"; job: Job }
  /** The end of a job's output, whole, at most ten times a second. */
  | { type: "job.output"; jobId: string; tail: string };
