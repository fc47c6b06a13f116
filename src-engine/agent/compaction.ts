// Makes room in the window. Old tool output goes first, which needs no model; a summary is the second resort.
import summaryPrompt from "../../assets/prompts/summary.md?raw";
import type { CompactionPart, Message } from "../protocol/chat.ts";
import type { Model } from "../providers/types.ts";
import { newId } from "../support/ids.ts";
import {
  asLog,
  CHARACTERS_PER_TOKEN,
  clip,
  tokensIn,
  tokensOf,
  turnsOf,
  type History,
  type Shaping,
} from "./history.ts";
import type { Seat } from "./seat.ts";
import { askOnce, smallModel } from "./small-model.ts";

// Shares of the room that the system prompt and the tools leave.
const AIM = 0.5;
const LATEST_TURNS = 0.25;
const REQUESTS = 0.15;
const SUMMARY = 0.1;
/** A compaction that frees less than this share of the history is not worth the lost cache. */
const LEAST_GAIN = 0.1;

type Cut = Pick<CompactionPart, "summary" | "keepFrom" | "prunedBefore">;

const sizeOf = (message: Message, shaping: Shaping): number => tokensOf(turnsOf(message, shaping));

function sizeAfter(history: History, { summary, keepFrom, prunedBefore }: Cut): number {
  const shaping = { ...history.shaping, prunedBefore, reasoningFrom: Infinity };
  const kept = history.messages.filter(({ index }) => index >= keepFrom);
  return kept.reduce((sum, message) => sum + sizeOf(message, shaping), tokensIn(summary));
}

/** The index of the latest prompt or reply, which always stays whole. */
function latestIndex({ messages }: History): number {
  return messages.findLast(({ role, status }) => role !== "engine" && status === "done")?.index ?? 0;
}

function prune(history: History, aim: number): Cut {
  const { summary = "", keepFrom = 0 } = history.compaction ?? {};
  let { prunedBefore } = history.shaping;
  let size = sizeAfter(history, { summary, keepFrom, prunedBefore });
  const whole = { ...history.shaping, reasoningFrom: Infinity };
  const latest = latestIndex(history);
  for (const message of history.messages) {
    if (size <= aim || message.index >= latest) break;
    size -= sizeOf(message, whole) - sizeOf(message, { ...whole, prunedBefore: Infinity });
    prunedBefore = Math.max(prunedBefore, message.index + 1);
  }
  return { summary, keepFrom, prunedBefore };
}

/** The user's own words: the first request, and as many of the latest as fit. */
function requestsBefore(seat: Seat, index: number, tokens: number): string {
  const [first = "", ...later] = seat.services.store.messages
    .prompts(seat.sessionId)
    .filter((message) => message.index < index)
    .map(({ parts }) => parts.map((part) => (part.type === "text" ? (part.expanded ?? part.text) : "")).join(""));
  const room = tokens * CHARACTERS_PER_TOKEN;
  const kept: string[] = [];
  let used = Math.min(first.length, room);
  for (const text of later.toReversed()) {
    if (kept.length > 0 && used + text.length > room) break;
    kept.unshift(text);
    used += text.length;
  }
  return [first, ...kept].map((text) => `<request>\n${clip(text, room)}\n</request>`).join("\n");
}

async function summarise(seat: Seat, history: History, model: Model, room: number, keep: number): Promise<Cut | null> {
  const shaping = { ...history.shaping, reasoningFrom: Infinity };
  let keepFrom = latestIndex(history);
  let size = 0;
  for (const message of history.messages.toReversed()) {
    size += sizeOf(message, shaping);
    if (size <= keep) keepFrom = Math.min(keepFrom, message.index);
  }
  const old = history.messages.filter(({ index }) => index < keepFrom);
  if (old.length === 0) return null;

  const writer = await smallModel(seat.services.providers, seat.run.setup.settings, model);
  const earlier = history.compaction?.summary ?? "";
  const log = [earlier, ...old.flatMap((message) => turnsOf(message, { ...shaping, prunedBefore: 0 })).map(asLog)].join(
    "\n",
  );
  const window = writer.ref === model.ref ? model.context : writer.context;
  const written = await askOnce(
    seat,
    writer,
    summaryPrompt,
    clip(log, window * AIM * CHARACTERS_PER_TOKEN),
    seat.signal,
  );
  if (seat.signal.aborted) return null;

  const todos = seat.services.store.todos(seat.sessionId).map(({ content, status }) => `- [${status}] ${content}`);
  const sections = [
    "[Barnraiser] The start of this conversation was shortened to save room. What the user asked, word for word:",
    requestsBefore(seat, keepFrom, room * REQUESTS),
    // With no summary to be had, the two ends of the log are better than nothing.
    `What has happened:\n${clip(written || log, room * SUMMARY * CHARACTERS_PER_TOKEN)}`,
    todos.length > 0 ? `Todos:\n${todos.join("\n")}` : "",
  ];
  return { summary: sections.filter(Boolean).join("\n\n"), keepFrom, prunedBefore: history.shaping.prunedBefore };
}

/**
 * `fixed` is the size of the system prompt and the tools, and `scale` how far the provider's counts run above our estimates.
 * With `thorough`, for `/compact`, all but the latest turn is summarised. False when no real room could be made.
 */
export async function compact(
  seat: Seat,
  history: History,
  model: Model,
  { fixed, scale, thorough }: { fixed: number; scale: number; thorough: boolean },
): Promise<boolean> {
  const room = Math.max(model.context / scale - fixed, 500);
  seat.show("thinking", "making room");
  let cut = prune(history, room * AIM);
  if (thorough || sizeAfter(history, cut) > room * (AIM + LEAST_GAIN)) {
    cut = (await summarise(seat, history, model, room, thorough ? 0 : room * LATEST_TURNS)) ?? cut;
  }
  const after = sizeAfter(history, cut);
  if (seat.signal.aborted || after > history.tokens * (1 - LEAST_GAIN)) return false;

  const [tokensBefore, tokensAfter] = [
    Math.round((history.tokens + fixed) * scale),
    Math.round((after + fixed) * scale),
  ];
  seat.append("engine", [{ type: "compaction", id: newId(), ...cut, tokensBefore, tokensAfter }]);
  seat.services.journal.updateSession(seat.sessionId, { contextTokens: tokensAfter });
  return true;
}
