// OpenAI's Chat Completions, and the many servers that nearly speak it.
import type {
  ChatCompletionChunk,
  ChatCompletionContentPart,
  ChatCompletionCreateParams,
  ChatCompletionMessageParam,
} from "openai/resources/chat/completions";
import type { CompletionUsage } from "openai/resources/completions";
import type { Usage } from "../../protocol/chat.ts";
import { endpoint } from "../connection.ts";
import type { Draft, DraftCall, Stop } from "../draft.ts";
import { isRecord, streamFailure, tryJson } from "../failure.ts";
import type { ReplyBlock, Turn, UserBlock } from "../types.ts";
import { encodeHistory, encodeItems, fitId, type Place, toJson } from "./encode.ts";
import { doneMark } from "./framing.ts";
import {
  type Ask,
  dataUrl,
  effortOf,
  resultText,
  rootSchema,
  samplingOf,
  type Wire,
  type WireRequest,
} from "./wire.ts";

type Message = ChatCompletionMessageParam & Record<string, unknown>;
const reasoningFields = ["reasoning_content", "reasoning", "reasoning_text"] as const;

function userContent(blocks: UserBlock[]): string | ChatCompletionContentPart[] {
  if (blocks.every((block) => block.type === "text")) return blocks.map((block) => block.text).join("\n\n");
  return blocks.map((block) =>
    block.type === "text" ? block : { type: "image_url", image_url: { url: dataUrl(block) } },
  );
}

function withCacheMark(message: Message): Message {
  const parts: object[] =
    typeof message.content === "string" ? [{ type: "text", text: message.content }] : (message.content ?? []);
  return {
    ...message,
    content: parts.map((part, at) =>
      at < parts.length - 1 ? part : { ...part, cache_control: { type: "ephemeral" } },
    ),
  } as Message;
}

const callId = (id: string, { target }: Ask): string =>
  fitId(id, target.connection.quirks.mistral ? /^[a-z0-9]{9}$/i : /^.{1,40}$/);

function assistantMessage(blocks: ReplyBlock[], ask: Ask): Message {
  const { quirks } = ask.target.connection;
  const text = blocks.flatMap((block) => (block.type === "text" ? block.text : [])).join("");
  const message: Message = { role: "assistant", content: text };
  const calls = blocks.filter((block) => block.type === "call");
  // Gemini wants a signature on a reply's first call, and takes this one for calls that it did not make.
  const unsigned =
    quirks.gemini && !calls.some((call) => call.replay)
      ? { google: { thought_signature: "skip_thought_signature_validator" } }
      : undefined;
  if (calls.length > 0) {
    message.tool_calls = calls.map(({ id, name, input, replay }, at) => ({
      id: callId(id, ask),
      type: "function",
      function: { name, arguments: toJson(input) },
      extra_content: replay?.["extra_content"] ?? (at === 0 ? unsigned : undefined),
    }));
  }
  if (quirks.refusesReasoning || ask.lessons.has("past reasoning")) return message;
  if (ask.target.facts.reasoning?.alwaysReplayed || ask.lessons.has("always reasoning"))
    message["reasoning_content"] = "";
  for (const block of blocks) {
    if (block.type !== "reasoning" || !block.replay) continue;
    const { field, ...opaque } = block.replay;
    Object.assign(message, opaque);
    if (field === "content") {
      const thought = { type: "thinking", thinking: [{ type: "text", text: block.text }] };
      Object.assign(message, { content: text ? [thought, { type: "text", text }] : [thought] });
    } else if (typeof field === "string" && !opaque["reasoning_details"])
      message[field] = String(message[field] ?? "") + block.text;
  }
  return message;
}

function messagesOf(turn: Turn, { afterResults }: Place, ask: Ask): Message[] {
  const bridge: Message[] =
    ask.target.connection.quirks.mistral || ask.lessons.has("bridge")
      ? [{ role: "assistant", content: "I have the results." }]
      : [];
  if (turn.role === "assistant") return [assistantMessage(turn.content, ask)];
  if (turn.role === "user")
    return [...(afterResults ? bridge : []), { role: "user", content: userContent(turn.content) }];
  const results = turn.results.map((result): Message => ({
    role: "tool",
    tool_call_id: callId(result.id, ask),
    content: resultText(result),
  }));
  // A tool message holds text only.
  const images = turn.results
    .flatMap((result) => result.images ?? [])
    .map((image): UserBlock => ({ type: "image", ...image }));
  if (images.length === 0) return results;
  return [
    ...results,
    ...bridge,
    { role: "user", content: userContent([{ type: "text", text: "The images from those results:" }, ...images]) },
  ];
}

