import { useEffect, useState } from "react";
import type { Beat } from "../../src-engine/protocol/crew.ts";
import { engine } from "./engine.ts";
import { attempt } from "./toasts.ts";

const none: Beat[] = [];

/** A run's timeline, as stored and as it grows. */
export function useBeats(runId: string): Beat[] {
  const [timeline, setTimeline] = useState({ runId, beats: none });
  useEffect(() => {
    let wanted = true;
    const bySeq: Beat[] = [];
    const add = (beats: Beat[]): void => {
      for (const beat of beats) bySeq[beat.seq] = beat;
      if (wanted) setTimeline({ runId, beats: bySeq.filter(Boolean) });
    };
    void attempt(engine.call("run.beats", { runId }).then(add));
    const unsubscribe = engine.subscribe((event) => {
      if (event.type === "crew.beat" && event.runId === runId) add([event.beat]);
    });
    return () => {
      wanted = false;
      unsubscribe();
    };
  }, [runId]);
  return timeline.runId === runId ? timeline.beats : none;
}
