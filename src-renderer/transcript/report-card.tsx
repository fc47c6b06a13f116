import { FileDiff, Users } from "lucide-react";
import { formatClock, formatCost, formatTokens, plural } from "../../src-engine/protocol/format.ts";
import type { Run, RunReport, TaskReport } from "../../src-engine/protocol/runs.ts";
import { Checks, OutcomeBadge } from "../review/outcome.tsx";
import { AgentAvatar } from "../shell/agent-avatar.tsx";
import { useChat } from "../state/chat.ts";
import { openPanel, useLayout } from "../state/layout.ts";
import { openSession } from "../state/workspace.ts";
import { Button } from "../ui/button.tsx";
import { Notice } from "../ui/status.tsx";

const meanings: Partial<Record<Run["status"], string>> = {
  verified: "Every check passes.",
  unverified: "No check proves this work.",
};

function TaskLine({ task }: { task: TaskReport }) {
  const figures = [
    task.files.length > 0 && plural(task.files.length, "file"),
    formatClock(task.durationMs),
    task.cost !== null && formatCost(task.cost),
  ];
  return (
    <li>
      <button type="button" className="list-row" onClick={() => void openSession(task.sessionId)}>
        <AgentAvatar agent={task.agent} />
        <span>{task.agent}</span>
        <span className="grow truncate muted">{task.description}</span>
        <span className="figure report-figures">{figures.filter(Boolean).join(" · ")}</span>
        <OutcomeBadge outcome={task.status} />
      </button>
      {task.reason && <p className="report-reason">{task.reason}</p>}
      {task.keptAt && (
        <p className="report-reason">
          Its work is kept in <code>{task.keptAt}</code>
        </p>
      )}
    </li>
  );
}

export function ReportCard({ report: { run, tasks, checks, remarks } }: { report: RunReport }) {
  function review(): void {
    useChat.setState({ reviewRunId: run.id });
    openPanel("review");
  }
  function showCrew(): void {
    useChat.setState({ stageRunId: run.id });
    useLayout.setState({ stage: "open" });
  }
  const spent = run.cost === null ? `${formatTokens(run.tokens)} tokens` : formatCost(run.cost);
  const figures = [
    run.refusals > 0 && plural(run.refusals, "refusal"),
    formatClock((run.endedAt ?? run.startedAt) - run.startedAt),
    spent,
  ];
  return (
    <section className="card report" aria-label="Report">
      <header className="row">
        <OutcomeBadge outcome={run.status} />
        <span className="grow muted">{run.reason ?? meanings[run.status]}</span>
        <span className="figure">{figures.filter(Boolean).join(" · ")}</span>
      </header>
      {checks.length > 0 && (
        <div className="report-checks">
          <Checks scope={`report:${run.id}`} checks={checks} />
        </div>
      )}
      {tasks.length > 0 && (
        <ul>
          {tasks.map((task, index) => (
            <TaskLine key={index} task={task} />
          ))}
        </ul>
      )}
      {remarks.map((remark) => (
        <Notice key={remark} level="warning">
          {remark}
        </Notice>
      ))}
      <footer className="row wrap">
        <Button small icon={FileDiff} onClick={review}>
          Review changes
        </Button>
        <Button small variant="ghost" icon={Users} onClick={showCrew}>
          Show the crew
        </Button>
      </footer>
    </section>
  );
}
