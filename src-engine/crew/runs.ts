import { setTimeout as delay } from "node:timers/promises";
import { notice } from "../agent/journal.ts";
import { INTERRUPTED, type Seat } from "../agent/seat.ts";
import { firstLine } from "../agent/small-model.ts";
import type { Configs } from "../config/configs.ts";
import type { Setup } from "../config/setup.ts";
import type { AttachmentPart, Part, Session } from "../protocol/chat.ts";
import { BarnError, messageOf } from "../protocol/errors.ts";
import type { Attachment } from "../protocol/methods/sessions.ts";
import type { RunReport } from "../protocol/runs.ts";
import type { Model } from "../providers/types.ts";
import type { RunRow } from "../store/rows.ts";
import { newId } from "../support/ids.ts";
import { Serial } from "../support/serial.ts";
import { requireFolder } from "../workspace/workspace.ts";
import { ActiveRun, findAgent, type CrewServices, type RunConditions } from "./active-run.ts";
import { attachmentParts } from "./attachments.ts";
import { pin } from "./checks.ts";
import { conduct, endRun } from "./conduct.ts";
import { Lead } from "./lead.ts";
import { intentOf, type Intent } from "./prompt.ts";
import { closeTasks, markInterrupted, recover } from "./recovery.ts";
import { tuned, type Tuning } from "./tuning.ts";

/** How long shutting down waits for a title. */
const NAMING_GRACE_MS = 700;

export const STOPPED_BY_USER = "Stopped by the user.";

export interface Prompt {
  text: string;
  attachments?: Attachment[];
  checks?: string[];
  budget?: number | undefined;
  /** For a prompt that is run again: its index, what it had attached, and what to do once it is sure to start. */
  replaces?: { index: number; attached: AttachmentPart[]; prepare(): Promise<void> };
  /** Told to the user before the prompt. */
  preface?: string;
  conditions?: Partial<RunConditions>;
}

/** Starts, steers, stops and resumes the runs of this engine. */
export class Runs {
  readonly #services: CrewServices;
  readonly #configs: Configs;
  readonly #options: { attended: boolean; tuning: Tuning };
  /** By the id of the top session. */
  readonly #active = new Map<string, { run: ActiveRun; report: Promise<RunReport> }>();
  readonly #starting = new Serial();
  readonly #naming = new Set<Promise<unknown>>();
  readonly #shutdown = new AbortController();
  #closing = false;

  constructor(services: CrewServices, configs: Configs, options: { attended: boolean; tuning: Tuning }) {
    this.#services = services;
    this.#configs = configs;
    this.#options = options;
  }

  session(sessionId: string): Session {
    const session = this.#services.store.sessions.find(sessionId);
    if (!session) throw new BarnError("usage", `There is no session ${sessionId}.`);
    return session;
  }

  seat(session: Session): Seat | undefined {
    return this.#active.get(session.parentId ?? session.id)?.run.seats.get(session.id)?.seat;
  }

  /** The report to come, if this engine is carrying out that run. */
  report(row: RunRow): Promise<RunReport> | undefined {
    const active = this.#active.get(row.sessionId);
    return active?.run.id === row.id ? active.report : undefined;
  }

