// OpenAI's Responses API, with nothing stored on the server.
import type {
  Response,
  ResponseCreateParams,
  ResponseInputItem,
  ResponseOutputItem,
  ResponseStreamEvent,
} from "openai/resources/responses/responses";
import type { Image } from "../../protocol/chat.ts";
import { endpoint } from "../connection.ts";
import type { Draft, DraftCall, DraftText } from "../draft.ts";
import { streamFailure } from "../failure.ts";
import type { ReplyBlock, Turn } from "../types.ts";
import { encodeHistory, fitId, toJson } from "./encode.ts";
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

const callId = (id: string): string => fitId(id, /^[\w-]{1,64}$/);
const inputText = (text: string) => ({ type: "input_text" as const, text });
const inputImage = (image: Image) => ({
  type: "input_image" as const,
  image_url: dataUrl(image),
  detail: "auto" as const,
});

function replyItems(block: ReplyBlock): object[] {
  if (block.type === "call")
    return [
      {
        type: "function_call",
        call_id: callId(block.id),
        name: block.name,
        arguments: toJson(block.input),
        status: "completed",
      },
    ];
  if (block.type === "reasoning") return block.replay?.["item"] ? [block.replay["item"]] : [];
  const content = [{ type: "output_text", text: block.text, annotations: [] }];
  return block.text
    ? [{ type: "message", role: "assistant", status: "completed", content, phase: block.replay?.["phase"] }]
    : [];
}

function render(turn: Turn): (ResponseInputItem | object)[] {
  if (turn.role === "assistant") return turn.content.flatMap(replyItems);
  if (turn.role === "user")
    return [
      {
        role: "user",
        content: turn.content.map((block) => (block.type === "text" ? inputText(block.text) : inputImage(block))),
      },
    ];
  return turn.results.map((result) => ({
    type: "function_call_output",
    call_id: callId(result.id),
    output: result.images?.length
      ? [inputText(resultText(result)), ...result.images.map(inputImage)]
      : resultText(result),
  }));
}

function request(ask: Ask): WireRequest {
  const { target, tools, stream } = ask;
  const { baseUrl, row, quirks, config } = target.connection;
  const { reasoning } = target.facts;
  const effort = effortOf(ask.thinking, reasoning);
  const reasons = effort ? effort !== "none" : Boolean(reasoning);
  const offered = tools.map(({ name, description, parameters }) => ({
    type: "function" as const,
    name,
    description,
    parameters: rootSchema(parameters),
    strict: false,
  }));
  return {
    url: endpoint(baseUrl, `${row.mounts?.responses ?? ""}/responses`),
    fields: {
      model: target.model.id,
      stream,
      instructions: ask.system || undefined,
      tools: offered.length > 0 ? offered : undefined,
    } satisfies Partial<ResponseCreateParams>,
    extras: {
      store: false,
      include: reasoning === null ? undefined : ["reasoning.encrypted_content"],
      reasoning:
        effort || reasons
          ? { effort, summary: reasons && !ask.lessons.has("summary") ? "auto" : undefined }
          : undefined,
      max_output_tokens: ask.limit && Math.max(16, ask.limit),
      ...(reasons ? {} : samplingOf(ask)),
      parallel_tool_calls: offered.length > 0 ? config.parallel_tool_calls : undefined,
      prompt_cache_key: quirks.cacheKey ? ask.cacheKey.slice(0, 64) : undefined,
    },
    list: ["input", encodeHistory(ask, render)],
  };
}

function reader(draft: Draft): (event: unknown) => boolean {
  /** By item id, as not every server numbers its items. */
  const calls = new Map<string, DraftCall>();
  const blocks = new Map<string, DraftText>();
  let latest: DraftCall | undefined;
  let streamed = false;

  const begin = (item: ResponseOutputItem): void => {
    if (item.type === "function_call")
      calls.set(item.id ?? item.call_id, (latest = draft.call({ id: item.call_id, name: item.name })));
    else if (item.type === "reasoning" || item.type === "message")
      blocks.set(item.id, draft.open(item.type === "message" ? "text" : "reasoning"));
    streamed = false;
  };
  const finish = (item: ResponseOutputItem): void => {
    if (item.type === "function_call") {
      const call = draft.calls.findLast(({ id }) => id === item.call_id) ?? draft.call({ id: item.call_id });
      Object.assign(call, { name: item.name, json: item.arguments || call.json });
    } else if (item.type === "reasoning" || item.type === "message") {
      const type = item.type === "message" ? "text" : "reasoning";
      // Copilot gives an item a new id in each event.
      const block = blocks.get(item.id) ?? (streamed ? draft.last(type) : undefined) ?? draft.open(type);
      const parts = item.type === "message" ? item.content : [...(item.summary ?? []), ...(item.content ?? [])];
      if (!streamed && !block.text)
        draft[type](
          (parts ?? []).map((part) => ("text" in part ? part.text : part.refusal)).join(type === "text" ? "" : "\n\n"),
        );
      if (item.type === "message") block.replay = item.phase ? { phase: item.phase } : undefined;
      else if (item.encrypted_content || item.content?.length) block.replay = { item };
      blocks.set(item.id, block);
    }
    streamed = false;
  };
  const end = (response: Response): boolean => {
    if (response.error || response.status === "failed") throw streamFailure(response.error ?? "the response failed");
    const output = response.output ?? [];
    if (draft.isBlank) output.forEach(finish);
    for (const item of output) {
      // Azure may give the encrypted content only here.
      const block = item.type === "reasoning" && item.encrypted_content ? blocks.get(item.id) : undefined;
      if (block) block.replay ??= { item };
    }
    const { input_tokens: prompt = 0, output_tokens = 0, input_tokens_details } = response.usage ?? {};
    const { cached_tokens: cacheRead = 0, cache_write_tokens: cacheWrite = 0 } = (input_tokens_details ?? {}) as Record<
      string,
      number
    >;
    draft.usage = { input: Math.max(0, prompt - cacheRead - cacheWrite), output: output_tokens, cacheRead, cacheWrite };
    draft.stop =
      response.status !== "incomplete"
        ? "end"
        : response.incomplete_details?.reason === "content_filter"
          ? "refusal"
          : "length";
    return true;
  };
  const add = (type: "text" | "reasoning", text: string): void => {
    streamed = true;
    draft[type](text);
  };

  return (raw) => {
    const event = raw as ResponseStreamEvent | (Response & { type?: undefined });
    switch (event.type) {
      case "response.output_text.delta":
      case "response.refusal.delta":
        add("text", event.delta);
        break;
      case "response.reasoning_summary_text.delta":
      case "response.reasoning_text.delta":
        add("reasoning", event.delta);
        break;
      case "response.reasoning_summary_part.added":
        if (event.summary_index > 0) add("reasoning", "\n\n");
        break;
      case "response.function_call_arguments.delta": {
        const call = calls.get(event.item_id) ?? latest;
        if (call) call.json += event.delta;
        break;
      }
      case "response.output_item.added":
        begin(event.item);
        break;
      case "response.output_item.done":
        finish(event.item);
        break;
      case "response.completed":
      case "response.incomplete":
      case "response.failed":
        return end(event.response);
      case "error":
        throw streamFailure((raw as { error?: unknown }).error ?? event);
      case undefined:
        if (event.output || event.error) return end(event);
    }
    return false;
  };
}

export const wire: Wire = { request, reader };
