// One request to one model, and its reply.
import type { WireFormat } from "../protocol/providers.ts";
import type { Client } from "./client.ts";
import { Draft } from "./draft.ts";
import { Failure } from "./failure.ts";
import type { Lessons } from "./lessons.ts";
import type { Target } from "./models.ts";
import type { ModelRequest, ReplyListener } from "./types.ts";
import { encodeBody } from "./wire/encode.ts";
import { readEvents, readFrames, readLines } from "./wire/framing.ts";
import type { Ask, Wire } from "./wire/wire.ts";

const loaders: Record<WireFormat, () => Promise<{ wire: Wire }>> = {
  openai: () => import("./wire/chat.ts"),
  anthropic: () => import("./wire/anthropic.ts"),
  responses: () => import("./wire/responses.ts"),
  ollama: () => import("./wire/ollama-chat.ts"),
};
const wires: Partial<Record<WireFormat, Wire>> = {};

/** Seconds. On a CPU, a long prompt can take many minutes to give its first token. */
const usualTimeout = { cloud: 300, local: 1800 };

function limitOf(
  { connection: { quirks }, facts, model, limited }: Target,
  wanted: number | undefined,
): number | undefined {
  if (wanted) return Math.min(wanted, facts.maxOutput ?? wanted);
  const send = limited || quirks.sendLimit === "always" || (!quirks.sendLimit && facts.maxOutput !== undefined);
  return send ? model.maxOutput : undefined;
}

function headersOf({ target: { connection }, cacheKey, history }: Ask): Record<string, string> {
  const { affinityHeader } = connection.quirks;
  if (connection.id !== "github-copilot") return affinityHeader ? { [affinityHeader]: cacheKey } : {};
  const images = history.some((turn) =>
    turn.role === "results"
      ? turn.results.some((result) => result.images?.length)
      : turn.content.some((block) => block.type === "image"),
  );
  return {
    "x-initiator": history.at(-1)?.role === "user" ? "user" : "agent",
    ...(images && { "copilot-vision-request": "true" }),
  };
}

/** Throws a Failure, once anything that the server names as the fault has been left out. */
export async function exchange(
  client: Client,
  lessons: Lessons,
  target: Target,
  request: ModelRequest,
  listener: ReplyListener,
): Promise<Draft> {
  const { api, connection } = target;
  const { config } = connection;
  const wire = (wires[api] ??= (await loaders[api]()).wire);
  const idleMs = (config.timeout ?? usualTimeout[target.local ? "local" : "cloud"]) * 1000;
  // The makers' own APIs parse every call that is meant, so there any markup in the text is only text.
  const parsesCalls = !connection.custom && !connection.row.server && (api === "anthropic" || api === "responses");
  const tools = target.toolless ? [] : request.tools;
  for (;;) {
    const ask: Ask = {
      ...request,
      target,
      tools,
      history: lessons.mend(request.history),
      stream: config.stream ?? true,
      limit: limitOf(target, request.maxOutput),
      lessons: lessons.of(target.model.ref),
    };
    const sent = wire.request(ask);
    const body = encodeBody(sent, ask.lessons);
    const draft = new Draft(listener, parsesCalls ? [] : tools);
    try {
      const response = await client.open(connection, api, {
        url: sent.url,
        headers: headersOf(ask),
        body,
        idleMs,
        signal: request.signal,
      });
      const framed = response.headers["content-type"]?.includes("amazon.eventstream");
      await (framed ? readFrames : api === "ollama" ? readLines : readEvents)(response, wire.reader(draft));
      if (!draft.stop) throw new Failure("transient", "the reply ended early");
      return draft;
    } catch (error) {
      // An event of the wrong shape fails inside its reader.
      if (error instanceof TypeError)
        throw new Failure("transient", `the reply is not in the ${api} format (${error.message})`);
      if (
        !(error instanceof Failure) ||
        !draft.isBlank ||
        !lessons.learn(error, ask, sent, request.history, (text) => listener.warn(text))
      )
        throw error;
    }
  }
}
