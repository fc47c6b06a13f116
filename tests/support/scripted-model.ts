// A model server on loopback that answers from a script, in OpenAI's chat format or Anthropic's.
import { once } from "node:events";
import { createServer } from "node:http";
import { text as readBody } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";

export interface Call {
  name: string;
  input: Record<string, unknown>;
}

export interface Reply {
  text?: string;
  reasoning?: string;
  calls?: Call[];
  /** Answer with this HTTP status and `body`, not with a stream. */
  status?: number;
  body?: unknown;
  usage?: { input: number; output: number };
  finish?: "length";
  /** After the text, hold the stream open until this settles. */
  hold?: Promise<unknown>;
  /** The wait after each event. */
  paceMs?: number;
}

export interface Request {
  body: any;
  headers: Record<string, string | string[] | undefined>;
  system: string;
  tools: string[];
  /** The text of each user message. */
  prompts: string[];
  /** The tool results that answer the latest reply, and all of them. */
  toolResults: string[];
  allResults: string[];
  /** Replies already in the history. */
  step: number;
}

export type Step = Reply | ((request: Request) => Reply | Promise<Reply>);
/** A list is played in order. A function sees each request. */
export type Script = Step[] | ((request: Request) => Reply | Promise<Reply>);

export const says = (text: string): Reply => ({ text });
export const call = (name: string, input: Record<string, unknown>): Call => ({ name, input });
export const callsTool = (name: string, input: Record<string, unknown>): Reply => ({ calls: [call(name, input)] });
export const callsTools = (...calls: Call[]): Reply => ({ calls });
export const never = new Promise(() => {});

/**
 * A script for several agents. Each key is a piece of an agent's first prompt, and its steps are chosen by how many
 * replies the history holds, so the script also works across a restart.
 */
export function byPrompt(scripts: Record<string, Step[]>): Script {
  return (request) => {
    const steps = Object.entries(scripts).find(([key]) => request.prompts[0]?.includes(key))?.[1];
    const step = steps?.[request.step] ?? says("done");
    return typeof step === "function" ? step(request) : step;
  };
}

const textOf = (content): string =>
  typeof content === "string" ? content : (content ?? []).map((block) => block.text ?? "").join("");

function parse(body, headers): Request {
  const request: Request = {
    body,
    headers,
    system: textOf(body.system),
    tools: (body.tools ?? []).map((tool) => tool.function?.name ?? tool.name),
    prompts: [],
    toolResults: [],
    allResults: [],
    step: 0,
  };
  for (const { role, content } of body.messages) {
    const blocks = Array.isArray(content) ? content.filter((block) => block.type === "tool_result") : [];
    const results = role === "tool" ? [textOf(content)] : blocks.map((block) => textOf(block.content));
    request.toolResults.push(...results);
    request.allResults.push(...results);
    if (role === "system" || role === "developer") request.system += textOf(content);
    if (role === "user" && textOf(content)) request.prompts.push(textOf(content));
    if (role === "assistant") Object.assign(request, { step: request.step + 1, toolResults: [] });
  }
  return request;
}

const pieces = (text = "") => text.match(/[^]{1,24}/gu) ?? [];

function* chatEvents(reply: Reply, id: number) {
  const { input, output } = reply.usage ?? { input: 100, output: 10 };
  const chunk = (delta, finish_reason: string | null = null) => ({ choices: [{ index: 0, delta, finish_reason }] });
  for (const piece of pieces(reply.reasoning)) yield chunk({ reasoning_content: piece });
  for (const piece of pieces(reply.text)) yield chunk({ content: piece });
  yield "hold";
  for (const [index, { name, input: args }] of (reply.calls ?? []).entries()) {
    const fn = { name, arguments: JSON.stringify(args) };
    yield chunk({ tool_calls: [{ index, id: `call_${id}_${index}`, type: "function", function: fn }] });
  }
  yield chunk({}, reply.finish ?? (reply.calls ? "tool_calls" : "stop"));
  yield { choices: [], usage: { prompt_tokens: input, completion_tokens: output } };
}

function* anthropicEvents(reply: Reply, id: number) {
  const { input, output } = reply.usage ?? { input: 100, output: 10 };
  let index = 0;
  function* block(content_block, deltas) {
    yield { type: "content_block_start", index, content_block };
    for (const delta of deltas) yield { type: "content_block_delta", index, delta };
    yield { type: "content_block_stop", index: index++ };
  }
  yield {
    type: "message_start",
    message: { role: "assistant", content: [], usage: { input_tokens: input, output_tokens: 0 } },
  };
  if (reply.reasoning) {
    const deltas = pieces(reply.reasoning).map((thinking) => ({ type: "thinking_delta", thinking }));
    yield* block({ type: "thinking", thinking: "" }, [
      ...deltas,
      { type: "signature_delta", signature: `signed-${id}` },
    ]);
  }
  if (reply.text)
    yield* block(
      { type: "text", text: "" },
      pieces(reply.text).map((text) => ({ type: "text_delta", text })),
    );
  yield "hold";
  for (const { name, input: args } of reply.calls ?? []) {
    const delta = { type: "input_json_delta", partial_json: JSON.stringify(args) };
    yield* block({ type: "tool_use", id: `call_${id}_${index}`, name, input: {} }, [delta]);
  }
  const stop_reason = reply.finish ? "max_tokens" : reply.calls ? "tool_use" : "end_turn";
  yield { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: output } };
  yield { type: "message_stop" };
}

/** Requests that offer no tools (titles, summaries) are answered by `side`, and use up no step. */
export async function scriptedModel(script: Script, side: Step = says("Scripted title")) {
  const requests: Request[] = [];
  const sideRequests: Request[] = [];
  let serial = 0;

  const server = createServer(async (incoming, response) => {
    const json = (status, body) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    if (incoming.method === "GET") {
      return incoming.url === "/v1/models" ? json(200, { data: [{ id: "m" }] }) : json(404, {});
    }
    const raw = await readBody(incoming).catch(() => null);
    if (raw === null) return;
    const anthropic = incoming.url!.includes("/messages");
    if (!anthropic && !incoming.url!.includes("/chat/completions")) return json(404, {});

    const request = parse(JSON.parse(raw), incoming.headers);
    const isSide = request.tools.length === 0;
    (isSide ? sideRequests : requests).push(request);
    const step = isSide ? side : Array.isArray(script) ? (script[requests.length - 1] ?? says("done")) : script;
    const reply = typeof step === "function" ? await step(request) : step;
    if (reply.status) return json(reply.status, reply.body ?? {});

    if (!request.body.stream && !anthropic) {
      const deltas = [...chatEvents(reply, ++serial)].flatMap(
        (event: any) => event.choices?.[0]?.delta.tool_calls ?? [],
      );
      const message = { role: "assistant", content: reply.text ?? null, tool_calls: deltas };
      return json(200, { choices: [{ index: 0, message, finish_reason: "stop" }] });
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of (anthropic ? anthropicEvents : chatEvents)(reply, ++serial)) {
      if (event === "hold") await reply.hold;
      else response.write(`${anthropic ? `event: ${(event as any).type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
      if (reply.paceMs) await delay(reply.paceMs);
    }
    response.end(anthropic ? "" : "data: [DONE]\n\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const close = async () => {
    server.closeAllConnections();
    await new Promise((resolve) => server.close(resolve));
  };
  const origin = `http://127.0.0.1:${(server.address() as any).port}`;
  return { origin, requests, sideRequests, close, [Symbol.asyncDispose]: close };
}

export type ScriptedModel = Awaited<ReturnType<typeof scriptedModel>>;
