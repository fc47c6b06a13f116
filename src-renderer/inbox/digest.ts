import { formatCost, plural } from "../../src-engine/protocol/format.ts";
import { wentWell, type Job } from "../../src-engine/protocol/queue.ts";
import { toast } from "../state/toasts.ts";

/** Such as "2 verified, 1 failed · 3 refusals · $0.40". */
export function summarise(jobs: Job[]): string {
  const outcomes = [...Map.groupBy(jobs, ({ status }) => status)].map(([status, own]) => `${own.length} ${status}`);
  const refusals = jobs.reduce((sum, job) => sum + job.refusals, 0);
  const cost = jobs.reduce((sum, job) => sum + (job.cost ?? 0), 0);
  return [outcomes.join(", "), refusals > 0 && plural(refusals, "refusal"), cost > 0 && formatCost(cost)]
    .filter(Boolean)
    .join(" · ");
}

let announced: string | undefined;

/** Greets a user who comes back, once for each new ending. */
export function announceDigest(jobs: Job[]): void {
  if (!jobs[0] || jobs[0].id === announced) return;
  announced = jobs[0].id;
  toast(
    `While you were away: ${summarise(jobs)}. See Needs you.`,
    jobs.every(({ status }) => wentWell(status)) ? "info" : "warning",
  );
}
