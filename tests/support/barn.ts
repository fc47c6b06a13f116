// The real engine on a scratch project.
import { openEngine, type EngineOptions } from "../../src-engine/engine.ts";
import type { Mode } from "../../src-engine/protocol/chat.ts";
import type { EngineEvent } from "../../src-engine/protocol/events.ts";
import type { Params } from "../../src-engine/protocol/methods.ts";
import type { Answer, Question } from "../../src-engine/protocol/questions.ts";
import { makeYard, type YardOptions } from "./yard.ts";

export interface BarnOptions extends YardOptions {
  mode?: Mode;
  agent?: string;
  /** Answers each question; undefined leaves it open. Without this, nobody is there to ask. */
  answer?: (question: Question) => Answer | undefined;
  engine?: Partial<EngineOptions>;
}

export async function openBarn(options: BarnOptions) {
  const yard = makeYard(options);
  const events: EngineEvent[] = [];

  const start = () => {
    const engine = openEngine({ env: yard.env, attended: Boolean(options.answer), resident: false, ...options.engine });
    engine.subscribe((event) => {
      events.push(event);
      const answer = event.type === "question.asked" && options.answer?.(event.question);
      if (answer) void engine.call("question.answer", { questionId: event.question.id, answer });
    });
    return engine;
  };

  const engine = start();
  const { id: projectId } = await engine.call("project.open", { path: yard.project });
  const session = await engine.call("session.create", {
    projectId,
    mode: options.mode ?? "auto",
    agent: options.agent,
  });

  const barn = {
    ...yard,
    engine,
    projectId,
    sessionId: session.id,
    events,
    call: ((name, params) => barn.engine.call(name, params)) as typeof engine.call,
    /** Sends a prompt and does not wait for its run. */
    start: (text: string, more: Partial<Params<"session.prompt">> = {}) =>
      barn.call("session.prompt", { sessionId: session.id, text, ...more }),
    /** Sends a prompt and gives the report of its run. */
    prompt: async (text: string, more: Partial<Params<"session.prompt">> = {}) =>
      barn.call("run.finished", { runId: (await barn.start(text, more)).id }),
    messages: async (sessionId = session.id) =>
      (await barn.call("session.messages", { sessionId, count: 500 })).messages,
    /** The first event, past or future, of this type that passes the test. */
    event: <Type extends EngineEvent["type"]>(
      type: Type,
      test: (event: Extract<EngineEvent, { type: Type }>) => unknown = () => true,
    ) =>
      new Promise<Extract<EngineEvent, { type: Type }>>((resolve) => {
        const check = (event) => event.type === type && test(event) && resolve(event);
        events.forEach(check);
        barn.engine.subscribe(check);
      }),
    async restart() {
      await barn.engine.close();
      barn.engine = start();
    },
    async [Symbol.asyncDispose]() {
      await barn.engine.close();
      yard[Symbol.dispose]();
    },
  };
  return barn;
}

export type Barn = Awaited<ReturnType<typeof openBarn>>;
