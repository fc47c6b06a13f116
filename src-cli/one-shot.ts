import { buffer } from "node:stream/consumers";
import { BarnError } from "../src-engine/protocol/errors.ts";
import { MAX_PROMPT_CHARACTERS } from "../src-engine/protocol/chat.ts";
import { follow } from "./follow.ts";
import { withEngine, type RunFlags } from "./host.ts";
import { sessionFor } from "./sessions.ts";

export interface OneShotFlags extends RunFlags {
  check?: string[];
  budget?: number;
}

async function* limited(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of input) {
    if ((bytes += chunk.length) > 4 * MAX_PROMPT_CHARACTERS)
      throw new BarnError("usage", "A prompt can hold 2,000,000 characters at most.");
    yield chunk;
  }
}

/** The words of a command line as one prompt. A lone "-" means standard input. */
export async function promptFrom(words: string[]): Promise<string> {
  return words.join(" ") === "-" ? new TextDecoder().decode(await buffer(limited(process.stdin))) : words.join(" ");
}

export async function runOnce(text: string, flags: OneShotFlags): Promise<void> {
  await withEngine(flags, async (engine) => {
    const { id: sessionId, title } = await sessionFor(engine, flags);
    try {
      await follow(engine, flags, () =>
        engine.call("session.prompt", { sessionId, text, checks: flags.check, budget: flags.budget }),
      );
    } catch (error) {
      // A prompt that was turned down leaves no empty chat behind.
      const { total } = await engine.call("session.messages", { sessionId, count: 1 });
      if (!title && total === 0) await engine.call("session.delete", { sessionId });
      throw error;
    }
  });
}
