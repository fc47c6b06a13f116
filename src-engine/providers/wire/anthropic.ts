// Anthropic's Messages API.
import type {
  ContentBlock,
  ContentBlockParam,
  ImageBlockParam,
  Message,
  MessageCreateParams,
  MessageDeltaUsage,
  MessageParam,
  RawMessageStreamEvent,
  StopReason,
} from "@anthropic-ai/sdk/resources/messages";
import type { Image } from "../../protocol/chat.ts";
import { endpoint } from "../connection.ts";
import type { Draft, DraftCall, DraftText, Stop } from "../draft.ts";
import { streamFailure } from "../failure.ts";
import type { ReplyBlock, Turn } from "../types.ts";
import { encodeHistory, fitId, type Place } from "./encode.ts";
import { type Ask, effortOf, resultText, rootSchema, samplingOf, type Wire, type WireRequest } from "./wire.ts";

const ephemeral = { type: "ephemeral" } as const;
const budgets = { low: 2048, medium: 8192, high: 24_576 };
const callId = (id: string): string => fitId(id, /^[\w-]{1,64}$/);

function imageBlock({ mime, data }: Image): ImageBlockParam {
  return { type: "image", source: { type: "base64", media_type: mime as "image/png", data } };
}

function replyBlocks(block: ReplyBlock): ContentBlockParam[] {
  if (block.type === "call") return [{ type: "tool_use", id: callId(block.id), name: block.name, input: block.input }];
  if (block.type === "text") return block.text.trim() ? [{ type: "text", text: block.text }] : [];
  const { signature, redacted } = block.replay ?? {};
  if (typeof redacted === "string") return [{ type: "redacted_thinking", data: redacted }];
  return typeof signature === "string" ? [{ type: "thinking", thinking: block.text, signature }] : [];
}

function contentOf(turn: Turn): ContentBlockParam[] {
  if (turn.role === "assistant") return turn.content.flatMap(replyBlocks);
  if (turn.role === "user")
    return turn.content.flatMap((block): ContentBlockParam[] =>
      block.type === "image" ? [imageBlock(block)] : block.text.trim() ? [block] : [],
    );
  return turn.results.map((result) => {
    const text = resultText(result);
    const images = result.isError ? [] : (result.images ?? []).map(imageBlock);
    const content = images.length > 0 ? [{ type: "text" as const, text }, ...images] : text;
    return { type: "tool_result", tool_use_id: callId(result.id), content, is_error: result.isError || undefined };
  });
}

function render(turn: Turn, { marked }: Place): MessageParam[] {
  const content = contentOf(turn).map((block, at, all) =>
    marked && at === all.length - 1 ? { ...block, cache_control: ephemeral } : block,
  );
  return [{ role: turn.role === "assistant" ? "assistant" : "user", content }];
}

function thinkingFields(
  { target, thinking }: Ask,
  limit: number,
): Pick<MessageCreateParams, "thinking" | "output_config"> {
  const { reasoning } = target.facts;
  if (reasoning?.adaptive) {
    if (reasoning.off && (thinking ?? "off") === "off") return thinking ? { thinking: { type: "disabled" } } : {};
    const effort = effortOf(thinking, reasoning) as "low" | undefined;
    return { thinking: { type: "adaptive", display: "summarized" }, output_config: effort && { effort } };
  }
  if (reasoning === null || !thinking || thinking === "off") return {};
  const budget = Math.min(budgets[thinking], Math.floor(limit * 0.75));
  return budget < 1024 ? {} : { thinking: { type: "enabled", budget_tokens: budget } };
}

