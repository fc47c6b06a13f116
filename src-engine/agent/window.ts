import { totalTokens, type Message, type Usage } from "../protocol/chat.ts";
import type { Model, ModelRequest, ToolSpec } from "../providers/types.ts";
import { compact } from "./compaction.ts";
import { History, tokensIn } from "./history.ts";
import { forgetPreamble, Preamble } from "./preamble.ts";
import type { Seat } from "./seat.ts";

const FULL = 0.8;
/** Compactions with no file changed and no word from the user between them, before the agent is taken to be stuck. */
const MOST_FRUITLESS = 8;
/** Beyond this, a provider's count says more about the provider than about the text. */
const MOST_SCALE = 3;

type Request = Pick<ModelRequest, "model" | "system" | "history">;

/** Keeps one agent's requests within its model's window. */
export class ContextWindow {
  readonly #seat: Seat;
  readonly #tools: readonly ToolSpec[];
  #preamble: Preamble;
  #history: History | undefined;
  #system = "";
  #fixed = 0;
  /** Windows that overflow errors showed to be smaller than we were told. */
  readonly #learned = new Map<string, number>();
  #scale = 1;
  #fruitless = 0;
  /** The size at which compaction last failed. It is not tried again until the history has grown. */
  #stuckAt = 0;

  constructor(seat: Seat, tools: readonly ToolSpec[]) {
    this.#seat = seat;
    this.#tools = tools;
    this.#preamble = new Preamble(seat, tools);
  }

  async #load(): Promise<{ model: Model; history: History }> {
    const { sessionId, services } = this.#seat;
    const stated = await this.#seat.model();
    const learned = this.#learned.get(stated.ref);
    const model = learned && learned < stated.context ? { ...stated, context: learned } : stated;
    const { text, toolTokens, since } = await this.#preamble.current(model);
    if (!this.#history || text !== this.#system || this.#history.shaping.window !== model.context) {
      this.#history = new History(services.store.messages, sessionId, model.context, since);
      this.#system = text;
      this.#fixed = tokensIn(text) + toolTokens;
      // The provider's last count is all that tells how dense this conversation is.
      this.#measure(this.#seat.session.contextTokens);
    }
    for (const message of services.store.messages.range(sessionId, this.#history.next)) {
      this.#history.add(message);
      if (message.role === "user") this.#fruitless = 0;
    }
    return { model, history: this.#history };
  }

  get #estimate(): number {
    return this.#fixed + (this.#history?.tokens ?? 0);
  }

  #measure(counted: number): void {
    this.#scale = Math.min(Math.max(1, counted / this.#estimate), MOST_SCALE);
  }

  /** The next request, after making room if the window is nearly full. A string says why there can be none. */
  async request(): Promise<Request | string> {
    let { model, history } = await this.#load();
    if (this.#estimate * this.#scale > model.context * FULL && this.#estimate > this.#stuckAt * 1.05) {
      if (this.#fruitless >= MOST_FRUITLESS) {
        return `The window of ${model.ref} filled ${MOST_FRUITLESS} times with no progress. Split the job, or choose a model with a larger window.`;
      }
      await this.compact(false);
      ({ model, history } = await this.#load());
    }
    return { model, system: this.#system, history: history.turns };
  }

  /** Call with each reply, before its calls run. */
  counted(usage: Usage): void {
    this.#measure(totalTokens(usage) - usage.output);
  }

  /** Call with a reply once its calls have run. It saves reading the message back. */
  add(message: Message): void {
    if (message.index === this.#history?.next) this.#history.add(message);
    if (message.parts.some((part) => part.type === "tool" && (part.diff || part.childId))) this.#fruitless = 0;
  }

  async compact(thorough: boolean): Promise<boolean> {
    const { model, history } = await this.#load();
    const made = await compact(this.#seat, history, model, { fixed: this.#fixed, scale: this.#scale, thorough });
    this.#stuckAt = made ? 0 : this.#estimate;
    if (!made) return false;
    this.#fruitless++;
    forgetPreamble(this.#seat);
    this.#preamble = new Preamble(this.#seat, this.#tools);
    this.#history = undefined;
    return true;
  }

  /** After the provider refused a request as too long. False when it cannot be made shorter. */
  async recover(model: Model, trueWindow: number | undefined): Promise<boolean> {
    const refused = this.#estimate;
    if (trueWindow) this.#scale = Math.min(Math.max(this.#scale, trueWindow / refused), MOST_SCALE);
    this.#learned.set(model.ref, Math.min(trueWindow ?? Infinity, Math.floor(refused * this.#scale)));
    const scale = this.#scale;
    await this.#load();
    this.#scale = scale;
    // A smaller window also cuts an outsize result, which may be enough.
    return (this.#fruitless < MOST_FRUITLESS && (await this.compact(false))) || this.#estimate < refused * 0.9;
  }
}
