// What `barn queue` and `barn routine` share.
import { formatCost, plural } from "../src-engine/protocol/format.ts";
import type { Job, QueueView } from "../src-engine/protocol/queue.ts";
import { progress } from "./output.ts";

export function isoTime(time: number | null): string | null {
  return time === null ? null : new Date(time).toISOString();
}

export function localTime(time: number): string {
  return new Date(time).toLocaleString("sv");
}

export function jobJson({
  id,
  text,
  mode,
  budget,
  status,
  reason,
  sessionId,
  dueAt,
  startedAt,
  endedAt,
  missed,
  cost,
  refusals,
}: Job): object {
  const times = { due: isoTime(dueAt), started: isoTime(startedAt), finished: isoTime(endedAt) };
  return { id, text, mode, budget, status, reason, session: sessionId, ...times, missed, cost, refusals };
}

export function jobSummary({ status, cost, refusals, missed }: Job): string {
  return [
    status,
    cost !== null && formatCost(cost),
    refusals > 0 && plural(refusals, "refusal"),
    missed > 0 && `${missed} missed`,
  ]
    .filter(Boolean)
    .join(", ");
}

export function warnIfIdle({ served }: QueueView): void {
  if (!served) progress("Nothing is running to start it. Open the Barnraiser app, or run: barn serve", "yellow");
}
