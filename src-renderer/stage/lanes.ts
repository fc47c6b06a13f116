// A run as one lane for each agent: what it spent its time on, and what it cost.
import { emptyCrew, hasLeft, reduceCrew } from "../../src-engine/protocol/crew.ts";
import type { Beat, Member } from "../../src-engine/protocol/crew.ts";

export const spanKinds = {
  model: "Model",
  tools: "Tools",
  checks: "Checks and merge",
  you: "Waiting for you",
  retry: "Retrying",
  idle: "Idle",
};
export type SpanKind = keyof typeof spanKinds;

export interface Span {
  kind: SpanKind;
  from: number;
  to: number;
}

export interface Lane {
  /** As the run left it. */
  member: Member;
  spans: Span[];
  /** The time in every span but the idle ones. */
  busyMs: number;
}

const kinds: Partial<Record<Member["state"], SpanKind>> = {
  thinking: "model",
  tool: "tools",
  checking: "checks",
  merging: "checks",
  asking: "you",
  retrying: "retry",
};

export function timeIn(spans: Span[]): number {
  return spans.reduce((sum, { from, to }) => sum + to - from, 0);
}

export function lanesOf(beats: readonly Beat[]): Lane[] {
  const spans = new Map<string, Span[]>();
  let crew = emptyCrew;
  const members = (): Member[] => (crew.lead ? [crew.lead, ...crew.workers] : crew.workers);
  let from = beats[0]?.at ?? 0;
  for (const beat of beats) {
    for (const member of beat.at > from ? members().filter((one) => !hasLeft(one)) : []) {
      const lane = spans.get(member.id) ?? [];
      const kind = kinds[member.state] ?? "idle";
      const last = lane.at(-1);
      if (last?.kind === kind && last.to === from) last.to = beat.at;
      else lane.push({ kind, from, to: beat.at });
      spans.set(member.id, lane);
    }
    from = Math.max(from, beat.at);
    crew = reduceCrew(crew, beat);
  }
  return members().map((member) => {
    const own = spans.get(member.id) ?? [];
    return { member, spans: own, busyMs: timeIn(own.filter(({ kind }) => kind !== "idle")) };
  });
}
