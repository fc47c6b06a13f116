import { History } from "lucide-react";
import { useState } from "react";
import type { Replay } from "../state/crew.ts";
import { Button } from "../ui/button.tsx";
import { Farmyard } from "./farmyard.tsx";
import { useLingering } from "./linger.ts";
import { Timeline } from "./timeline.tsx";
import "./stage.css";

interface CrewStageProps {
  replay: Replay;
  /** The session that is open. */
  selectedId: string | null;
  onOpenSession(sessionId: string): void;
  /** Brings up the question that this member is waiting on. */
  onAnswer(sessionId: string): void;
}

/** Fills the box that it is given. */
export function CrewStage({ replay, ...handlers }: CrewStageProps) {
  const { beats, hasEnded, time, setTime } = replay;
  const [replayed, setReplayed] = useState(false);
  const crew = useLingering(replay.crew, time);
  function close(): void {
    setTime(null);
    setReplayed(true);
  }
  return (
    <div className="stage">
      <section aria-label="Crew stage">
        <Farmyard crew={crew} time={time} {...handlers} />
      </section>
      {time !== null && <Timeline beats={beats} time={time} onSeek={setTime} onClose={close} />}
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