function thinkingFields({ target, thinking }: Ask): object {
  const {
    facts: { reasoning },
    connection: { quirks },
  } = target;
  if (!thinking || reasoning === null) return {};
  const effort = effortOf(thinking, reasoning);
  const on = thinking !== "off" || (reasoning !== undefined && !reasoning.off);
  if (quirks.thinking === "template")
    return { chat_template_kwargs: { enable_thinking: on }, reasoning_effort: on ? effort : undefined };
  if (quirks.thinking === "effort-object") return { reasoning: effort && { effort } };
  if (quirks.thinking === "enabled-object") return { reasoning: { enabled: on } };
  if (!reasoning?.toggle) return { reasoning_effort: effort };
  const kept = on && quirks.toolFields ? { clear_thinking: false } : {};
  return { thinking: { type: on ? "enabled" : "disabled", ...kept }, reasoning_effort: on ? effort : undefined };
}

function constAsEnum(schema: Record<string, unknown>): Record<string, unknown> {
  return JSON.parse(JSON.stringify(schema), (key, value: unknown) => {
    if (!isRecord(value) || key === "properties" || !("const" in value)) return value;
    const { const: only, ...rest } = value;
    return { ...rest, enum: [only] };
  }) as Record<string, unknown>;
}

function request(ask: Ask): WireRequest {
  const { target, tools, stream, system } = ask;
  const { quirks, config, baseUrl } = target.connection;
  const marks = Boolean(quirks.cacheMarks) && target.model.id.includes("anthropic/");
  const render = (turn: Turn, place: Place): Message[] =>
    messagesOf(turn, place, ask).map((message, at, all) =>
      place.marked && at === all.length - 1 ? withCacheMark(message) : message,
    );
  const opening: Message[] = system ? [{ role: "system", content: system }] : [];
  const limitField = quirks.limitField ?? (ask.lessons.has("max_tokens") ? "max_completion_tokens" : "max_tokens");
  const offered = tools.map(({ name, description, parameters }) => ({
    type: "function" as const,
    function: { name, description, parameters: rootSchema(quirks.gemini ? constAsEnum(parameters) : parameters) },
  }));
  return {
    url: endpoint(baseUrl, `${target.connection.row.mounts?.openai ?? ""}/chat/completions`),
    fields: {
      model: target.model.id,
      stream,
      tools: offered.length > 0 ? offered : undefined,
    } satisfies Partial<ChatCompletionCreateParams>,
    extras: {
      stream_options: stream && !quirks.mistral ? { include_usage: true } : undefined,
      [limitField]: ask.limit,
      ...samplingOf(ask),
      ...thinkingFields(ask),
      parallel_tool_calls: offered.length > 0 ? config.parallel_tool_calls : undefined,
      prompt_cache_key: quirks.cacheKey ? ask.cacheKey.slice(0, 64) : undefined,
      ...(stream && offered.length > 0 && quirks.toolFields),
    },
    list: [
      "messages",
      [encodeItems(marks ? opening.map(withCacheMark) : opening), ...encodeHistory(ask, render, marks)],
    ],
  };
}

type CallDelta = Partial<Omit<ChatCompletionChunk.Choice.Delta.ToolCall, "function">> & {
  function?: { name?: string; arguments?: unknown };
  extra_content?: unknown;
};
type ContentPart = { type?: string; text?: string; thinking?: string | ContentPart[] };
type Detail = { type?: string; index?: number; text?: string; summary?: string };
type Delta = Partial<Record<(typeof reasoningFields)[number], unknown>> & {
  content?: string | ContentPart[] | null;
  refusal?: string | null;
  tool_calls?: CallDelta[] | null;
  function_call?: CallDelta["function"];
  reasoning_details?: Detail[] | null;
  reasoning_opaque?: string;
};
type WireUsage = Partial<CompletionUsage> & {
  prompt_tokens_details?: { cache_write_tokens?: number };
  prompt_cache_hit_tokens?: number;
  cached_tokens?: number;
};
interface Chunk {
  choices?:
    | { delta?: Delta | null; message?: Delta; finish_reason?: string | null; usage?: WireUsage; error?: unknown }[]
    | null;
  usage?: WireUsage | null;
  error?: unknown;
  object?: string;
  system_fingerprint?: string;
}

function usageOf(usage: WireUsage): Usage {
  const cacheRead =
    usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? usage.cached_tokens ?? 0;
  const cacheWrite = usage.prompt_tokens_details?.cache_write_tokens ?? 0;
  const prompt = usage.prompt_tokens ?? 0;
  // Gemini and xAI count thoughts in the total alone.
  const output = Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - prompt);
  return { input: Math.max(0, prompt - cacheRead - cacheWrite), output, cacheRead, cacheWrite };
}

const stops: Record<string, Stop> = {
  length: "length",
  max_tokens: "length",
  model_length: "full",
  model_context_window_exceeded: "full",
  content_filter: "refusal",
  sensitive: "refusal",
};

