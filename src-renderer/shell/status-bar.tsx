import { GitBranch, SquareTerminal } from "lucide-react";
import { formatCost, formatTokens, plural } from "../../src-engine/protocol/format.ts";
import { useJobs } from "../jobs/use-jobs.ts";
import { togglePanel } from "../state/layout.ts";
import { useQuery } from "../state/query.ts";
import { useDirectory, useSession } from "../state/workspace.ts";
import { Button } from "../ui/button.tsx";
import { Popover } from "../ui/popover.tsx";
import { Meter } from "../ui/status.tsx";
import { ContextDetails } from "./context-details.tsx";
import { ScreenButtons } from "./screen-buttons.tsx";

function Branch() {
  const directory = useDirectory();
  const { data: branch } = useQuery(
    "file.branch",
    directory ? { directory } : null,
    (event) => event.type === "file.changed",
  );
  return (
    branch && (
      <span className="status-item row" title="Git branch">
        <GitBranch />
        <span className="truncate">{branch}</span>
      </span>
    )
  );
}

function RunningJobs() {
  const count = useJobs().data?.filter(({ status }) => status === "running").length ?? 0;
  return (
    count > 0 && (
      <Button small variant="ghost" icon={SquareTerminal} onClick={() => togglePanel("jobs")}>
        {plural(count, "job")}
      </Button>
    )
  );
}

function Spending() {
  const session = useSession();
  if (!session?.contextWindow) return null;
  const { id, contextTokens, contextWindow, cost } = session;
  const percent = Math.round((100 * contextTokens) / contextWindow);
  const meter = (
    <>
      <span aria-hidden>
        <Meter label="Context" value={contextTokens} max={contextWindow} tone={percent >= 70 ? "amber" : "neutral"} />
      </span>
      Context {formatTokens(contextTokens)} / {percent}%
    </>
  );
  return (
    <>
      <Popover button={{ small: true, children: meter }}>
        {(close) => <ContextDetails sessionId={id} close={close} />}
      </Popover>
      <span className="status-item" title="What this chat has cost, with its subagents">
        {formatCost(cost)}
      </span>
    </>
  );
}

export function StatusBar() {
  return (
    <footer className="status-bar">
      <ScreenButtons place="status" />
      <Branch />
      <RunningJobs />
      <span className="grow" />
      <Spending />
      <ScreenButtons place="status-end" />
    </footer>
  );
}
