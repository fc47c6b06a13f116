// How a message's parts become lines. A run of reads folds into one, also across the steps of a turn.
import type { Message, Part, ToolPart } from "../../src-engine/protocol/chat.ts";
import { plural } from "../../src-engine/protocol/format.ts";

type Messages = Readonly<Record<number, Message>>;

/** A fold ends at each multiple of this, so that it never needs a page that is not loaded. */
const FOLD_SPAN = 25;

export function isLook(part: Part): part is ToolPart {
  return (
    part.type === "tool" &&
    ["read", "glob", "grep"].includes(part.tool) &&
    part.status !== "error" &&
    part.status !== "refused"
  );
}

function visibleParts(message: Message | undefined): Part[] {
  return message?.parts.filter((part) => (part.type !== "text" && part.type !== "reasoning") || part.text.trim()) ?? [];
}

function joinsPrevious(messages: Messages, index: number): boolean {
  const own = visibleParts(messages[index]);
  const before = visibleParts(messages[index - 1]).at(-1);
  return index % FOLD_SPAN !== 0 && own.length > 0 && own.every(isLook) && before !== undefined && isLook(before);
}

/** The parts that this message's row draws: none if they went to an earlier row, and more if later ones came here. */
export function partsOfRow(messages: Messages, index: number): Part[] {
  if (joinsPrevious(messages, index)) return [];
  const parts = visibleParts(messages[index]);
  for (let next = index + 1; joinsPrevious(messages, next); next++) parts.push(...visibleParts(messages[next]));
  return parts;
}

export function foldLooks(parts: Part[]): (Part | ToolPart[])[] {
  const lines: (Part | ToolPart[])[] = [];
  for (const part of parts) {
    const last = lines.at(-1);
    if (!isLook(part)) lines.push(part);
    else if (Array.isArray(last)) last.push(part);
    else lines.push([part]);
  }
  return lines;
}

export function describeLooks(looks: ToolPart[]): string {
  const files = new Set(looks.filter(({ tool }) => tool === "read").map(({ title }) => title)).size;
  const searches = looks.filter(({ tool }) => tool !== "read").length;
  const searched = searches === 1 ? "once" : `${searches} times`;
  if (files === 0) return `Searched ${searched}`;
  return `Read ${plural(files, "file")}${searches > 0 ? `, searched ${searched}` : ""}`;
}

export function textOf({ parts }: Message): string {
  return parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n");
}
