// The pieces that show a queued goal or a routine's run, wherever it appears.
import { FileDiff, MessageSquare } from "lucide-react";
import type { ReactNode } from "react";
import { modeLabels, modes, type Mode } from "../../src-engine/protocol/chat.ts";
import { formatClock, formatCost, plural } from "../../src-engine/protocol/format.ts";
import type { Job } from "../../src-engine/protocol/queue.ts";
import { OutcomeBadge } from "../review/outcome.tsx";
import { useChat } from "../state/chat.ts";
import { openPanel } from "../state/layout.ts";
import { openSession } from "../state/workspace.ts";
import { IconButton } from "../ui/button.tsx";
import { Badge } from "../ui/status.tsx";
import { formatMoment } from "../ui/time.ts";
import "./queue.css";

export function JobBadge({ status }: Pick<Job, "status">) {
  if (status === "pending") return <Badge>Waiting</Badge>;
  return status === "cancelled" ? <Badge>Cancelled</Badge> : <OutcomeBadge outcome={status} />;
}

export function JobLinks({ job: { sessionId, runId } }: { job: Job }) {
  if (!sessionId || !runId) return null;
  const review = async (): Promise<void> => {
    await openSession(sessionId);
    useChat.setState({ reviewRunId: runId });
    openPanel("review");
  };
  return (
    <>
      <IconButton small icon={MessageSquare} label="Open its chat" onClick={() => void openSession(sessionId)} />
      <IconButton small icon={FileDiff} label="Review its changes" onClick={() => void review()} />
    </>
  );
}

/** `place` names its project, in a list that spans several. */
export function JobRow({ job, place, children }: { job: Job; place?: string; children?: ReactNode }) {
  const { status, startedAt, endedAt, cost, budget, refusals, missed, reason } = job;
  const facts = [
    place,
    modeLabels[job.mode],
    endedAt === null ? budget !== null && `up to ${formatCost(budget)}` : formatMoment(endedAt),
    startedAt !== null && endedAt !== null && `took ${formatClock(endedAt - startedAt)}`,
    cost !== null && formatCost(cost),
    missed > 0 && `${missed} missed`,
  ];
  return (
    <li className="job-row">
      <span className="job-status">
        <JobBadge status={status} />
      </span>
      <div className="grow">
        <p className="job-text">{job.routine ?? job.text}</p>
        <p className="small faint">
          {facts.filter(Boolean).join(" · ")}
          {refusals > 0 && <span className="amber"> · {plural(refusals, "refusal")}</span>}
        </p>
        {reason && <p className="small muted job-text">{reason}</p>}
      </div>
      <div className="job-actions">
        {children}
        <JobLinks job={job} />
      </div>
    </li>
  );
}

export function ModeOptions() {
  return modes.map((mode: Mode) => (
    <option key={mode} value={mode}>
      {modeLabels[mode]}
    </option>
  ));
}
