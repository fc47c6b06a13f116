import { useEffect, useMemo, useState } from "react";
import { crewAt, emptyCrew } from "../../src-engine/protocol/crew.ts";
import type { Beat, CrewView } from "../../src-engine/protocol/crew.ts";
import { engine } from "./engine.ts";
import { attempt } from "./toasts.ts";

interface Timeline {
  beats: Beat[];
  /** As the last beat left it. */
  crew: CrewView;
}

const none: Timeline = { beats: [], crew: emptyCrew };

/** A run's timeline, as stored and as it grows. */
export function useTimeline(runId: string): Timeline {
  const [known, setKnown] = useState({ runId, timeline: none });
  useEffect(() => {
    let wanted = true;
    let timeline = none;
    const bySeq: Beat[] = [];
    const add = (arrived: Beat[]): void => {
      for (const beat of arrived) bySeq[beat.seq] = beat;
      // Each beat is reduced once and in order, so one that overtakes the stored ones waits for them.
      const fresh: Beat[] = [];
      for (let beat; (beat = bySeq[timeline.beats.length + fresh.length]);) fresh.push(beat);
      if (fresh.length === 0 || !wanted) return;
      timeline = { beats: timeline.beats.concat(fresh), crew: crewAt(fresh, Infinity, timeline.crew) };
      setKnown({ runId, timeline });
    };
    let loading = false;
    const load = async (): Promise<void> => {
      loading = true;
      add((await attempt(engine.call("run.beats", { runId }))) ?? []);
      loading = false;
    };
    void load();
    const unsubscribe = engine.subscribe((event) => {
      if (event.type !== "crew.beat" || event.runId !== runId) return;
      add([event.beat]);
      // A beat was missed, as when the connection drops.
      if (timeline.beats.length < bySeq.length && !loading) void load();
    });
    return () => {
      wanted = false;
      unsubscribe();
    };
  }, [runId]);
  return known.runId === runId ? known.timeline : none;
}

export interface Replay extends Timeline {
  hasEnded: boolean;
  /** The moment that `crew` is at, or null for now. */
  time: number | null;
  setTime(time: number | null): void;
}

/** A run's crew as it is now, or at any moment once the run has ended. */
export function useReplay(runId: string): Replay {
  const { beats, crew: latest } = useTimeline(runId);
  const [time, setTime] = useState<number | null>(null);
  const hasEnded = beats.at(-1)?.type === "ended";
  if (!hasEnded && time !== null) setTime(null);
  const crew = useMemo(() => (time === null ? latest : crewAt(beats, time)), [beats, latest, time]);
  return { beats, crew, hasEnded, time, setTime };
}
