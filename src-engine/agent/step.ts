// One request to the model, from its first delta to the stored reply.
import { totalTokens, type Message, type Part } from "../protocol/chat.ts";
import type { ModelRequest, Reply, ReplyBlock } from "../providers/types.ts";
import { newId } from "../support/ids.ts";
import { ownTurn } from "../support/turns.ts";
import type { ToolSet } from "../tools/toolbox.ts";
import type { Seat } from "./seat.ts";
import { StreamedMessage } from "./stream.ts";

/** By now the request has gone out, and starting a process no longer holds it up. */
const THINKING_MS = 20;

export type Step = (Extract<Reply, { ok: true }> & { message: Message }) | Extract<Reply, { ok: false }>;

/** Streamed parts keep their ids, so that a view does not draw them afresh. */
function partsOf(content: ReplyBlock[], streamed: Part[], tools: ToolSet): Part[] {
  const unused = new Set(streamed);
  return content.map((block): Part => {
    if (block.type === "call") {
      const { tool, title } = tools.prepare(block);
      const { id: callId, input, replay, invalid } = block;
      return { type: "tool", id: newId(), callId, tool, title, input, status: "pending", output: "", replay, invalid };
    }
    const twin = unused.values().find((part) => part.type === block.type);
    if (twin) unused.delete(twin);
    return { id: newId(), ...twin, ...block };
  });
}

export async function takeStep(
  seat: Seat,
  tools: ToolSet,
  request: Pick<ModelRequest, "model" | "system" | "history">,
): Promise<Step> {
  const { providers, journal, store } = seat.services;
  const { temperature, topP, thinking } = seat.agent;
  const stream = (seat.stream = new StreamedMessage(seat, request.model.ref));
  const warnings = new Set<string>();

  seat.show("thinking", "thinking");
  const pause = setTimeout(() => seat.workspace.lookAhead(), THINKING_MS);
  const reply = await providers.reply(
    seat.run.setup.settings,
    { ...request, tools: tools.specs, temperature, topP, thinking, cacheKey: seat.sessionId, signal: seat.signal },
    {
      delta: (type, text) => stream.add(type, text),
      retry(wait) {
        stream.reset();
        seat.setRetry(wait);
        seat.show(wait ? "retrying" : "thinking", wait?.reason ?? "thinking");
      },
      fallback(model, reason) {
        stream.reset();
        seat.standIn = model.ref;
        journal.updateSession(seat.sessionId, { model: model.ref });
        warnings.add(`Switched from ${request.model.ref} to ${model.ref}. ${reason}`);
      },
      warn: (text) => warnings.add(text),
    },
  );
  clearTimeout(pause);
  if (!seat.isLead) await ownTurn();
  const partial = stream.end();
  seat.stream = undefined;
  if (seat.retry) seat.setRetry(null);

  let step: Step;
  if (reply.ok) {
    const { model, usage, cost } = reply;
    const fields = { status: "done", model: model.ref, usage, cost } as const;
    const parts = partsOf(reply.content, partial?.parts ?? [], tools);
    step = store.db.transaction(() => {
      const message = partial
        ? journal.save({ ...partial, ...fields, parts })
        : seat.append("assistant", parts, fields);
      store.sessions.update(seat.sessionId, { contextTokens: totalTokens(usage), contextWindow: model.context });
      seat.run.spend(seat, model, usage, cost);
      return { ...reply, message };
    });
  } else {
    if (partial) journal.save({ ...partial, status: reply.kind === "aborted" ? "stopped" : "failed" });
    step = reply;
  }
  for (const warning of warnings) seat.note("warning", warning);
  return step;
}
