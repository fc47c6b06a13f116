// Rows that hold more than the protocol shows.
import type { Job, Routine } from "../protocol/queue.ts";
import type { CheckReport, Run, TaskOutcome } from "../protocol/runs.ts";

export interface RunRow extends Run {
  /** The process that runs it; see owners.ts. */
  owner: string;
  directory: string;
  agent: string;
  /** The model that a command names for itself. */
  model: string | null;
  budget: number | null;
  unpricedTokens: number;
  /** Repair rounds begun. */
  rounds: number;
}

export function publicRun(row: RunRow): Run {
  const { id, sessionId, projectId, kind, prompt, status, startedAt, endedAt, cost, tokens, refusals, reason } = row;
  return { id, sessionId, projectId, kind, prompt, status, startedAt, endedAt, cost, tokens, refusals, reason };
}

/** One state of a file: its git mode and object id with a space between, or null for no file. */
export type Version = string | null;

/** `path` is relative to the working folder, with forward slashes. */
export interface Edit {
  path: string;
  before: Version;
  after: Version;
}

export interface TaskRow {
  /** The tool part that cast it. */
  id: string;
  runId: string;
  sessionId: string;
  /** What `after` and `task_id` call it. */
  name: string;
  agent: string;
  description: string;
  status: "queued" | "working" | "merging" | TaskOutcome;
  reason: string | null;
  /** The worker's last words. */
  text: string;
  /** Times that a failed check or a conflict went back to the worker. */
  rounds: number;
  /** While merging: the edits to make in the parent, so that a crash can finish them. */
  merge: Edit[] | null;
  files: string[];
  startedAt: number | null;
  endedAt: number | null;
  cost: number | null;
  keptAt: string | null;
}

export interface CheckRow extends CheckReport {
  id: string;
  runId: string;
}

export interface PreambleRow {
  /** The session's. */
  id: string;
  /** A digest of the agent, model and tools that `text` was made for. */
  key: string;
  text: string;
  toolTokens: number;
  /** The index of the first message that was sent with it. */
  since: number;
  /** A digest of each changeable fact, as the model last heard it. */
  facts: Record<string, string>;
}

/** What a fork was given besides its snapshot; see workspace/extras.ts. */
export interface Extras {
  /** Copied files, with size and time on each side at that moment. `base` is kept for a lone file such as .env. */
  copies: Record<string, { fork: string; origin: string; base?: Version }>;
  /** Folders whose contents are links to the user's. */
  mirrors: string[];
}

export interface ForkRow {
  id: string;
  /** The folder that it is a fork of. */
  directory: string;
  sessionId: string | null;
  /** The tree that it started from. */
  base: string | null;
  extras: Extras | null;
  usedAt: number;
}

export type RoutineRow = Omit<Routine, "when" | "runs"> & {
  /** Runs that have failed in a row. */
  failures: number;
};

export type JobRow = Omit<Job, "routine" | "runId" | "cost" | "refusals"> & {
  routineId: string | null;
  position: number;
  owner: string | null;
  /** Whether the digest has shown it. */
  seen: boolean;
};
