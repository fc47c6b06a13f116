// A run is one prompt or goal, with every subagent that it starts.

export type Outcome = "done" | "verified" | "unverified" | "failed" | "stopped";

export interface Run {
  id: string;
  sessionId: string;
  projectId: string;
  kind: "chat" | "goal";
  prompt: string;
  /** `interrupted`: its process ended first, and it can be resumed. */
  status: "running" | "interrupted" | Outcome;
  startedAt: number;
  endedAt: number | null;
  /** Dollars, subagents included. Null while no request has had a known price. */
  cost: number | null;
  tokens: number;
  refusals: number;
  /** Why it failed or was stopped. */
  reason: string | null;
}

/** `skipped`: a task that it waited for failed. `conflict`: its work could not be merged, and is kept. */
export type TaskOutcome = "done" | "failed" | "stopped" | "skipped" | "conflict";

export interface TaskReport {
  sessionId: string;
  agent: string;
  description: string;
  status: TaskOutcome;
  reason: string | null;
  files: string[];
  durationMs: number;
  cost: number | null;
  /** The folder that holds work which was not merged. */
  keptAt: string | null;
}

export interface CheckReport {
  command: string;
  source: "user" | "model";
  /** Null when it was not run. */
  passedBefore: boolean | null;
  passed: boolean | null;
  /** The end of its latest output. */
  output: string;
}

/** The engine's own account of a run, from its records. */
export interface RunReport {
  run: Run;
  /** The lead agent's last words. */
  text: string;
  tasks: TaskReport[];
  checks: CheckReport[];
  /** Things to look at: a check that already passed, an existing test that was changed. */
  remarks: string[];
}

export interface Hunk {
  oldStart: number;
  newStart: number;
  /** As in a unified diff: each starts with a space, `+` or `-` and keeps its `\r`, and a `\` line marks a missing last newline. */
  lines: string[];
}

/** What one agent did to one file in one run. */
export interface FileChange {
  path: string;
  kind: "added" | "modified" | "deleted";
  binary: boolean;
  additions: number;
  deletions: number;
  /** Nothing of it is left, after reverts. */
  reverted: boolean;
  /** A command changed it although the config protects it. */
  protected: boolean;
}

export interface Review {
  run: Run;
  agents: { sessionId: string; agent: string; description: string; files: FileChange[] }[];
  checks: CheckReport[];
  /** Changes that undo cannot reach, in words. */
  notCovered: string[];
  /** Whether the latest revert can be taken back. */
  canRedo: boolean;
  canCommit: boolean;
}

export interface RevertResult {
  reverted: string[];
  /** Files left as they are, because later edits overlap. */
  conflicts: { path: string; reason: string }[];
}