/** Servers omit, repeat and reuse both `index` and `id`, so a call's start is told from all that a delta holds. */
function callJoiner(draft: Draft): (delta: CallDelta, first: boolean) => void {
  const byIndex = new Map<number, DraftCall>();
  const byId = new Map<string, DraftCall>();
  /** Calls whose arguments so far end in a brace. Reading a long call again at each delta would take seconds. */
  const closed = new Set<DraftCall>();
  let latest: DraftCall | undefined;
  return ({ index, id, function: part, extra_content }, first) => {
    const { name, arguments: given } = part ?? {};
    const piece = typeof given === "string" ? given : given == null ? "" : JSON.stringify(given);
    const atIndex = index == null ? latest : byIndex.get(index);
    let call =
      id && atIndex?.id !== id && (atIndex || !name)
        ? (byId.get(id) ?? atIndex)
        : (atIndex ?? (name || id ? undefined : latest));
    if (call?.name && name) {
      const opens = name !== call.name || piece.trimStart().startsWith("{");
      const sameId = Boolean(id) && id === call.id;
      const otherId = Boolean(id && call.id) && !sameId;
      const whole = (opens || !piece) && closed.has(call) && isRecord(tryJson(call.json));
      // A last delta may repeat the whole call.
      if (whole && sameId && first && piece === call.json) return;
      const isNew = otherId ? whole || opens || !call.json : whole && opens && !(sameId && call.json === "{}");
      if (isNew) call = undefined;
    }
    latest = call ??= draft.call();
    if (index != null) byIndex.set(index, call);
    if (id && !call.id) byId.set((call.id = id), call);
    if (name && name !== call.name) call.name = name.startsWith(call.name) ? name : call.name + name;
    if (extra_content) call.replay = { extra_content };
    if (piece.trimEnd().endsWith("}")) closed.add(call);
    else if (piece.trim()) closed.delete(call);
    // Some open with `{}` and send the real arguments after it.
    call.json = call.json === "{}" && piece.trim() ? piece : call.json + piece;
  };
}

function reader(draft: Draft): (event: unknown) => boolean {
  const joinCall = callJoiner(draft);
  const details: Detail[] = [];
  const addDetail = (detail: Detail): void => {
    const last = details.at(-1);
    const key = detail.type === "reasoning.text" ? "text" : detail.type === "reasoning.summary" ? "summary" : undefined;
    if (!key || !last || last.type !== detail.type || last.index !== detail.index) details.push(detail);
    else
      Object.assign(last, Object.fromEntries(Object.entries(detail).filter(([, value]) => value)), {
        [key]: (last[key] ?? "") + (detail[key] ?? ""),
      });
    draft.keep({ reasoning_details: details });
  };
  const addPart = ({ type, text, thinking }: ContentPart): void => {
    if (type !== "thinking") return draft.text(text ?? "");
    draft.reasoning(
      Array.isArray(thinking) ? thinking.map((part) => part.text ?? "").join("") : (thinking ?? ""),
      "content",
    );
  };
  const addDelta = (delta: Delta): void => {
    for (const field of reasoningFields) {
      const thought = delta[field];
      if (!thought || typeof thought !== "string") continue;
      draft.reasoning(thought, field);
      break;
    }
    delta.reasoning_details?.forEach(addDetail);
    if (delta.reasoning_opaque) draft.keep({ reasoning_opaque: delta.reasoning_opaque });
    if (typeof delta.content === "string") draft.text(delta.content);
    else delta.content?.forEach(addPart);
    if (delta.refusal) draft.text(delta.refusal);
    if (delta.tool_calls?.length) delta.tool_calls.forEach((call, at) => joinCall(call, at === 0));
    else if (delta.function_call) joinCall({ function: delta.function_call }, true);
  };
  return (event) => {
    if (event === doneMark) {
      draft.stop ??= "end";
      return true;
    }
    const chunk = (Array.isArray(event) ? event[0] : event) as Chunk | null;
    if (!chunk) return false;
    const choice = chunk.choices?.[0];
    if (chunk.error || choice?.error || chunk.object === "error")
      throw streamFailure(chunk.error || choice?.error || chunk);
    const usage = chunk.usage ?? choice?.usage;
    if (usage) draft.usage = usageOf(usage);
    if (chunk.system_fingerprint === "fp_ollama") draft.mayTruncate = true;
    const delta = choice?.delta ?? choice?.message;
    if (delta) addDelta(delta);
    const reason = choice?.finish_reason ?? (choice?.message && !choice.delta ? "stop" : undefined);
    if (reason && /error|abort|insufficient_system_resource|malformed/i.test(reason))
      throw streamFailure(`the reply ended in "${reason}"`);
    if (reason && draft.stop !== "length") draft.stop = stops[reason] ?? "end";
    return false;
  };
}

export const wire: Wire = { request, reader };
