import type { Setup } from "../config/setup.ts";
import type {
  Message,
  Mode,
  NoticePart,
  Part,
  PendingPrompt,
  RetryWait,
  Session,
  ToolPart,
  Usage,
} from "../protocol/chat.ts";
import type { Activity } from "../protocol/crew.ts";
import type { Agent } from "../protocol/library.ts";
import type { Answer, QuestionBody } from "../protocol/questions.ts";
import type { Providers } from "../providers/providers.ts";
import type { Model } from "../providers/types.ts";
import type { Store } from "../store/store.ts";
import type { Home } from "../support/home.ts";
import { newId } from "../support/ids.ts";
import type { ToolContext } from "../tools/tool.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { notice, type Draft, type Journal } from "./journal.ts";
import type { Questions } from "./questions.ts";

export interface AgentServices {
  home: Home;
  store: Store;
  journal: Journal;
  questions: Questions;
  providers: Providers;
  toolbox: Toolbox;
}

/** What all the agents of one run share. */
export interface RunScope {
  id: string;
  rootId: string;
  projectId: string;
  setup: Setup;
  attended: boolean;
  /** How long a question may wait, in a run that nobody watches. */
  patienceMs: number | null;
  /** Stops the run if its budget is spent. */
  checkBudget(): void;
  spend(seat: Seat, model: Model, usage: Usage, cost: number | null): void;
  countRefusal(): void;
}

/** The abort reason when the engine shuts down. Unlike a stop, it leaves the run ready to resume. */
export const INTERRUPTED = new Error("Barnraiser was closed.");

export interface OpenCall extends Pick<ToolPart, "tool" | "input"> {
  /** Settles when its result is stored. */
  settled: Promise<void>;
  update(change: Partial<ToolPart>): void;
}

export interface SeatOptions {
  run: RunScope;
  sessionId: string;
  agent: Agent;
  workspace: Workspace;
  signal: AbortSignal;
  /** The `provider/id` to use for the next request. */
  chooseModel(session: Session): string | undefined;
}

/** One agent at work in one run. */
export class Seat {
  readonly services: AgentServices;
  readonly run: RunScope;
  readonly sessionId: string;
  readonly agent: Agent;
  readonly workspace: Workspace;
  readonly signal: AbortSignal;
  /** The calls of the reply at hand, by part id. */
  readonly calls = new Map<string, OpenCall>();
  /** The reply that is streaming. */
  stream: { live: Message | undefined } | undefined;
  retry: RetryWait | null = null;
  /** The model that took over after repeated failures. */
  standIn: string | undefined;
  readonly #chooseModel: SeatOptions["chooseModel"];
  #inbox: (PendingPrompt & { parts: Part[] })[] = [];
  #doing: { activity: Activity; label: string; tool?: string } = { activity: "queued", label: "" };

  constructor(services: AgentServices, options: SeatOptions) {
    this.services = services;
    this.run = options.run;
    this.sessionId = options.sessionId;
    this.agent = options.agent;
    this.workspace = options.workspace;
    this.signal = options.signal;
    this.#chooseModel = options.chooseModel;
  }

  get isLead(): boolean {
    return this.sessionId === this.run.rootId;
  }

  get session(): Session {
    return this.services.store.sessions.get(this.sessionId);
  }

  /** Always the lead's, so that a subagent never has more rights than the session. */
  get mode(): Mode {
    return this.services.store.sessions.get(this.run.rootId).mode;
  }

  /** Whether its mode, tools and rules let it change files at all. */
  get mayChange(): boolean {
    const { tools, permission } = this.agent;
    const hasTools = tools?.some((name) => ["write", "edit", "bash"].includes(name)) ?? true;
    return hasTools && permission["edit"]?.default !== "deny" && (this.mode === "ask" || this.mode === "auto");
  }

  model(): Promise<Model> {
    return this.services.providers.resolve(this.run.setup.settings, this.standIn ?? this.#chooseModel(this.session));
  }

  append(role: Message["role"], parts: Part[], more: Partial<Draft> = {}): Message {
    return this.services.journal.append({
      sessionId: this.sessionId,
      runId: this.run.id,
      agent: this.agent.name,
      role,
      parts,
      ...more,
    });
  }

  note(level: NoticePart["level"], text: string, forModel?: string): void {
    this.append("engine", [notice(level, text, forModel)]);
  }

  /** Tells the stage what this agent is doing. */
  show(activity: Activity, label: string, tool?: string): void {
    if (activity === this.#doing.activity && label === this.#doing.label) return;
    this.#doing = { activity, label, tool };
    this.services.journal.beat(this.run.id, { type: "activity", id: this.sessionId, ...this.#doing });
  }

  setRetry(retry: RetryWait | null): void {
    this.retry = retry;
    this.services.journal.publish({ type: "retry.updated", sessionId: this.sessionId, retry });
  }

  get pending(): PendingPrompt[] {
    return this.#inbox.map(({ id, text }) => ({ id, text }));
  }

  post(text: string, parts: Part[]): void {
    this.#inbox.push({ id: newId(), text, parts });
    this.services.journal.publish({ type: "pending.updated", sessionId: this.sessionId, pending: this.pending });
  }

  /** Moves the prompts that were typed in mid-run into the transcript. */
  takePending(): void {
    if (this.#inbox.length === 0) return;
    for (const { parts } of this.#inbox.splice(0)) this.append("user", parts);
    this.services.journal.publish({ type: "pending.updated", sessionId: this.sessionId, pending: [] });
  }

  async ask(body: QuestionBody, partId: string | null, stillNeeded?: () => boolean): Promise<Answer | null> {
    if (!this.run.attended) return null;
    const { projectId, rootId, patienceMs } = this.run;
    const deadline = patienceMs === null ? null : Date.now() + patienceMs;
    const asker = {
      projectId,
      rootId,
      sessionId: this.sessionId,
      agent: this.agent.name,
      description: this.session.title,
      partId,
      deadline,
    };
    const { activity, label, tool } = this.#doing;
    this.show(
      "asking",
      body.kind === "permission" ? body.title : body.kind === "choice" ? body.question : "Approve the plan?",
    );
    const answer = await this.services.questions.ask(body, asker, this.signal, stillNeeded);
    this.show(activity, label, tool);
    return answer;
  }

  /** The context for a tool call, or without `call`, for a command that the engine runs on this agent's behalf. */
  toolContext(call?: Pick<ToolContext, "partId" | "vision" | "started" | "progress">): ToolContext {
    const { rootId, projectId, id: runId, setup, attended } = this.run;
    const { sessionId, agent, workspace, signal } = this;
    return {
      ...(call ?? { partId: "", vision: false, started: () => {}, progress: () => {} }),
      sessionId,
      rootId,
      projectId,
      runId,
      agent,
      setup,
      workspace,
      attended,
      signal,
      mode: () => this.mode,
      ask: (body, stillNeeded) => this.ask(body, call?.partId ?? null, stillNeeded),
      setTodos: (todos) => {
        this.services.journal.setTodos(sessionId, todos);
        if (!this.isLead) return;
        const completed = todos.filter((todo) => todo.status === "completed").length;
        const current = todos.find((todo) => todo.status === "in_progress")?.content ?? null;
        this.services.journal.beat(runId, { type: "todos", completed, total: todos.length, current });
      },
    };
  }
}
