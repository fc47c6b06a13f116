import { BarnError } from "../protocol/errors.ts";
import type { Answer, Question, QuestionBody } from "../protocol/questions.ts";
import { newId } from "../support/ids.ts";
import type { Journal } from "./journal.ts";

export type Asker = Pick<
  Question,
  "projectId" | "sessionId" | "rootId" | "agent" | "description" | "partId" | "deadline"
>;

interface Open {
  question: Question;
  stillNeeded?: () => boolean;
  settle(answer: Answer | null): void;
}

const fitting: Record<Question["kind"], Answer["kind"]> = { permission: "allow", choice: "reply", plan: "approve" };

/** The one queue of open questions, for every agent of every project. */
export class Questions {
  readonly #journal: Journal;
  readonly #open = new Map<string, Open>();

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  list(): Question[] {
    return [...this.#open.values()].map(({ question }) => question);
  }

  /** Gives null when the asker is stopped, or the deadline passes. */
  ask(body: QuestionBody, asker: Asker, signal: AbortSignal, stillNeeded?: () => boolean): Promise<Answer | null> {
    if (signal.aborted) return Promise.resolve(null);
    const question: Question = { ...body, ...asker, id: newId(), askedAt: Date.now() };
    const { promise, resolve } = Promise.withResolvers<Answer | null>();
    const giveUp = (): void => settle(null);
    const timer = asker.deadline === null ? undefined : setTimeout(giveUp, asker.deadline - Date.now());
    const settle = (answer: Answer | null): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", giveUp);
      this.#open.delete(question.id);
      this.#mark(question);
      this.#journal.publish({ type: "question.settled", questionId: question.id });
      resolve(answer);
    };
    signal.addEventListener("abort", giveUp);
    this.#open.set(question.id, { question, stillNeeded, settle });
    this.#mark(question);
    this.#journal.publish({ type: "question.asked", question });
    return promise;
  }

  answer(questionId: string, answer: Answer): void {
    const open = this.#open.get(questionId);
    if (!open) throw new BarnError("failed", "That question is no longer open.");
    const expected = fitting[open.question.kind];
    if (answer.kind !== "reject" && answer.kind !== expected) {
      throw new BarnError("usage", `A ${open.question.kind} question takes "${expected}" or "reject".`);
    }
    open.settle(answer);
    // The asker must first have noted what was granted.
    setImmediate(() => this.reconsider(open.question.rootId));
  }

  /** Lets through the tree's questions that a new grant or mode has made needless. */
  reconsider(rootId: string): void {
    for (const { question, stillNeeded, settle } of this.#open.values()) {
      if (question.rootId === rootId && stillNeeded?.() === false) settle({ kind: "allow", scope: "once" });
    }
  }

  #mark({ sessionId, rootId }: Question): void {
    for (const id of new Set([sessionId, rootId])) {
      const waits = this.list().some((other) => other.sessionId === id || other.rootId === id);
      this.#journal.updateSession(id, { activity: waits ? "waiting" : "running" });
    }
  }
}
