// The part of a transcript that a view has loaded, and how events change it.
import type { Message, Part, TranscriptPage } from "./chat.ts";
import type { EngineEvent } from "./events.ts";

export interface TranscriptView {
  sessionId: string;
  total: number;
  /** By index. Only the pages that were fetched, and what has arrived since. */
  messages: Readonly<Record<number, Message>>;
}

export function emptyTranscript(sessionId: string): TranscriptView {
  return { sessionId, total: 0, messages: {} };
}

export function addPage(view: TranscriptView, page: TranscriptPage): TranscriptView {
  const fetched = Object.fromEntries(page.messages.map((message) => [message.index, message]));
  return { ...view, total: page.total, messages: { ...view.messages, ...fetched } };
}

function withParts(view: TranscriptView, index: number, change: (parts: Part[]) => Part[]): TranscriptView {
  const message = view.messages[index];
  if (!message) return view;
  return { ...view, messages: { ...view.messages, [index]: { ...message, parts: change(message.parts) } } };
}

export function reduceTranscript(view: TranscriptView, event: EngineEvent): TranscriptView {
  if (event.type === "message.updated") {
    const { message } = event;
    if (message.sessionId !== view.sessionId) return view;
    return addPage(view, { total: Math.max(view.total, message.index + 1), messages: [message] });
  }
  if (!("sessionId" in event) || event.sessionId !== view.sessionId) return view;
  switch (event.type) {
    case "part.updated":
      return withParts(view, event.messageIndex, (parts) => {
        const at = parts.findIndex((part) => part.id === event.part.id);
        return at < 0 ? [...parts, event.part] : parts.with(at, event.part);
      });
    case "part.delta":
      return withParts(view, event.messageIndex, (parts) =>
        parts.map((part) => {
          if (part.id !== event.partId || (part.type !== "text" && part.type !== "reasoning")) return part;
          return { ...part, text: part.text + event.text.slice(Math.max(0, part.text.length - event.offset)) };
        }),
      );
    case "transcript.changed": {
      const kept = Object.entries(view.messages).filter(([index]) => Number(index) < event.from);
      return { ...view, total: event.total, messages: Object.fromEntries(kept) };
    }
    default:
      return view;
  }
}
