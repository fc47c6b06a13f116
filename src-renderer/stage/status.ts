// The words for what a member is doing.
import type { Member } from "../../src-engine/protocol/crew.ts";

const words: Record<Member["state"], string> = {
  queued: "queued",
  thinking: "thinking",
  tool: "working",
  asking: "needs you",
  retrying: "retrying",
  checking: "checking",
  merging: "merging",
  waiting: "waiting",
  done: "done",
  failed: "failed",
  stopped: "stopped",
  skipped: "skipped",
  conflict: "not merged",
};

/** "general", then "general 2". */
export function nameOf({ agent, twin }: Member): string {
  return twin > 0 ? `${agent} ${twin + 1}` : agent;
}

/** A lead whose goal no check proved has finished, but has earned no tick. */
export function isUnverified({ state, label }: Member): boolean {
  return state === "done" && label === "unverified";
}

/** The state, then the particulars: "working, edit cli.ts". */
export function fullStatus({ state, label }: Member): string {
  const word = words[state];
  return label.startsWith(word) ? label : [word, label].filter(Boolean).join(", ");
}

/** What fits under an animal. */
export function shortStatus(member: Member): string {
  const { state, label } = member;
  const isTold = state === "tool" || state === "checking" || state === "done" || state === "thinking";
  return (isTold && label) || words[state];
}
