import type { AgentServices, RunScope, Seat } from "../agent/seat.ts";
import type { Setup } from "../config/setup.ts";
import { totalTokens, type Usage } from "../protocol/chat.ts";
import { addCost } from "../protocol/crew.ts";
import { BarnError } from "../protocol/errors.ts";
import { formatCost, formatTokens } from "../protocol/format.ts";
import type { Agent } from "../protocol/library.ts";
import type { Model } from "../providers/types.ts";
import type { RunRow } from "../store/rows.ts";
import { Semaphore } from "../support/semaphore.ts";
import type { Workspaces } from "../workspace/workspaces.ts";

export interface CrewServices extends AgentServices {
  workspaces: Workspaces;
}

export interface RunConditions {
  setup: Setup;
  attended: boolean;
  patienceMs: number | null;
}

export function findAgent({ agents }: Setup, name: string): Agent {
  const agent = agents.find((each) => each.name.toLowerCase() === name.toLowerCase());
  if (!agent)
    throw new BarnError("usage", `There is no agent "${name}". Agents: ${agents.map((each) => each.name).join(", ")}.`);
  return agent;
}

/** A run that this engine is carrying out: its agents, its one budget, and the switch that stops them all. */
export class ActiveRun implements RunScope {
  readonly services: CrewServices;
  readonly id: string;
  readonly rootId: string;
  readonly projectId: string;
  readonly directory: string;
  readonly setup: Setup;
  readonly attended: boolean;
  readonly patienceMs: number | null;
  readonly controller = new AbortController();
  /** By session. A worker has a switch of its own. */
  readonly seats = new Map<string, { seat: Seat; controller: AbortController }>();
  readonly slots: Semaphore;
  /** Settles once the user's checks have run on the untouched project. */
  baseline: Promise<unknown> = Promise.resolve();
  readonly #begunAt = Date.now();

  constructor(services: CrewServices, row: RunRow, { setup, attended, patienceMs }: RunConditions) {
    this.services = services;
    this.id = row.id;
    this.rootId = row.sessionId;
    this.projectId = row.projectId;
    this.directory = row.directory;
    this.setup = setup;
    this.attended = attended;
    this.patienceMs = patienceMs;
    this.slots = new Semaphore(setup.settings.goal.parallel);
  }

  get row(): RunRow {
    return this.services.store.runs.get(this.id);
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  stop(reason: string): void {
    this.controller.abort(new Error(reason));
  }

  checkBudget(): void {
    const { budget, cost, unpricedTokens } = this.row;
    const { max_tokens, max_minutes } = this.setup.settings.goal;
    if (budget === null) return;
    if (cost !== null && cost >= budget) this.stop(`The budget of $${budget} is spent (${formatCost(cost)}).`);
    if (unpricedTokens >= max_tokens)
      this.stop(`A model with no price reached goal.max_tokens (${formatTokens(max_tokens)}).`);
    if (unpricedTokens > 0 && Date.now() - this.#begunAt >= max_minutes * 60_000) {
      this.stop(`A model with no price reached goal.max_minutes (${max_minutes}).`);
    }
  }

  spend(seat: Seat, model: Model, usage: Usage, cost: number | null): void {
    const { store, journal } = this.services;
    const { projectId, rootId } = this;
    const { sessionId } = seat;
    const tokens = totalTokens(usage);
    store.db.transaction(() => {
      store.addUsage({ projectId, rootId, sessionId, agent: seat.agent.name, model: model.ref, ...usage, cost });
      const row = this.row;
      // A free local model never spends its dollars, so it counts as having no price.
      const unpricedTokens = row.unpricedTokens + (cost ? 0 : tokens);
      journal.updateRun(this.id, { tokens: row.tokens + tokens, cost: addCost(row.cost, cost), unpricedTokens });
      for (const id of new Set([sessionId, rootId]))
        journal.updateSession(id, { cost: addCost(store.sessions.get(id).cost, cost) });
      journal.beat(this.id, { type: "spent", id: sessionId, tokens, cost });
    });
  }

  countRefusal(): void {
    this.services.journal.updateRun(this.id, { refusals: this.row.refusals + 1 });
  }

  /** Puts an agent on the stage. */
  join(
    seat: Seat,
    controller: AbortController,
    { description, model, after }: { description: string; model: string; after: string[] },
  ): void {
    const { name: agent, color, species, accessory } = seat.agent;
    this.seats.set(seat.sessionId, { seat, controller });
    const look = { color, species, accessory };
    this.services.journal.beat(this.id, {
      type: "joined",
      id: seat.sessionId,
      lead: seat.isLead,
      agent,
      description,
      model,
      look,
      after,
    });
  }
}
