// Ollama's native chat. Only here can the window be set, and silent truncation be turned off.
import type { Image } from "../../protocol/chat.ts";
import { endpoint } from "../connection.ts";
import type { Draft } from "../draft.ts";
import { streamFailure } from "../failure.ts";
import type { Turn } from "../types.ts";
import { encodeHistory, encodeItems } from "./encode.ts";
import { type Ask, effortOf, resultText, rootSchema, samplingOf, type Wire, type WireRequest } from "./wire.ts";

interface Message {
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  thinking?: string;
  images?: string[];
  tool_calls?: { id?: string; function: { name: string; arguments: unknown } }[];
  tool_name?: string;
  tool_call_id?: string;
}

interface Line {
  message?: Message;
  error?: string;
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
}

const imagesOf = (images: Image[] = []): string[] | undefined =>
  images.length > 0 ? images.map(({ data }) => data) : undefined;

function render(turn: Turn): Message[] {
  if (turn.role === "results") {
    return turn.results.map((result) => ({
      role: "tool",
      content: resultText(result),
      tool_name: result.name,
      tool_call_id: result.id,
      images: imagesOf(result.images),
    }));
  }
  const textOf = (type: "text" | "reasoning"): string[] =>
    turn.content.flatMap((block) => (block.type === type ? block.text : []));
  if (turn.role === "user")
    return [
      {
        role: "user",
        content: textOf("text").join("\n\n"),
        images: imagesOf(turn.content.filter((block) => block.type === "image")),
      },
    ];
  const calls = turn.content
    .filter((block) => block.type === "call")
    .map(({ id, name, input }) => ({ id, function: { name, arguments: input } }));
  return [
    {
      role: "assistant",
      content: textOf("text").join(""),
      thinking: textOf("reasoning").join("") || undefined,
      tool_calls: calls.length > 0 ? calls : undefined,
    },
  ];
}

function request(ask: Ask): WireRequest {
  const { target, tools, thinking, system } = ask;
  const { reasoning } = target.facts;
  const offered = tools.map((tool) => ({
    type: "function",
    function: { ...tool, parameters: rootSchema(tool.parameters) },
  }));
  return {
    url: endpoint(target.connection.baseUrl, "/api/chat"),
    fields: {
      model: target.model.id,
      stream: ask.stream,
      tools: offered.length > 0 ? offered : undefined,
      // A change in either of the next two reloads the model, so titles and summaries send the same.
      options: { num_ctx: target.model.context, num_predict: ask.limit, ...samplingOf(ask) },
      shift: false,
      truncate: false,
    },
    extras: {
      think:
        !thinking || reasoning === null
          ? undefined
          : reasoning?.efforts.length
            ? effortOf(thinking, reasoning)
            : thinking !== "off",
    },
    list: [
      "messages",
      [encodeItems(system ? [{ role: "system", content: system }] : []), ...encodeHistory(ask, render)],
    ],
  };
}

function reader(draft: Draft): (event: unknown) => boolean {
  return (event) => {
    const { message, error, done = false, done_reason, prompt_eval_count = 0, eval_count = 0 } = event as Line;
    if (error) throw streamFailure(error);
    draft.reasoning(message?.thinking ?? "");
    draft.text(message?.content ?? "");
    for (const call of message?.tool_calls ?? [])
      draft.call({ id: call.id ?? "", name: call.function.name, json: JSON.stringify(call.function.arguments ?? {}) });
    if (done) {
      draft.usage = { input: prompt_eval_count, output: eval_count, cacheRead: 0, cacheWrite: 0 };
      draft.stop = done_reason === "length" ? "length" : "end";
    }
    return done;
  };
}

export const wire: Wire = { request, reader };
