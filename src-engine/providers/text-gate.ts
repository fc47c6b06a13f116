// Sorts a reply's text as it streams: a leading <think> block is reasoning, and what may be a call is held back.

const opener = "<think>";
const closer = "</think>";
const markers = ["<tool_call>", "<function=", "[TOOL_CALLS]", "[TOOL_REQUEST]", "<|python_tag|>"];
const jsonStarts = ['{"name"', '{"type"', '{"function"', '[{"name"'].flatMap((start) => [
  start,
  `\`\`\`${start}`,
  `\`\`\`json${start}`,
]);
/** A reply that opens with more white space than this is not waited for. */
const longestStart = 200;

export interface GateOutput {
  reasoning(text: string): void;
  /** All of the answer goes here, at once. */
  text(text: string): void;
  /** And here, once it is fit to be shown. */
  show(text: string): void;
}

export class TextGate {
  readonly #out: GateOutput;
  readonly #watchForCalls: boolean;
  #state: "start" | "thinking" | "thought" | "opening" | "open" | "held" = "start";
  #pending = "";
  /** Inside code, a marker is only quoted. */
  #backticks = 0;

  constructor(out: GateOutput, watchForCalls: boolean) {
    this.#out = out;
    this.#watchForCalls = watchForCalls;
  }

  push(piece: string): void {
    if (this.#state === "start") return this.#start(this.#take() + piece);
    if (this.#state === "thinking") return this.#think(this.#take() + piece);
    if (this.#state === "thought") return this.#answer(piece.trimStart());
    this.#out.text(piece);
    if (this.#state === "held") this.#pending += piece;
    else if (this.#state === "opening") this.#open(this.#take() + piece);
    else this.#pass(this.#take() + piece);
  }

  /** Gives the text that was held back. */
  end(): string {
    const pending = this.#take();
    if (this.#state === "thinking") this.#out.reasoning(pending);
    else if (this.#state === "start" && pending) this.#out.text(pending);
    return this.#state === "thinking" ? "" : pending;
  }

  #take(): string {
    const pending = this.#pending;
    this.#pending = "";
    return pending;
  }

  #start(text: string): void {
    const head = text.trimStart();
    if (head.startsWith(opener)) {
      this.#state = "thinking";
      this.#think(head.slice(opener.length));
    } else if (opener.startsWith(head) && text.length < longestStart) this.#pending = text;
    else this.#answer(text);
  }

  #think(text: string): void {
    const end = text.indexOf(closer);
    const tag = text.lastIndexOf("<");
    const until = end >= 0 ? end : tag >= 0 && closer.startsWith(text.slice(tag)) ? tag : text.length;
    this.#out.reasoning(text.slice(0, until));
    if (end < 0) this.#pending = text.slice(until);
    else {
      this.#state = "thought";
      this.push(text.slice(end + closer.length));
    }
  }

  #answer(text: string): void {
    if (!text) return;
    this.#state = this.#watchForCalls ? "opening" : "open";
    this.push(text);
  }

  #open(text: string): void {
    const head = text.slice(0, longestStart).replace(/\s+/g, "");
    if (jsonStarts.some((start) => head.startsWith(start))) this.#state = "held";
    else if (text.length >= longestStart || !jsonStarts.some((start) => start.startsWith(head))) {
      this.#state = "open";
      return this.#pass(text);
    }
    this.#pending = text;
  }

  #pass(text: string): void {
    let until = text.length;
    if (this.#watchForCalls && /[<[`]/.test(text)) {
      for (const { 0: char, index } of text.matchAll(/[<[`]/g)) {
        if (char === "`") this.#backticks++;
        if (char === "`" || this.#backticks % 2 === 1) continue;
        const rest = text.slice(index, index + 16);
        if (markers.some((marker) => rest.startsWith(marker))) this.#state = "held";
        else if (!markers.some((marker) => marker.startsWith(rest))) continue;
        until = index;
        this.#pending = text.slice(index);
        break;
      }
    }
    if (until > 0) this.#out.show(text.slice(0, until));
  }
}
