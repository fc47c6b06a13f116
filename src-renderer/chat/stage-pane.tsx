import { ChevronDown, ChevronUp, History, Maximize2, Minimize2 } from "lucide-react";
import { hasLeft } from "../../src-engine/protocol/crew.ts";
import type { Member } from "../../src-engine/protocol/crew.ts";
import { formatClock, formatCost } from "../../src-engine/protocol/format.ts";
import { showQuestion } from "../questions/show-question.ts";
import { OutcomeBadge } from "../review/outcome.tsx";
import { useChat } from "../state/chat.ts";
import { useReplay, useTimeline } from "../state/crew.ts";
import type { Replay } from "../state/crew.ts";
import { useLayout } from "../state/layout.ts";
import { openSession, useWorkspace } from "../state/workspace.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { Resizer } from "../ui/resizer.tsx";
import { Boundary } from "../ui/status.tsx";
import { useNow } from "../ui/time.ts";

const CrewStage = onDemand(async () => ({ default: (await import("../stage/crew-stage.tsx")).CrewStage }));

/** A replay takes this from the transcript, and not from the farmyard. */
const TIMELINE_HEIGHT = 140;

const setStage = (stage: "collapsed" | "open" | "full"): void => void useLayout.setState({ stage });

const groups = ["working", "waiting for you", "done", "failed", "not merged", "stopped", "skipped", "queued"];

function groupOf(member: Member): string {
  if (member.state === "asking") return "waiting for you";
  if (member.state === "conflict") return "not merged";
  return hasLeft(member) || member.state === "queued" ? member.state : "working";
}

function Clock({ since }: { since: number }) {
  return formatClock(useNow() - since);
}

function Summary({ replay: { crew, time } }: { replay: Replay }) {
  const { workers, startedAt, outcome, todos, cost } = crew;
  const until = crew.endedAt ?? time;
  const grouped = Object.groupBy(workers, groupOf);
  const counts = groups.map((group) => (grouped[group] ? `${grouped[group].length} ${group} · ` : ""));
  return (
    <>
      {outcome && <OutcomeBadge outcome={outcome} />}
      <span className="grow truncate">
        {counts.join("")}
        {startedAt !== null && (until === null ? <Clock since={startedAt} /> : formatClock(until - startedAt))}
        {cost !== null && ` · ${formatCost(cost)}`}
        {!outcome && todos.current && ` · ${todos.current}`}
      </span>
    </>
  );
}

function showSession(sessionId: string): void {
  if (useLayout.getState().stage === "full") setStage("open");
  void openSession(sessionId);
}

function Pane({ runId }: { runId: string }) {
  const stage = useLayout((layout) => layout.stage);
  const height = useLayout((layout) => layout.stageHeight);
  const selectedId = useWorkspace((state) => state.sessionId);
  const full = stage === "full";
  const collapsed = stage === "collapsed";
  const replay = useReplay(runId);
  if (collapsed && replay.time !== null) replay.setTime(null);
  const replaying = replay.time !== null;
  function toggleReplay(): void {
    if (collapsed) setStage("open");
    replay.setTime(replaying ? null : replay.crew.startedAt);
    document.getElementById("replay")?.focus();
  }
  const flexBasis = height + (replaying ? TIMELINE_HEIGHT : 0);
  return (
    <>
      {stage === "open" && (
        <Resizer
          label="Stage height"
          pane="below"
          size={height}
          min={140}
          max={720}
          onResize={(stageHeight) => useLayout.setState({ stageHeight })}
        />
      )}
      <div className={`stage-pane ${stage}`} style={stage === "open" ? { flexBasis } : undefined}>
        <div className="stage-summary row">
          <Summary replay={replay} />
          {replay.hasEnded && (
            <Button id="replay" small variant="ghost" icon={History} aria-pressed={replaying} onClick={toggleReplay}>
              Replay
            </Button>
          )}
          <IconButton
            small
            icon={full ? Minimize2 : Maximize2}
            label={full ? "Shrink the stage" : "Fill the window"}
            onClick={() => setStage(full ? "open" : "full")}
          />
          <IconButton
            small
            icon={collapsed ? ChevronUp : ChevronDown}
            label={collapsed ? "Show the stage" : "Hide the stage"}
            onClick={() => setStage(collapsed ? "open" : "collapsed")}
          />
        </div>
        {!collapsed && (
          <div className="stage-box">
            <Boundary>
              <CrewStage
                replay={replay}
                selectedId={selectedId}
                onOpenSession={showSession}
                onCloseReplay={toggleReplay}
                onAnswer={(id) => void showQuestion(id)}
              />
            </Boundary>
          </div>
        )}
      </div>
    </>
  );
}

function LatestCrew({ latestId }: { latestId: string }) {
  const hasWorkers = useTimeline(latestId).crew.workers.length > 0;
  const runId = useChat(
    (chat) => chat.stageRunId ?? (hasWorkers ? latestId : chat.runs.findLast(({ kind }) => kind === "goal")?.id),
  );
  return runId && <Pane key={runId} runId={runId} />;
}

/** Shows the run that the user picked, else the latest if it has workers, else the latest goal. */
export function StagePane() {
  const latestId = useChat((chat) => chat.runs.at(-1)?.id);
  return latestId && <LatestCrew latestId={latestId} />;
}
