import { History } from "lucide-react";
import { useMemo, useState } from "react";
import { crewAt } from "../../src-engine/protocol/crew.ts";
import { useTimeline } from "../state/crew.ts";
import { Button } from "../ui/button.tsx";
import { Farmyard } from "./farmyard.tsx";
import { useLingering } from "./linger.ts";
import { Timeline } from "./timeline.tsx";
import "./stage.css";

interface CrewStageProps {
  runId: string;
  /** The session that is open. */
  selectedId: string | null;
  onOpenSession(sessionId: string): void;
  /** Brings up the question that this member is waiting on. */
  onAnswer(sessionId: string): void;
}

/** Fills the box that it is given. */
export function CrewStage({ runId, ...handlers }: CrewStageProps) {
  const { beats, crew: latest } = useTimeline(runId);
  const [time, setTime] = useState<number | null>(null);
  const [replayed, setReplayed] = useState(false);
  const hasEnded = beats.at(-1)?.type === "ended";
  if (!hasEnded && time !== null) setTime(null);
  const stored = useMemo(() => (time === null ? latest : crewAt(beats, time)), [beats, latest, time]);
  const crew = useLingering(stored, time);
  function close(): void {
    setTime(null);
    setReplayed(true);
  }
  return (
    <div className="stage">
      <section aria-label="Crew stage">
        <Farmyard crew={crew} time={time} {...handlers} />
      </section>
      {time !== null && <Timeline beats={beats} time={time} cost={crew.cost} onSeek={setTime} onClose={close} />}
      {hasEnded && time === null && (
        <Button
          small
          className="stage-replay"
          icon={History}
          autoFocus={replayed}
          onBlur={() => setReplayed(false)}
          onClick={() => setTime(crew.startedAt)}
        >
          Replay
        </Button>
      )}
    </div>
  );
}
