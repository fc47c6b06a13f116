import type { Replay } from "../state/crew.ts";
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
  onCloseReplay(): void;
}

/** Fills the box that it is given. */
export function CrewStage({ replay, onCloseReplay, ...handlers }: CrewStageProps) {
  const { beats, time, setTime } = replay;
  const crew = useLingering(replay.crew, time);
  return (
    <div className="stage">
      <section aria-label="Crew stage">
        <Farmyard crew={crew} time={time} {...handlers} />
      </section>
      {time !== null && <Timeline beats={beats} time={time} onSeek={setTime} onClose={onCloseReplay} />}
    </div>
  );
}
