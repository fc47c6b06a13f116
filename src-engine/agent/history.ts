// Turns a stored transcript into what a model is sent, repairing whatever a stop or a crash left open.
import type { AttachmentPart, CompactionPart, Message, Part, ToolPart } from "../protocol/chat.ts";
import type { CallResult, ReplyBlock, Turn, UserBlock } from "../providers/types.ts";
import type { Messages } from "../store/messages.ts";

export const CHARACTERS_PER_TOKEN = 4;
const IMAGE_TOKENS = 1500;
/** The share of the window that the results of one reply may fill. */
const RESULTS_SHARE = 0.4;
/** Shorter output saves too little to be worth dropping. */
const KEEP_UP_TO = 300;
const DROPPED = "[Old output dropped to save room. Call the tool again if you still need it.]";

export const NEVER_RAN = "The run was stopped before this call began. It did nothing.";
export const CUT_OFF =
  "The run was interrupted during this call. It may have done part of its work: check before you repeat it.";

export interface Shaping {
  window: number;
  /** Tool output before this message index is dropped. */
  prunedBefore: number;
  /** Reasoning before this index is dropped: providers bind it to a prefix that has since changed. */
  reasoningFrom: number;
}

export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.floor(limit / 2);
  const gap = `\n[… ${text.length - 2 * half} characters left out …]\n`;
  return (text.slice(0, half) + gap + text.slice(text.length - half)).toWellFormed();
}

function attachmentBlock({ name, mime, data, text }: AttachmentPart, pruned: boolean): UserBlock {
  if (pruned) return { type: "text", text: `[The attachment ${name} was dropped to save room.]` };
  if (text !== undefined || !data)
    return { type: "text", text: `<attachment name=${JSON.stringify(name)}>\n${text ?? ""}\n</attachment>` };
  return { type: "image", mime, data };
}

function userBlocks(part: Part, pruned: boolean): UserBlock[] {
  if (part.type === "attachment") return [attachmentBlock(part, pruned)];
  if (part.type === "tool") return [{ type: "text", text: `<output>\n${pruned ? DROPPED : part.output}\n</output>` }];
  const text = part.type === "text" ? (part.expanded ?? part.text) : part.type === "notice" ? part.forModel : undefined;
  return text?.trim() ? [{ type: "text", text }] : [];
}

function replyBlocks(part: Part, withReasoning: boolean): ReplyBlock[] {
  if (part.type === "tool")
    return [{ type: "call", id: part.callId, name: part.tool, input: part.input, replay: part.replay }];
  if (part.type === "text" && part.text.trim()) return [{ type: "text", text: part.text, replay: part.replay }];
  if (part.type === "reasoning" && withReasoning) return [{ type: "reasoning", text: part.text, replay: part.replay }];
  return [];
}

function results(calls: ToolPart[], pruned: boolean, window: number): CallResult[] {
  const room = window * RESULTS_SHARE * CHARACTERS_PER_TOKEN;
  const fits = calls.reduce((sum, call) => sum + call.output.length, 0) <= room;
  return calls.map(({ callId: id, tool: name, status, output, images }) => {
    if (status === "pending" || status === "running")
      return { id, name, isError: true, text: status === "pending" ? NEVER_RAN : CUT_OFF };
    const isError = status !== "done";
    // A subagent's report cannot be fetched again.
    if (pruned && name !== "task")
      return { id, name, isError, text: output.length > KEEP_UP_TO ? DROPPED : output || DROPPED };
    return { id, name, isError, images, text: (fits ? output : clip(output, room / calls.length)) || "(no output)" };
  });
}

export function turnsOf(message: Message, shaping: Shaping): Turn[] {
  const pruned = message.index < shaping.prunedBefore;
  if (message.role !== "assistant") {
    const content = message.parts.flatMap((part) => userBlocks(part, pruned));
    return content.length > 0 ? [{ role: "user", content }] : [];
  }
  if (message.status !== "done") return [];
  const content = message.parts.flatMap((part) => replyBlocks(part, message.index >= shaping.reasoningFrom));
  if (content.every((block) => block.type === "reasoning")) return [];
  const reply: Turn = { role: "assistant", model: message.model ?? "", content };
  const calls = message.parts.filter((part) => part.type === "tool");
  return calls.length > 0 ? [reply, { role: "results", results: results(calls, pruned, shaping.window) }] : [reply];
}

/** A turn as plain text, for a model that is to read the conversation and not continue it. */
export function asLog(turn: Turn): string {
  if (turn.role === "results")
    return turn.results.map(({ name, text }) => `[${name} result] ${clip(text, 1200)}`).join("\n");
  const lines = turn.content.map((block) => {
    if (block.type === "call") return `[${block.name} call] ${clip(JSON.stringify(block.input), 800)}`;
    return block.type === "text" ? `[${turn.role}] ${clip(block.text, 6000)}` : "";
  });
  return lines.filter(Boolean).join("\n");
}

/** An estimate that needs no tokenizer. By bytes, since text outside ASCII takes more tokens a character. */
export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / CHARACTERS_PER_TOKEN);
}

export function tokensOf(turns: readonly Turn[]): number {
  let tokens = 0;
  for (const turn of turns) {
    if (turn.role === "results") {
      for (const { text, images } of turn.results) tokens += tokensIn(text) + (images?.length ?? 0) * IMAGE_TOKENS + 8;
      continue;
    }
    for (const block of turn.content) {
      if (block.type === "image") tokens += IMAGE_TOKENS;
      else tokens += tokensIn(block.type === "call" ? JSON.stringify(block.input) : block.text) + 8;
    }
  }
  return tokens;
}

/** What the model sees of one session: the latest summary, and the messages that it does not stand in for. */
export class History {
  readonly compaction: CompactionPart | undefined;
  readonly shaping: Shaping;
  readonly messages: Message[] = [];
  readonly turns: Turn[] = [];
  tokens = 0;

  constructor(stored: Messages, sessionId: string, window: number, promptSince: number) {
    const holder = stored.lastWith(sessionId, "engine", "compaction");
    this.compaction = holder?.parts.find((part) => part.type === "compaction");
    const reasoningFrom = Math.max(holder?.index ?? 0, promptSince);
    this.shaping = { window, prunedBefore: this.compaction?.prunedBefore ?? 0, reasoningFrom };
    if (this.compaction?.summary)
      this.#push([{ role: "user", content: [{ type: "text", text: this.compaction.summary }] }]);
    for (const message of stored.range(sessionId, this.compaction?.keepFrom ?? 0)) this.add(message);
  }

  /** For a message that will not change again. */
  add(message: Message): void {
    this.messages.push(message);
    this.#push(turnsOf(message, this.shaping));
  }

  /** The index of the first stored message that is not yet here. */
  get next(): number {
    return (this.messages.at(-1)?.index ?? (this.compaction?.keepFrom ?? 0) - 1) + 1;
  }

  #push(turns: Turn[]): void {
    this.turns.push(...turns);
    this.tokens += tokensOf(turns);
  }
}