  /** Throws while any process has a run under way in this session. */
  requireIdle(sessionId: string): void {
    const { store } = this.#services;
    recover(this.#services);
    // Ours and not active: its end could not be saved, as on a full disk.
    for (const row of store.runs.select("WHERE sessionId = ? AND status = 'running'", sessionId)) {
      if (store.owners.isSelf(row.owner) && !this.#active.has(sessionId)) markInterrupted(this.#services, row);
    }
    if (this.session(sessionId).activity === "idle") return;
    const where = this.#active.has(sessionId) ? "" : " in another Barnraiser window or terminal";
    throw new BarnError("failed", `This chat has a run under way${where}. Wait for it, or stop it first.`);
  }

  /** Ends a session's interrupted run for good. */
  async abandon(sessionId: string): Promise<void> {
    for (const row of this.#services.store.runs.select("WHERE sessionId = ? AND status = 'interrupted'", sessionId)) {
      await closeTasks(this.#services, row);
      endRun(this.#services, row, { status: "stopped", reason: "It was interrupted, and not resumed." });
    }
  }

  async #conditions(session: Session, given: Partial<RunConditions> = {}): Promise<RunConditions> {
    requireFolder(session.directory);
    return {
      attended: this.#options.attended,
      patienceMs: null,
      ...given,
      setup: given.setup ?? (await this.#configs.load(session.directory)),
    };
  }

  /** Fails before anything is stored if the run could not begin. */
  async #prepare(
    session: Session,
    setup: Setup,
    { agent, model }: Pick<RunRow, "agent" | "model">,
    parts: Part[],
  ): Promise<Model> {
    const { providers, toolbox } = this.#services;
    const [chosen, problem] = await Promise.all([
      providers.resolve(setup.settings, model ?? session.model ?? findAgent(setup, agent).model),
      session.mode === "auto" ? toolbox.sandboxProblem(setup) : null,
    ]);
    if (problem) throw new BarnError("config", problem);
    if (!chosen.vision && parts.some((part) => part.type === "attachment" && part.text === undefined)) {
      throw new BarnError("usage", `${chosen.ref} cannot see images. Remove the image, or choose another model.`);
    }
    return chosen;
  }

  prompt(sessionId: string, prompt: Prompt): Promise<RunRow> {
    return this.#starting.run(sessionId, () => this.#prompt(this.session(sessionId), prompt));
  }

  async #prompt(
    session: Session,
    { text, attachments = [], checks = [], budget, replaces, preface, conditions: given }: Prompt,
  ): Promise<RunRow> {
    const { store, journal } = this.#services;
    if (!text.trim() && attachments.length === 0) throw new BarnError("usage", "The prompt is empty.");
    const conditions = await this.#conditions(session, given);
    const { setup } = conditions;
    const intent = intentOf(text, setup);
    const isGoal = intent.kind === "goal";
    const pinned = isGoal ? [...new Set([...setup.settings.goal.checks, ...checks])] : [];
    const attached =
      intent.kind === "shell"
        ? []
        : await attachmentParts(session.directory, text, attachments, replaces?.attached ?? []);
    const parts: Part[] = [{ type: "text", id: newId(), text, expanded: expandedText(intent, pinned) }, ...attached];

    const seat = replaces ? undefined : this.seat(session);
    if (seat) return this.#steer(seat, intent, text, parts);
    if (session.parentId)
      throw new BarnError("usage", "This subagent has finished. Ask in the main chat, whose agent can continue it.");
    this.requireIdle(session.id);

    const agent = findAgent(
      setup,
      isGoal ? "orchestrator" : (intent.kind === "chat" && intent.agent) || session.agent,
    ).name;
    const choice = { agent, model: (intent.kind === "chat" && intent.model) || null };
    const model = intent.kind === "shell" ? undefined : await this.#prepare(session, setup, choice, parts);
    await this.abandon(session.id);
    await replaces?.prepare();

    const row = store.db.transaction(() => {
      this.requireIdle(session.id);
      const { id: sessionId, projectId, directory } = session;
      const blank = { endedAt: null, cost: null, tokens: 0, refusals: 0, reason: null, unpricedTokens: 0, rounds: 0 };
      const { id: runId } = store.runs.insert({
        id: newId(),
        sessionId,
        projectId,
        directory,
        kind: isGoal ? "goal" : "chat",
        prompt: text,
        status: "running",
        startedAt: Date.now(),
        owner: store.owners.self,
        budget: budget ?? (isGoal ? setup.settings.goal.budget : null),
        ...choice,
        ...blank,
      });
      for (const command of pinned) pin({ services: this.#services, id: runId }, command, "user");
      if (replaces) this.setAside(sessionId, replaces.index);
      if (preface) journal.append({ sessionId, runId, agent, role: "engine", parts: [notice("info", preface)] });
      if (intent.kind !== "compact") journal.append({ sessionId, runId, agent, role: "user", parts });
      return this.#claim(
        runId,
        session.title || firstLine(text.trim().replace(/^\/goal\s+/i, "")) || attached[0]?.name,
      );
    });
    const lead = this.#launch(row, conditions, intent, model);
    if (!session.title) lead.nameLater(this.#shutdown.signal, (naming) => this.#track(naming));
    return row;
  }

  /** Takes the messages from this index on out of the transcript. */
  setAside(sessionId: string, index: number): void {
    const { store } = this.#services;
    store.messages.setAside(sessionId, index);
    this.forgetContext(sessionId, index);
  }

  /** After the transcript has changed from this index on: the model no longer knows what it was told or shown there. */
  forgetContext(sessionId: string, index: number): void {
    const { store, journal } = this.#services;
    store.preambles.delete(sessionId);
    store.db.run("DELETE FROM seen_file WHERE sessionId = ?", sessionId);
    journal.updateSession(sessionId, { contextTokens: 0 });
    journal.transcriptChanged(sessionId, index);
  }

  #steer(seat: Seat, intent: Intent, text: string, parts: Part[]): RunRow {
    const { questions, store } = this.#services;
    if (intent.kind !== "chat")
      throw new BarnError(
        "usage",
        "That has to wait until this run ends. Plain messages reach the agent at its next step.",
      );
    seat.post(text, parts);
    // Writing back is an answer to a plan.
    const plan = questions.list().find(({ kind, sessionId }) => kind === "plan" && sessionId === seat.sessionId);
    if (plan) questions.answer(plan.id, { kind: "reject" });
    return store.runs.get(seat.run.id);
  }

  #claim(runId: string, title?: string): RunRow {
    const { store, journal } = this.#services;
    if (this.#closing) throw new BarnError("failed", INTERRUPTED.message);
    const row = journal.updateRun(runId, { status: "running", owner: store.owners.self });
    journal.updateSession(row.sessionId, { activity: "running", archived: false, updatedAt: Date.now(), title });
    return row;
  }

  #launch(row: RunRow, conditions: RunConditions, intent: Intent, model: Model | undefined): Lead {
    const setup = tuned(conditions.setup, this.#options.tuning, row.agent, model);
    const run = new ActiveRun(this.#services, row, { ...conditions, setup });
    const lead = new Lead(run, model?.ref ?? "");
    const report = conduct(run, lead, intent, () => this.#active.delete(row.sessionId));
    this.#active.set(row.sessionId, { run, report });
    report.catch((error: unknown) => this.#showUnstoredEnd(row, error));
    return lead;
  }

  /** When the store itself has failed, as on a full disk, views are told without it. */
  #showUnstoredEnd(row: RunRow, error: unknown): void {
    const reason = `The run could not be saved: ${messageOf(error)}`;
    this.#services.journal.publish({
      type: "run.updated",
      run: { ...row, status: "failed", endedAt: Date.now(), reason },
    });
  }

  #track(naming: Promise<void>): void {
    // A session that is not named keeps the start of its prompt as its title.
    const done = naming.catch(() => {}).finally(() => this.#naming.delete(done));
    this.#naming.add(done);
  }

  resume(sessionId: string, given?: Partial<RunConditions>): Promise<RunRow> {
    return this.#starting.run(sessionId, async () => {
      const { store } = this.#services;
      const session = this.session(sessionId);
      const interrupted = (): RunRow => {
        this.requireIdle(sessionId);
        const [row] = store.runs.select("WHERE sessionId = ? AND status = 'interrupted'", sessionId);
        if (!row) throw new BarnError("usage", "This chat has no interrupted run.");
        if (/^\s*(!|\/compact\b)/i.test(row.prompt))
          throw new BarnError(
            "usage",
            `"${firstLine(row.prompt)}" was cut off, and is not run twice. Type it again if you want it.`,
          );
        return row;
      };
      const conditions = await this.#conditions(session, given);
      const model = await this.#prepare(session, conditions.setup, interrupted(), []);
      const row = store.db.transaction(() => this.#claim(interrupted().id));
      this.#launch(row, conditions, row.kind === "goal" ? { kind: "goal", expanded: "" } : { kind: "chat" }, model);
      return row;
    });
  }

  /** Resolves once a whole run has ended. A single worker is only told to stop. */
  async stop(sessionId: string, reason: string = STOPPED_BY_USER): Promise<void> {
    const { parentId } = await this.#starting.run(sessionId, async () => this.session(sessionId));
    const active = this.#active.get(parentId ?? sessionId);
    active?.run.seats.get(sessionId)?.controller.abort(new Error(reason));
    if (parentId) return;
    if (active) await active.report.catch(() => {});
    else this.requireIdle(sessionId);
  }

  async delete(sessionId: string): Promise<void> {
    const { store, journal, toolbox } = this.#services;
    if (this.session(sessionId).parentId) throw new BarnError("usage", "A subagent is deleted together with its chat.");
    await this.stop(sessionId);
    await this.abandon(sessionId);
    const ids = [...store.sessions.select("WHERE parentId = ?", sessionId).map(({ id }) => id), sessionId];
    await toolbox.forget(ids);
    store.sessions.delete(sessionId);
    for (const id of ids) journal.publish({ type: "session.deleted", sessionId: id });
  }

  /** Deletes the private chats of engines that have ended. */
  async forgetPrivate(isOver: (owner: string) => boolean): Promise<void> {
    const { sessions } = this.#services.store;
    for (const { id } of sessions.privateChats().filter(({ owner }) => isOver(owner))) {
      sessions.wipeDeleted();
      await this.delete(id);
    }
  }

  /** Leaves every run ready to resume. */
  async close(): Promise<void> {
    this.#closing = true;
    const active = [...this.#active.values()];
    for (const { run } of active) run.controller.abort(INTERRUPTED);
    await Promise.allSettled(active.map(({ report }) => report));
    const grace = delay(NAMING_GRACE_MS, null, { signal: this.#shutdown.signal }).catch(() => {});
    await Promise.race([Promise.all(this.#naming), grace]);
    this.#shutdown.abort();
    await Promise.all(this.#naming);
  }
}

function expandedText(intent: Intent, checks: string[]): string | undefined {
  if (intent.kind === "shell") return `I ran this myself: ${intent.command}`;
  if (intent.kind === "compact") return undefined;
  return checks.length > 0
    ? `${intent.expanded}\n\nThe user has pinned these checks already:\n${checks.map((check) => `$ ${check}`).join("\n")}`
    : intent.expanded;
}
