// What a model has refused, so that the request can be sent again without it, and later ones never hold it.
import type { Failure } from "./failure.ts";
import type { Turn } from "./types.ts";
import { withoutImages, withoutReasoning } from "./wire/encode.ts";
import type { Ask, WireRequest } from "./wire/wire.ts";

const hasImages = (turn: Turn): boolean =>
  turn.role === "user"
    ? turn.content.some((block) => block.type === "image")
    : turn.role === "results" && turn.results.some((result) => result.images?.length);
const hasReplay = (turn: Turn): boolean => turn.role === "assistant" && turn.content.some((block) => block.replay);

export class Lessons {
  readonly #byModel = new Map<string, Set<string>>();
  /** Turns that a provider refused, and what is sent in their place. Later turns keep their reasoning and images. */
  readonly #mended = new WeakMap<Turn, Turn>();
  #anyMended = false;

  /** The names of refused fields, and a few other habits by name. */
  of(ref: string): Set<string> {
    const lessons = this.#byModel.get(ref) ?? new Set();
    this.#byModel.set(ref, lessons);
    return lessons;
  }

  mend(history: readonly Turn[]): readonly Turn[] {
    return this.#anyMended ? history.map((turn) => this.#mended.get(turn) ?? turn) : history;
  }

  /** Returns whether the request has changed, and so is worth sending again. */
  learn(
    failure: Failure,
    ask: Ask,
    sent: WireRequest,
    original: readonly Turn[],
    warn: (text: string) => void,
  ): boolean {
    const said = failure.details.raw ?? "";
    const { ref } = ask.target.model;
    const lessons = this.of(ref);
    const add = (lesson: string): boolean => !lessons.has(lesson) && Boolean(lessons.add(lesson));
    const strip = (holds: (turn: Turn) => boolean, without: (turn: Turn) => Turn): boolean => {
      const turns = original.filter((turn) => holds(this.#mended.get(turn) ?? turn));
      for (const turn of turns) this.#mended.set(turn, without(this.#mended.get(turn) ?? turn));
      this.#anyMended ||= turns.length > 0;
      return turns.length > 0;
    };

    // llama.cpp and Ollama refuse images under status 500, and LM Studio and OpenRouter under 404.
    if (
      failure.kind !== "quota" &&
      failure.details.status !== 429 &&
      /image|vision|multi-?modal/i.test(failure.message) &&
      ask.history.some(hasImages)
    ) {
      const blind =
        /not support|unsupported content|not a multi|no endpoints|missing data required/i.test(failure.message) &&
        !/format|type/i.test(failure.message);
      if (blind ? add("images") : failure.kind !== "transient" && strip(hasImages, withoutImages)) {
        warn(`${ref} refused an image (${failure.message.slice(0, 160)}), so the request goes on without images.`);
        return true;
      }
    }
    if (/must alternate|role 'user' after role 'tool'/i.test(said)) return add("bridge");
    if (failure.kind !== "refused" && failure.details.status !== 404) return false;
    if (
      /signature|encrypted[_ ]content|`(redacted_)?thinking`.* block|'rs_\w+'/i.test(said) &&
      strip(hasReplay, withoutReasoning)
    )
      return true;
    if (failure.kind !== "refused") return false;
    if (/reasoning_content.*(passed back|missing|required)|missing.*reasoning_content/i.test(said))
      return add("always reasoning");
    if (
      /reasoning_(content|details|text)|messages.{0,60}\breasoning\b/i.test(said) &&
      ask.target.api === "openai" &&
      add("past reasoning")
    )
      return true;
    if (/reasoning\.summary|reasoning summar/i.test(said) && add("summary")) return true;

    const optional = Object.entries(sent.extras).flatMap(([name, value]) => (value === undefined ? [] : name));
    const aliases: Record<string, string> = {
      think: "thinking",
      stream_options: "include_usage",
      output_config: "effort",
    };
    const named = [...optional, ...(ask.target.api === "anthropic" ? ["max_tokens", "cache_control"] : [])].filter(
      (name) => !lessons.has(name) && new RegExp(`\\b(${name}|${aliases[name] ?? name})\\b`).test(said),
    );
    // `store: false` keeps prompts off the provider's disks, and the word is too common to go by.
    return named
      .filter((name) => name !== "store" || /["'`]store\b/.test(said))
      .map(add)
      .includes(true);
  }
}