function request(ask: Ask): WireRequest {
  const { target, tools, system, stream } = ask;
  const { baseUrl, row, quirks, config } = target.connection;
  const limit = Math.min(ask.limit ?? target.model.maxOutput, ask.lessons.has("max_tokens") ? 4096 : Infinity);
  const thinking = thinkingFields(ask, limit);
  const caching = !ask.optional && !ask.lessons.has("cache_control");
  const offered = tools.map(({ name, description, parameters }) => ({
    name,
    description,
    input_schema: rootSchema(parameters),
  }));
  // Bedrock serves inference profiles, and models with a version in their id, from its runtime host.
  const runtime = row.aws && /^(?!anthropic\.)|-v\d/.test(target.model.id);
  const invoke = `/model/${encodeURIComponent(target.model.id)}/invoke${stream ? "-with-response-stream" : ""}`;
  return {
    url: runtime
      ? endpoint(baseUrl.replace(/bedrock-mantle\.([\w-]+)\.api\.aws/, "bedrock-runtime.$1.amazonaws.com"), invoke)
      : endpoint(baseUrl, `${row.mounts?.anthropic ?? ""}/v1/messages`),
    fields: {
      ...(runtime ? { anthropic_version: "bedrock-2023-05-31" } : { model: target.model.id, stream }),
      max_tokens: limit,
      // This mark lets subagents of one kind share their prefix.
      system: system ? [{ type: "text", text: system, cache_control: caching ? ephemeral : undefined }] : undefined,
      tools: offered.length > 0 ? offered : undefined,
    } satisfies Partial<MessageCreateParams>,
    extras: {
      cache_control: caching && !quirks.cacheMarks ? ephemeral : undefined,
      ...thinking,
      ...(thinking.thinking && thinking.thinking.type !== "disabled" ? {} : samplingOf(ask)),
      tool_choice:
        offered.length > 0 && config.parallel_tool_calls === false
          ? { type: "auto", disable_parallel_tool_use: true }
          : undefined,
    },
    list: ["messages", encodeHistory(ask, render, caching && quirks.cacheMarks)],
  };
}

const stops: Partial<Record<StopReason, Stop>> = {
  max_tokens: "length",
  model_context_window_exceeded: "full",
  refusal: "refusal",
};

function reader(draft: Draft): (event: unknown) => boolean {
  const calls = new Map<number, { call: DraftCall; streamed: boolean }>();
  let thought: DraftText | undefined;
  const count = (usage: Partial<MessageDeltaUsage> | undefined): void => {
    draft.usage = {
      input: usage?.input_tokens || draft.usage.input,
      output: usage?.output_tokens || draft.usage.output,
      cacheRead: usage?.cache_read_input_tokens || draft.usage.cacheRead,
      cacheWrite: usage?.cache_creation_input_tokens || draft.usage.cacheWrite,
    };
  };
  const stop = (reason: StopReason | null | undefined): void => {
    if (reason === "schema_enforcement_failed") throw streamFailure("the model's call did not fit its tool");
    if (reason) draft.stop = stops[reason] ?? "end";
  };
  const start = (block: ContentBlock, index: number): void => {
    if (block.type === "text") draft.text(block.text ?? "");
    else if (block.type === "redacted_thinking") draft.open("reasoning", { redacted: block.data });
    else if (block.type === "tool_use") {
      const json = typeof block.input === "string" ? block.input : JSON.stringify(block.input ?? {});
      calls.set(index, { call: draft.call({ id: block.id, name: block.name, json }), streamed: false });
    } else if (block.type === "thinking") {
      thought = draft.open("reasoning", { signature: block.signature ?? "" });
      draft.reasoning(block.thinking ?? "");
    }
  };
  return (raw) => {
    const event = raw as RawMessageStreamEvent | Message | { type: "error"; error: unknown };
    switch (event.type) {
      case "content_block_delta": {
        const { delta } = event;
        const open = calls.get(event.index);
        if (delta.type === "text_delta") draft.text(delta.text);
        else if (delta.type === "thinking_delta") draft.reasoning(delta.thinking);
        else if (delta.type === "signature_delta" && thought)
          thought.replay = { signature: String(thought.replay?.["signature"]) + delta.signature };
        else if (delta.type === "input_json_delta" && open && delta.partial_json) {
          open.call.json = (open.streamed ? open.call.json : "") + delta.partial_json;
          open.streamed = true;
        }
        return false;
      }
      case "content_block_start":
        start(event.content_block, event.index);
        return false;
      case "message_start":
        count(event.message.usage);
        return false;
      case "message_delta":
        count(event.usage);
        stop(event.delta?.stop_reason);
        return false;
      case "message":
        event.content?.forEach(start);
        count(event.usage);
        stop(event.stop_reason ?? "end_turn");
        return true;
      case "message_stop":
        draft.stop ??= "end";
        return true;
      default:
        if (event.type === "error" || Object.hasOwn(event, "error"))
          throw streamFailure((raw as { error: unknown }).error);
        return false;
    }
  };
}

export const wire: Wire = { request, reader };
