import type { Message, NoticePart, Part, Session, Todo } from "../protocol/chat.ts";
import type { BeatBody } from "../protocol/crew.ts";
import type { Publish } from "../protocol/events.ts";
import type { NewMessage } from "../store/messages.ts";
import { publicRun, type RunRow } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import { newId } from "../support/ids.ts";

export type Draft = Pick<NewMessage, "sessionId" | "runId" | "role" | "agent" | "parts"> & Partial<NewMessage>;

export function notice(level: NoticePart["level"], text: string, forModel?: string): NoticePart {
  return { type: "notice", id: newId(), level, text, ...(forModel && { forModel }) };
}

/** Every change to a chat goes through here, so that it is stored before it is published. */
export class Journal {
  readonly #store: Store;
  readonly publish: Publish;

  constructor(store: Store, publish: Publish) {
    this.#store = store;
    this.publish = publish;
  }

  append(draft: Draft): Message {
    const defaults = {
      id: newId(),
      model: null,
      status: "done",
      createdAt: Date.now(),
      usage: null,
      cost: null,
    } as const;
    const message = this.#store.messages.append({ ...defaults, ...draft });
    this.publish({ type: "message.updated", message });
    return message;
  }

  save(message: Message): Message {
    this.#store.messages.save(message);
    this.publish({ type: "message.updated", message });
    return message;
  }

  savePart(message: Message, position: number, part: Part): void {
    this.#store.messages.savePart(message.id, position, part);
    this.showPart(message, part);
  }

  /** For a passing state that a later `savePart` replaces. */
  showPart(message: Message, part: Part): void {
    this.publish({ type: "part.updated", sessionId: message.sessionId, messageIndex: message.index, part });
  }

  transcriptChanged(sessionId: string, from: number): void {
    this.publish({ type: "transcript.changed", sessionId, from, total: this.#store.messages.total(sessionId) });
  }

  createSession(
    fields: Pick<Session, "projectId" | "agent" | "model" | "mode" | "directory"> & Partial<Session>,
  ): Session {
    const now = Date.now();
    const session = this.#store.sessions.insert({
      id: newId(),
      parentId: null,
      title: "",
      archived: false,
      createdAt: now,
      updatedAt: now,
      activity: "idle",
      cost: null,
      contextTokens: 0,
      contextWindow: 0,
      ...fields,
    });
    this.publish({ type: "session.updated", session });
    return session;
  }

  updateSession(id: string, patch: Partial<Session>): Session {
    const session = this.#store.sessions.update(id, patch);
    this.publish({ type: "session.updated", session });
    return session;
  }

  updateRun(id: string, patch: Partial<RunRow>): RunRow {
    const run = this.#store.runs.update(id, patch);
    this.publish({ type: "run.updated", run: publicRun(run) });
    return run;
  }

  setTodos(sessionId: string, todos: Todo[]): void {
    this.#store.setTodos(sessionId, todos);
    this.publish({ type: "todos.updated", sessionId, todos });
  }

  beat(runId: string, body: BeatBody, at: number = Date.now()): void {
    this.publish({ type: "crew.beat", runId, beat: this.#store.addBeat(runId, body, at) });
  }
}
