// Most tool calls take a few milliseconds. So that they can be seen, each stays on stage for a moment after it ends.
import { useEffect, useMemo, useState } from "react";
import type { CrewView, Member } from "../../src-engine/protocol/crew.ts";

const LINGER_MS = 2000;

function lingersUntil({ state, lastCall, since }: Member): number {
  return state === "thinking" && lastCall ? since + LINGER_MS : 0;
}

function lingering(crew: CrewView, time: number): CrewView {
  const seen = (member: Member): Member =>
    time < lingersUntil(member) ? { ...member, ...member.lastCall, state: "tool" } : member;
  return { ...crew, lead: crew.lead && seen(crew.lead), workers: crew.workers.map(seen) };
}

/** `time` is the moment of a replay, or null for now. */
export function useLingering(crew: CrewView, time: number | null): CrewView {
  const [now, setNow] = useState(Date.now);
  const ends = [crew.lead, ...crew.workers].map((member) => (member && time === null ? lingersUntil(member) : 0));
  const next = Math.min(...ends.filter((end) => end > now));
  useEffect(() => {
    if (next === Infinity) return;
    const timer = setTimeout(() => setNow(Math.max(next, Date.now())), next - Date.now());
    return () => clearTimeout(timer);
  }, [next]);
  return useMemo(() => lingering(crew, time ?? now), [crew, time, now]);
}
