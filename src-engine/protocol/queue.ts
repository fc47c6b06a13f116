// Work that runs with nobody watching: queued goals and routines.
import type { Mode } from "./chat.ts";
import type { Outcome } from "./runs.ts";

/** `every` is an interval such as "30m". `timeZone` is an IANA name. */
export type Schedule = { every: string } | { cron: string; timeZone: string };

/** `skipped`: a routine fell due while its last run was still going. */
export type JobStatus = "pending" | "running" | "cancelled" | "skipped" | "interrupted" | Outcome;

/** A queued goal, or one occurrence of a routine. */
export interface Job {
  id: string;
  projectId: string;
  /** The routine's name. */
  routine: string | null;
  text: string;
  mode: Mode;
  budget: number | null;
  status: JobStatus;
  reason: string | null;
  sessionId: string | null;
  runId: string | null;
  dueAt: number;
  startedAt: number | null;
  endedAt: number | null;
  /** Other occurrences that this one stands for. */
  missed: number;
  cost: number | null;
  refusals: number;
}

export interface QueueView {
  paused: boolean;
  /** Whether an app or `barn serve` is running to work through it. */
  served: boolean;
  /** The one that runs, those that wait in their order, then the latest that ended. */
  jobs: Job[];
}

export interface Routine {
  id: string;
  projectId: string;
  name: string;
  prompt: string;
  schedule: Schedule;
  /** The schedule in words. */
  when: string;
  agent: string | null;
  model: string | null;
  mode: Mode;
  budget: number;
  deadlineMinutes: number;
  /** Null while it is paused. */
  nextAt: number | null;
  /** Set when the engine paused it. */
  pausedReason: string | null;
  /** The latest, newest first. */
  runs: Job[];
}

export function wentWell(status: JobStatus): boolean {
  return status === "done" || status === "verified" || status === "unverified";
}
