import type { Message, Part } from "../src-engine/protocol/chat.ts";
import type { EngineEvent } from "../src-engine/protocol/events.ts";
import { formatTokens } from "../src-engine/protocol/format.ts";
import { printable, progress } from "./output.ts";

/** Tells a run's progress on standard error. On a terminal, the lead's words also stream to standard output. */
export class Narrator {
  /** Whether the answer has been shown as it came. */
  streamed = false;
  readonly #workers = new Map<string, string>();
  readonly #told = new Set<string>();
  readonly #textParts = new Set<string>();
  #held: EngineEvent[] | undefined;
  #midLine = false;
  readonly #verbose: boolean;

  constructor(verbose: boolean) {
    this.#verbose = verbose;
  }

  /** While a question is on screen, news waits. */
  hold(held: boolean): void {
    this.endLine();
    const waiting = this.#held ?? [];
    this.#held = held ? waiting : undefined;
    if (!held) for (const event of waiting) this.hear(event);
  }

  endLine(): void {
    if (this.#midLine) process.stdout.write("\n");
    this.#midLine = false;
  }

  #say(sessionId: string, text: string, style?: Parameters<typeof progress>[1]): void {
    this.endLine();
    const worker = this.#workers.get(sessionId);
    progress(worker ? `  [${worker}] ${text}` : text, style);
  }

  hear(event: EngineEvent): void {
    if (this.#held) return void this.#held.push(event);
    if (event.type === "message.updated") this.#message(event.message);
    else if (event.type === "part.updated") this.#part(event.sessionId, event.part);
    else if (event.type === "part.delta" && this.#textParts.has(event.partId)) {
      process.stdout.write(printable(event.text));
      this.#midLine = !event.text.endsWith("\n");
      this.streamed = true;
    } else if (event.type === "retry.updated" && event.retry) {
      const seconds = Math.max(0, Math.ceil((event.retry.until - Date.now()) / 1000));
      this.#say(
        event.sessionId,
        `${event.retry.reason} Trying again${seconds > 0 ? ` in ${seconds} s` : ""}.`,
        "yellow",
      );
    } else if (event.type === "crew.beat") {
      const { beat } = event;
      if (beat.type === "joined" && !beat.lead) {
        this.#workers.set(beat.id, `${beat.agent} ${this.#workers.size + 1}`);
        this.#say(beat.id, beat.description, "cyan");
      } else if (beat.type === "left" && this.#workers.has(beat.id)) {
        this.#say(
          beat.id,
          `${beat.outcome === "done" ? "✓" : "✗"} ${beat.label}`,
          beat.outcome === "done" ? "green" : "red",
        );
      } else if (beat.type === "activity" && beat.activity === "checking")
        this.#say(beat.id, `check ${beat.label}`, "dim");
    }
  }

  #message({ sessionId, role, status, parts }: Message): void {
    if (role === "assistant" && status === "done" && !this.#workers.has(sessionId)) {
      this.endLine();
      const words = parts.filter((part) => part.type === "text");
      this.streamed = words.some(({ id }) => this.#textParts.has(id));
      const isAnswer = !parts.some(({ type }) => type === "tool");
      if (!isAnswer && !this.streamed) for (const { text } of words) if (text.trim()) this.#say(sessionId, text.trim());
    }
    if (role === "engine") for (const part of parts) this.#part(sessionId, part);
  }

  #part(sessionId: string, part: Part): void {
    if (part.type === "text" && process.stdout.isTTY && !this.#workers.has(sessionId)) this.#textParts.add(part.id);
    // An error ends its run or task, and is told then.
    if (part.type === "notice" && part.level !== "error")
      this.#say(sessionId, part.text, part.level === "info" ? "dim" : "yellow");
    if (part.type === "compaction")
      this.#say(
        sessionId,
        `Compacted ${formatTokens(part.tokensBefore)} tokens to ${formatTokens(part.tokensAfter)}.`,
        "dim",
      );
    if (
      part.type !== "tool" ||
      part.status === "pending" ||
      part.childId ||
      (part.tool === "checks" && part.status !== "error")
    )
      return;
    if (!this.#told.has(part.id)) this.#say(sessionId, `${part.tool} ${part.title.split("\n")[0]}`, "dim");
    this.#told.add(part.id);
    if (this.#verbose && part.status !== "running") this.#say(sessionId, (part.diff ?? part.output).trimEnd(), "dim");
    else if (part.status === "error" || part.status === "refused") {
      const lines = part.output.trim().split("\n");
      const gist = part.tool === "bash" && part.status === "error" ? lines.at(-1) : lines[0];
      this.#say(sessionId, `  ${gist?.slice(0, 300)}`, "yellow");
    }
  }
}
