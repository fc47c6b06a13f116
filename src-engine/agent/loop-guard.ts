import { hash } from "node:crypto";
import type { Message } from "../protocol/chat.ts";

const LONGEST_CYCLE = 4;
const WARN_AT = 4;
const STOP_AT = 8;

/** Notices an agent that goes round in a circle: the same calls with the same results. A new result is progress. */
export class LoopGuard {
  #steps: string[] = [];

  observe(message: Message): "fine" | "warn" | "stop" {
    const calls = message.parts.flatMap((part) =>
      part.type === "tool" ? [part.tool, JSON.stringify(part.input), part.output] : [],
    );
    this.#steps = [hash("sha1", calls.join("\0")), ...this.#steps.slice(0, LONGEST_CYCLE * STOP_AT)];
    for (let period = 1; period <= LONGEST_CYCLE; period++) {
      let length = period;
      while (length < this.#steps.length && this.#steps[length] === this.#steps[length - period]) length++;
      if (length >= period * STOP_AT) return "stop";
      if (length === period * WARN_AT) return "warn";
    }
    return "fine";
  }
}
