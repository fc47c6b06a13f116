// What the agent loop and the providers say to each other, in no vendor's terms.
import type { Image, Replay, RetryWait, Usage } from "../protocol/chat.ts";
import type { Thinking } from "../protocol/library.ts";

export interface Model {
  /** `provider/id`. */
  ref: string;
  provider: string;
  id: string;
  /** The window in force, in tokens. */
  context: number;
  maxOutput: number;
  vision: boolean;
}

export type UserBlock = { type: "text"; text: string } | ({ type: "image" } & Image);

export interface CallBlock {
  type: "call";
  /** Not empty, and unique in the history that it joins. */
  id: string;
  name: string;
  input: Record<string, unknown>;
  /** Why the call must not run: its arguments were cut off or beyond repair. The model is told this. */
  invalid?: string;
  replay?: Replay;
}

export type ReplyBlock = { type: "text" | "reasoning"; text: string; replay?: Replay } | CallBlock;

export interface CallResult {
  id: string;
  name: string;
  text: string;
  isError: boolean;
  images?: Image[];
}

/**
 * A turn never changes, and stays the same object from one request to the next, so work on it can be cached.
 * No turn is empty, and an assistant turn with calls is followed by one `results` turn that answers them all.
 * User turns can follow each other, or a `results` turn.
 */
export type Turn =
  | { role: "user"; content: UserBlock[] }
  | { role: "assistant"; model: string; content: ReplyBlock[] }
  | { role: "results"; results: CallResult[] };

export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: Record<string, unknown>;
}

export interface ModelRequest {
  model: Model;
  system: string;
  history: readonly Turn[];
  tools: readonly ToolSpec[];
  temperature?: number;
  topP?: number;
  thinking?: Thinking;
  maxOutput?: number;
  /** The same for all requests that share a prefix: the session's id. */
  cacheKey: string;
  /** For titles and the like: one try, and no other model. */
  optional?: boolean;
  signal: AbortSignal;
}

export interface ReplyListener {
  delta(type: "text" | "reasoning", text: string): void;
  /** What has streamed so far is void. With null, the wait is over. */
  retry(wait: RetryWait | null): void;
  /** The request goes on with another model. */
  fallback(model: Model, reason: string): void;
  /** Something that the user should know, such as a prompt that the server cut. */
  warn(text: string): void;
}

export type Reply =
  /** `content` is final, and can differ from the deltas: a call written as text has become a call. */
  | { ok: true; model: Model; content: ReplyBlock[]; stop: "end" | "length"; usage: Usage; cost: number | null }
  /** `window` is the true size, where the error tells it. */
  | { ok: false; kind: "overflow"; message: string; window?: number }
  | { ok: false; kind: "aborted" | "fatal"; message: string };
