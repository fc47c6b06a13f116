import type { Client } from "../../src-engine/protocol/client.ts";
import type { Mode, PendingPrompt, Project, RetryWait, Session, Todo } from "../../src-engine/protocol/chat.ts";
import { emptyCrew, reduceCrew, type CrewView } from "../../src-engine/protocol/crew.ts";
import type { EngineEvent } from "../../src-engine/protocol/events.ts";
import type { Attachment } from "../../src-engine/protocol/methods/sessions.ts";
import type { Question } from "../../src-engine/protocol/questions.ts";
import type { Run } from "../../src-engine/protocol/runs.ts";
import type { Feed } from "./feed.ts";

const MESSAGES_REPLAYED = 30;

export interface Choices {
  agent?: string | undefined;
  model?: string | undefined;
  mode?: Mode | undefined;
}

/** The chat that is open in the terminal, kept current by the engine's events. A new one gets its session at its first prompt. */
export class Conversation {
  readonly engine: Client;
  readonly project: Project;
  readonly feed: Feed;
  session: Session | undefined;
  run: Run | undefined;
  crew: CrewView = emptyCrew;
  todos: Todo[] = [];
  pending: PendingPrompt[] = [];
  retry: RetryWait | null = null;
  questions: Question[] = [];
  /** Files that go with the next prompt. */
  attachments: Attachment[] = [];
  #choices: Choices;

  constructor(engine: Client, project: Project, feed: Feed, choices: Choices) {
    this.engine = engine;
    this.project = project;
    this.feed = feed;
    this.#choices = choices;
  }

  get choices(): Choices {
    const { session } = this;
    return session ? { agent: session.agent, model: session.model ?? undefined, mode: session.mode } : this.#choices;
  }

  get directory(): string {
    return this.session?.directory ?? this.project.path;
  }

  async choose(choices: Choices): Promise<void> {
    if (this.session) await this.engine.call("session.update", { sessionId: this.session.id, ...choices });
    else this.#choices = { ...this.#choices, ...choices };
  }

  async sessionId(): Promise<string> {
    this.session ??= await this.engine.call("session.create", { projectId: this.project.id, ...this.#choices });
    return this.session.id;
  }

  async send(text: string): Promise<void> {
    await this.engine.call("session.prompt", {
      sessionId: await this.sessionId(),
      text,
      attachments: this.attachments,
    });
    this.attachments = [];
  }

  async stop(): Promise<void> {
    if (this.run) await this.engine.call("session.stop", { sessionId: this.run.sessionId });
  }

  /** Stops the run, and drops a session that never got a prompt. */
  async leave(): Promise<void> {
    await this.stop();
    const { session } = this;
    this.#choices = this.choices;
    Object.assign(this, { session: undefined, todos: [], pending: [], attachments: [] });
    if (session && !session.title) await this.engine.call("session.delete", { sessionId: session.id });
  }

  async open(sessionId: string): Promise<void> {
    await this.leave();
    const { session, todos, runs } = await this.engine.call("session.get", { sessionId });
    const { total, messages } = await this.engine.call("session.messages", { sessionId, count: MESSAGES_REPLAYED });
    Object.assign(this, { session, todos });
    this.feed.say(
      total > messages.length ? `${session.title} (the last ${messages.length} of ${total} messages)` : session.title,
      "bold",
    );
    this.feed.replay(messages);
    if (runs.at(-1)?.status === "interrupted")
      this.feed.say("Its last run was interrupted. /resume continues it.", "yellow");
  }

  hear(event: EngineEvent): void {
    const id = this.session?.id;
    if (event.type === "question.asked") this.questions.push(event.question);
    else if (event.type === "question.settled")
      this.questions = this.questions.filter((question) => question.id !== event.questionId);
    else if (event.type === "session.updated" && event.session.id === id) this.session = event.session;
    else if (event.type === "crew.beat" && event.runId === this.run?.id) this.crew = reduceCrew(this.crew, event.beat);
    else if (event.type === "run.updated" && event.run.sessionId === id) {
      if (event.run.id !== this.run?.id) this.crew = emptyCrew;
      this.run = event.run.status === "running" ? event.run : undefined;
    } else if (
      event.type === "message.updated" ? event.message.sessionId === id : "sessionId" in event && event.sessionId === id
    ) {
      if (event.type === "todos.updated") this.todos = event.todos;
      else if (event.type === "pending.updated") this.pending = event.pending;
      else if (event.type === "retry.updated") this.retry = event.retry;
      else this.feed.hear(event);
    }
  }
}
