// Turns a history into bytes. A turn is encoded once, so a long run's step costs only what is new.
import { createHash } from "node:crypto";
import type { ReplyBlock, Turn, UserBlock } from "../types.ts";
import type { Ask, WireRequest } from "./wire.ts";

/** JSON in which half a surrogate pair, which providers refuse, has become a replacement character. */
export function toJson(value: unknown): string {
  const json = JSON.stringify(value);
  return json.includes("\\ud")
    ? json.replace(/\\(?:\\|ud[89a-f]..)/g, (escape) => (escape.length > 2 ? "\ufffd" : escape))
    : json;
}

/** A call id that a provider accepts, the same each time. */
export function fitId(id: string, allowed: RegExp): string {
  return allowed.test(id)
    ? id
    : BigInt(`0x${createHash("sha256").update(id).digest("hex")}`)
        .toString(36)
        .slice(-9);
}

export function encodeItems(items: unknown[]): Buffer {
  return Buffer.from(items.map((item) => `${toJson(item)},`).join(""));
}

const unseen = "[An image is left out here, as this model cannot see it.]";

export function withoutImages(turn: Turn): Turn {
  if (turn.role === "user") {
    return {
      role: "user",
      content: turn.content.map((block): UserBlock =>
        block.type === "image" ? { type: "text", text: unseen } : block,
      ),
    };
  }
  if (turn.role === "assistant") return turn;
  return {
    role: "results",
    results: turn.results.map(({ images, ...result }) =>
      images?.length ? { ...result, text: `${result.text}\n${unseen}` } : result,
    ),
  };
}

export function withoutReasoning(turn: Turn): Turn {
  if (turn.role !== "assistant") return turn;
  const content = turn.content.flatMap(({ replay: _replay, ...block }): ReplyBlock[] =>
    block.type === "reasoning" ? [] : [block],
  );
  return { ...turn, content };
}

const merged = new WeakMap<Turn, { onto: Turn; turn: Turn }>();

/** Chat templates can insist that users and assistants alternate, and a reply that is all thought has nothing to send. */
function alternating(history: readonly Turn[]): Turn[] {
  const turns: Turn[] = [];
  for (const turn of history) {
    const last = turns.at(-1);
    if (
      turn.role === "assistant" &&
      !turn.content.some((block) => block.type === "call" || (block.type === "text" && block.text.trim()))
    )
      continue;
    if (turn.role !== "user" || last?.role !== "user") {
      turns.push(turn);
      continue;
    }
    let held = merged.get(turn);
    if (held?.onto !== last)
      merged.set(turn, (held = { onto: last, turn: { role: "user", content: [...last.content, ...turn.content] } }));
    turns[turns.length - 1] = held.turn;
  }
  return turns;
}

export interface Place {
  afterResults: boolean;
  /** Put a cache mark on it. */
  marked: boolean;
}

const encoded = new WeakMap<Turn, { style: string; afterResults: boolean; bytes: Buffer }>();

export function encodeHistory(ask: Ask, render: (turn: Turn, place: Place) => unknown[], markLast = false): Buffer[] {
  const { model, api } = ask.target;
  const vision = model.vision && !ask.lessons.has("images");
  const style = [model.ref, api, vision, ...ask.lessons].join(" ");
  const turns = alternating(ask.history);
  return turns.map((turn, index) => {
    const afterResults = turns[index - 1]?.role === "results";
    const marked = markLast && index === turns.length - 1;
    const held = encoded.get(turn);
    if (!marked && held?.style === style && held.afterResults === afterResults) return held.bytes;
    const foreign = turn.role === "assistant" && turn.model !== model.ref;
    const seen = foreign ? withoutReasoning(turn) : vision ? turn : withoutImages(turn);
    const bytes = encodeItems(render(seen, { afterResults, marked }));
    if (!marked) encoded.set(turn, { style, afterResults, bytes });
    return bytes;
  });
}

export function encodeBody({ fields, extras, list: [name, items] }: WireRequest, refused: ReadonlySet<string>): Buffer {
  const kept = Object.entries(extras).filter(([key]) => !refused.has(key));
  const head = Buffer.from(`${toJson({ ...fields, ...Object.fromEntries(kept) }).slice(0, -1)},"${name}":[`);
  const parts = [head, ...items.filter((item) => item.length > 0)];
  const last = parts.pop() as Buffer;
  return Buffer.concat([...parts, last === head ? last : last.subarray(0, -1), Buffer.from("]}")]);
}
