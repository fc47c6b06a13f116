// A reply as it arrives, in no vendor's terms, and the checks that make it final.
import type { Replay, Usage } from "../protocol/chat.ts";
import { parseArguments } from "./arguments.ts";
import { parseText } from "./text-calls.ts";
import { TextGate } from "./text-gate.ts";
import type { CallBlock, ReplyBlock, ReplyListener, ToolSpec, Turn } from "./types.ts";

/** `full`: the window ran out. */
export type Stop = "end" | "length" | "full" | "refusal";

export interface DraftText {
  type: "text" | "reasoning";
  text: string;
  replay?: Replay;
}

export interface DraftCall {
  type: "call";
  id: string;
  name: string;
  json: string;
  replay?: Replay;
}

const cutOff =
  "The reply reached its output limit in the middle of this call, so it did not run. Send it again in smaller pieces.";
const malformed = "The arguments of this call were not a valid JSON object, so it did not run. Send it again.";

function usedIds(history: readonly Turn[]): Set<string> {
  const ids = new Set<string>();
  for (const turn of history) if (turn.role === "results") for (const { id } of turn.results) ids.add(id);
  return ids;
}

export class Draft {
  usage: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  /** Unset until the server has said that the reply is over. */
  stop: Stop | undefined;
  /** The server is one that cuts long prompts without a word. */
  mayTruncate = false;
  readonly calls: DraftCall[] = [];
  readonly #blocks: (DraftText | DraftCall)[] = [];
  readonly #listener: Pick<ReplyListener, "delta">;
  readonly #tools: readonly ToolSpec[];
  readonly #gate: TextGate;

  /** `tools` are those that may be called in text. */
  constructor(listener: Pick<ReplyListener, "delta">, tools: readonly ToolSpec[]) {
    this.#listener = listener;
    this.#tools = tools;
    this.#gate = new TextGate(
      {
        reasoning: (text) => this.reasoning(text),
        text: (text) => (this.#current("text").text += text),
        show: (text) => listener.delta("text", text),
      },
      tools.length > 0,
    );
  }

  get isBlank(): boolean {
    return this.#blocks.length === 0;
  }

  /** Starts a block, where the wire format keeps blocks apart. */
  open(type: DraftText["type"], replay?: Replay): DraftText {
    const block: DraftText = { type, text: "", replay };
    this.#blocks.push(block);
    return block;
  }

  last(type: DraftText["type"]): DraftText | undefined {
    return this.#blocks.findLast((block): block is DraftText => block.type === type);
  }

  text(piece: string): void {
    if (piece) this.#gate.push(piece);
  }

  /** `field` is where it came from, and where it must go back. */
  reasoning(piece: string, field?: string): void {
    if (!piece) return;
    const block = this.#current("reasoning");
    block.text += piece;
    if (field) (block.replay ??= {})["field"] = field;
    this.#listener.delta("reasoning", piece);
  }

  /** Keeps opaque fields that must go back with the reasoning. */
  keep(replay: Replay): void {
    if (!this.last("reasoning")) this.#blocks.unshift({ type: "reasoning", text: "" });
    Object.assign(((this.last("reasoning") as DraftText).replay ??= {}), replay);
  }

  call(known: Partial<DraftCall> = {}): DraftCall {
    const call: DraftCall = { type: "call", id: "", name: "", json: "", ...known };
    this.calls.push(call);
    this.#blocks.push(call);
    return call;
  }

  finish(history: readonly Turn[], oneCall: boolean): ReplyBlock[] {
    const held = this.#gate.end();
    const tools = this.calls.length === 0 ? this.#tools : [];
    let rewritten = false;
    const blocks = this.#blocks.flatMap((block): (DraftText | DraftCall)[] => {
      if (block.type !== "text") return [block];
      const { text, thought, calls } = parseText(block.text, tools);
      rewritten ||= text !== block.text;
      return [
        { type: "reasoning", text: thought },
        { ...block, text },
        ...calls.map((call) => ({ type: "call" as const, id: "", ...call })),
      ];
    });
    if (held.trim() && !rewritten) this.#listener.delta("text", held);

    const calls = blocks.filter((block) => block.type === "call").filter(({ name, json }) => name || json);
    const ids = calls.length > 0 ? usedIds(history) : new Set<string>();
    return blocks.flatMap((block): ReplyBlock[] => {
      if (block.type !== "call")
        return block.text.trim() || (block.type === "reasoning" && block.replay) ? [block] : [];
      const wanted = oneCall ? block === calls[0] : block.name || block.json;
      return wanted ? [this.#settle(block, ids, block === calls.at(-1))] : [];
    });
  }

  #current(type: DraftText["type"]): DraftText {
    const last = this.#blocks.at(-1);
    return last?.type === type ? last : this.open(type);
  }

  #settle({ id: given, name: written, json, replay }: DraftCall, ids: Set<string>, isLast: boolean): CallBlock {
    const id =
      given && !ids.has(given) ? String(given) : `call_${crypto.randomUUID().replaceAll("-", "").slice(0, 24)}`;
    ids.add(id);
    // Templates leak into names, and a name that a provider refuses would fail every later request.
    const name =
      written
        .trim()
        .replace(/^functions\.|(:\d+|<\|.*)$/g, "")
        .replace(/[^\w-]/g, "_")
        .slice(0, 64) || "unnamed";
    const input = parseArguments(json);
    const cut = isLast && this.stop !== "end" && (!input || Object.keys(input).length === 0);
    return {
      type: "call",
      id,
      name,
      input: input ?? {},
      ...(replay && { replay }),
      ...(cut ? { invalid: cutOff } : input ? {} : { invalid: malformed }),
    };
  }
}
