import type { Message, ReasoningPart, TextPart } from "../protocol/chat.ts";
import { newId } from "../support/ids.ts";
import type { Seat } from "./seat.ts";

const FRAME_MS = 16;
const STORE_MS = 200;

/** A reply while it streams: its text is published at most once a frame, and stored several times a second. */
export class StreamedMessage {
  readonly #seat: Seat;
  readonly #model: string;
  #message: Message | undefined;
  #parts: (TextPart | ReasoningPart)[] = [];
  #openedAt = 0;
  /** Text of the last part that is not yet published, and how much is. */
  #unsent = "";
  #sent = 0;
  #frame: NodeJS.Timeout | undefined;
  #storing: NodeJS.Timeout | undefined;

  constructor(seat: Seat, model: string) {
    this.#seat = seat;
    this.#model = model;
  }

  add(type: "text" | "reasoning", text: string): void {
    if (this.#parts.at(-1)?.type !== type) this.#open(type);
    this.#unsent += text;
    this.#frame ??= setTimeout(() => this.#flush(), FRAME_MS);
    this.#storing ??= setTimeout(() => this.#store(), STORE_MS);
  }

  #open(type: "text" | "reasoning"): void {
    const { journal } = this.#seat.services;
    this.#message ??= this.#seat.append("assistant", [], { status: "streaming", model: this.#model });
    const last = this.#close();
    if (last) journal.savePart(this.#message, this.#parts.length - 1, { ...last });
    const part = { type, id: newId(), text: "" };
    journal.savePart(this.#message, this.#parts.push(part) - 1, { ...part });
    this.#openedAt = Date.now();
    this.#sent = 0;
  }

  #close(): TextPart | ReasoningPart | undefined {
    this.#flush();
    const last = this.#parts.at(-1);
    if (last?.type === "reasoning") last.durationMs ??= Date.now() - this.#openedAt;
    return last;
  }

  #flush(): void {
    clearTimeout(this.#frame);
    this.#frame = undefined;
    const part = this.#parts.at(-1);
    if (!this.#message || !part || !this.#unsent) return;
    const { sessionId, index: messageIndex } = this.#message;
    const delta = { sessionId, messageIndex, partId: part.id, offset: this.#sent, text: this.#unsent };
    part.text += this.#unsent;
    this.#sent += this.#unsent.length;
    this.#unsent = "";
    this.#seat.services.journal.publish({ type: "part.delta", ...delta });
  }

  #store(): void {
    this.#storing = undefined;
    this.#flush();
    const part = this.#parts.at(-1);
    try {
      if (this.#message && part)
        this.#seat.services.store.messages.savePart(this.#message.id, this.#parts.length - 1, part);
    } catch {
      // A timer has nobody to tell. The same fault meets the final save, which fails the run.
    }
  }

  /** The message as far as it has been published, which is ahead of the store. */
  get live(): Message | undefined {
    return this.#message && { ...this.#message, parts: this.#parts.map((part) => ({ ...part })) };
  }

  /** Drops what has streamed, before another try. */
  reset(): void {
    this.#unsent = "";
    if (!this.#message || this.#parts.length === 0) return;
    this.#parts = [];
    this.#seat.services.journal.save({ ...this.#message, parts: [] });
  }

  /** Ends the stream, and gives what it had made. */
  end(): Message | undefined {
    this.#close();
    clearTimeout(this.#storing);
    return this.live;
  }
}
