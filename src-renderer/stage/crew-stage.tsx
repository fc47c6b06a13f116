import { emptyCrew, reduceCrew } from "../../src-engine/protocol/crew.ts";
import { useBeats } from "../state/crew.ts";
import { Button } from "../ui/button.tsx";
import { Avatar } from "./avatar.tsx";

interface CrewStageProps {
  runId: string;
  /** The session that is open. */
  selectedId: string | null;
  onOpenSession(sessionId: string): void;
  /** Brings up the question that this member is waiting on. */
  onAnswer(sessionId: string): void;
}

/** Fills the box that it is given. */
export function CrewStage({ runId, selectedId, onOpenSession, onAnswer }: CrewStageProps) {
  const { lead, workers } = useBeats(runId).reduce(reduceCrew, emptyCrew);
  return (
    <section aria-label="Crew stage" className="row wrap" style={{ height: "100%", justifyContent: "center" }}>
      {(lead ? [lead, ...workers] : workers).map(({ id, agent, look, state }) => (
        <Button
          key={id}
          aria-pressed={id === selectedId}
          onClick={() => (state === "asking" ? onAnswer : onOpenSession)(id)}
        >
          <Avatar agent={agent} look={look} size={16} />
          {agent}, {state}
        </Button>
      ))}
    </section>
  );
}
