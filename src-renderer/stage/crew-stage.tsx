import { History } from "lucide-react";
import { useMemo, useState } from "react";
import { crewAt } from "../../src-engine/protocol/crew.ts";
import { useBeats } from "../state/crew.ts";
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
  const beats = useBeats(runId);
  const [moment, setMoment] = useState<number | null>(null);
  const hasEnded = beats.at(-1)?.type === "ended";
  const time = hasEnded ? moment : null;
  const stored = useMemo(() => crewAt(beats, time ?? Infinity), [beats, time]);
  const crew = useLingering(stored, time);
  return (
    <div className="stage">
      <section aria-label="Crew stage">
        <Farmyard crew={crew} time={time} {...handlers} />
      </section>
      {time !== null && (
        <Timeline beats={beats} time={time} cost={crew.cost} onSeek={setMoment} onClose={() => setMoment(null)} />
      )}
      {hasEnded && time === null && (
        <Button small className="stage-replay" icon={History} onClick={() => setMoment(crew.startedAt)}>
          Replay
        </Button>
      )}
    </div>
  );
}
