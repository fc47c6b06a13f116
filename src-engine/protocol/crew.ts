// The stored timeline of a run's crew, and the view of it at any time. The live stage and replay share this code.
import type { Look } from "./library.ts";
import type { Outcome, TaskOutcome } from "./runs.ts";

export type Activity = "queued" | "thinking" | "tool" | "asking" | "retrying" | "checking" | "merging" | "waiting";

/** One thing that happened. Members are named by their session's id. */
export type BeatBody =
  /** Comes again when a task is continued or resumed. */
  | {
      type: "joined";
      id: string;
      lead: boolean;
      agent: string;
      description: string;
      model: string;
      look: Look;
      after: string[];
    }
  /** `label` is a few words, such as "edit cli.ts". */
  | { type: "activity"; id: string; activity: Activity; tool?: string; label: string }
  | { type: "spent"; id: string; tokens: number; cost: number | null }
  | { type: "left"; id: string; outcome: TaskOutcome; label: string }
  | { type: "todos"; completed: number; total: number; current: string | null }
  | { type: "ended"; outcome: Outcome | "interrupted" };

/** `seq` counts a run's beats from 0. */
export type Beat = BeatBody & { seq: number; at: number };

export interface Member {
  id: string;
  agent: string;
  /** How many workers of the same agent joined before it. */
  twin: number;
  description: string;
  model: string;
  look: Look;
  after: string[];
  state: Activity | TaskOutcome;
  tool: string | null;
  label: string;
  /** The tool call that came just before this state. */
  lastCall: { tool: string | null; label: string } | null;
  /** When it entered this state. */
  since: number;
  tokens: number;
  cost: number | null;
}

export interface CrewView {
  lead: Member | null;
  workers: Member[];
  todos: { completed: number; total: number; current: string | null };
  startedAt: number | null;
  endedAt: number | null;
  outcome: Outcome | "interrupted" | null;
  cost: number | null;
}

export const emptyCrew: CrewView = {
  lead: null,
  workers: [],
  todos: { completed: 0, total: 0, current: null },
  startedAt: null,
  endedAt: null,
  outcome: null,
  cost: null,
};

export function addCost(total: number | null, cost: number | null): number | null {
  return cost === null ? total : (total ?? 0) + cost;
}

export function hasLeft({ state }: Member): boolean {
  return state === "done" || state === "failed" || state === "stopped" || state === "skipped" || state === "conflict";
}

function update(crew: CrewView, id: string, change: (member: Member) => Partial<Member>): CrewView {
  const changed = (member: Member): Member => (member.id === id ? { ...member, ...change(member) } : member);
  return { ...crew, lead: crew.lead && changed(crew.lead), workers: crew.workers.map(changed) };
}

export function reduceCrew(crew: CrewView, beat: Beat): CrewView {
  const since = beat.at;
  switch (beat.type) {
    case "joined": {
      const { id, agent, description, model, look, after } = beat;
      const fresh = {
        id,
        agent,
        description,
        model,
        look,
        after,
        state: "queued",
        tool: null,
        label: "",
        lastCall: null,
        since,
      } as const;
      const live = { ...crew, startedAt: crew.startedAt ?? since, endedAt: null, outcome: null };
      if (crew.lead?.id === id || crew.workers.some((worker) => worker.id === id)) return update(live, id, () => fresh);
      const twin = crew.workers.filter((worker) => worker.agent === agent).length;
      const member = { ...fresh, twin, tokens: 0, cost: null };
      return beat.lead ? { ...live, lead: member } : { ...live, workers: [...crew.workers, member] };
    }
    case "activity":
      return update(crew, beat.id, ({ state, tool, label }) => ({
        state: beat.activity,
        tool: beat.tool ?? null,
        label: beat.label,
        lastCall: state === "tool" ? { tool, label } : null,
        since,
      }));
    case "spent":
      return update({ ...crew, cost: addCost(crew.cost, beat.cost) }, beat.id, (member) => ({
        tokens: member.tokens + beat.tokens,
        cost: addCost(member.cost, beat.cost),
      }));
    case "left":
      return update(crew, beat.id, () => ({ state: beat.outcome, tool: null, label: beat.label, since }));
    case "todos":
      return { ...crew, todos: { completed: beat.completed, total: beat.total, current: beat.current } };
    case "ended": {
      const halt = (member: Member): Member =>
        hasLeft(member) ? member : { ...member, state: "stopped", tool: null, label: beat.outcome, since };
      return {
        ...crew,
        lead: crew.lead && halt(crew.lead),
        workers: crew.workers.map(halt),
        endedAt: since,
        outcome: beat.outcome,
      };
    }
  }
}

/** `before` is the crew as the beats that came before these left it. */
export function crewAt(beats: readonly Beat[], time: number, before = emptyCrew): CrewView {
  return beats.filter((beat) => beat.at <= time).reduce(reduceCrew, before);
}
