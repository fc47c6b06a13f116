// Providers on a scratch home, and a server that gives whatever bytes a test wants.
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text as readBody } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { Configs } from "../../../src-engine/config/configs.ts";
import { Providers } from "../../../src-engine/providers/providers.ts";
import type { ModelRequest, Reply, Turn } from "../../../src-engine/providers/types.ts";
import { findHome } from "../../../src-engine/support/home.ts";

export interface Seen {
  method: string;
  url: string;
  headers: Record<string, any>;
  raw: string;
  body: any;
}

export interface Answer {
  status?: number;
  headers?: Record<string, string>;
  json?: unknown;
  /** Server-sent events. */
  events?: unknown[];
  raw?: string | Buffer;
  ending?: "cut" | "hang";
}

/** A list is played in order, and its last answer repeats. */
export async function serve(script: Answer[] | ((request: Seen) => Answer | undefined | Promise<Answer>)) {
  const requests: Seen[] = [];
  const server = createServer(async (incoming, response) => {
    const raw = await readBody(incoming);
    const { method = "", url = "", headers } = incoming;
    const request = { method, url, headers, raw, body: raw.startsWith("{") ? JSON.parse(raw) : undefined };
    requests.push(request);
    const answer = Array.isArray(script) ? (script[requests.length - 1] ?? script.at(-1)) : await script(request);
    if (!answer) return response.writeHead(404).end("{}");
    const events = answer.events?.map(
      (event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`,
    );
    response.writeHead(answer.status ?? 200, answer.headers);
    response.write(
      answer.raw ?? events?.join("") ?? JSON.stringify(answer.json ?? {}),
      () => answer.ending === "cut" && response.destroy(),
    );
    if (!answer.ending) response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { origin: `http://127.0.0.1:${(server.address() as any).port}`, requests, server };
}

export const chunk = (delta, finish_reason: string | null = null) => ({
  choices: [{ index: 0, delta, finish_reason }],
});
export const chat = (
  deltas: unknown[],
  finish = "stop",
  usage: object = { prompt_tokens: 100, completion_tokens: 10 },
): Answer => ({
  events: [...deltas.map((delta) => chunk(delta)), { ...chunk({}, finish), usage }, "[DONE]"],
});
export const chatSays = (content: string) => chat([{ content }]);
export const refusal = (status: number, message: string, headers = { "retry-after": "0" }): Answer => ({
  status,
  headers,
  json: { error: { message } },
});

/** The shortest good reply, in the format that the path asks for. */
export function anyReply({ url }: Seen): Answer {
  if (/\/messages|\/invoke/.test(url)) return { json: { type: "message", content: [{ type: "text", text: "ok" }] } };
  if (url.includes("/responses"))
    return { json: { output: [{ type: "message", id: "m", content: [{ text: "ok" }] }] } };
  return url.endsWith("/api/chat") ? { json: { message: { content: "ok" }, done: true } } : chatSays("ok");
}

export const user = (text: string): Turn => ({ role: "user", content: [{ type: "text", text }] });
export const writeTool = {
  name: "write",
  description: "Writes a file.",
  parameters: {
    type: "object",
    properties: { path: { type: "string" }, content: { type: "string" }, mode: { type: "integer" } },
    required: ["path", "content"],
  },
};

export function succeeded(reply: Reply) {
  if (!reply.ok) throw new Error(reply.message);
  return reply;
}

/** A history in which the reply's calls have been answered. */
export function continued(history: readonly Turn[], reply: Reply): Turn[] {
  const { model, content } = succeeded(reply);
  const results = content
    .filter((block) => block.type === "call")
    .map(({ id, name }) => ({ id, name, text: "Done.", isError: false }));
  return [
    ...history,
    { role: "assistant", model: model.ref, content },
    results.length > 0 ? { role: "results", results } : user("Go on."),
  ];
}

export async function openProviders(
  config: object,
  { env = {}, files = {} }: { env?: object; files?: Record<string, unknown> } = {},
) {
  const scratch = mkdtempSync(join(tmpdir(), "barn-providers-"));
  const absent = (await serve(() => undefined)).origin;
  const home = findHome({ HOME: scratch, OLLAMA_HOST: absent, LMSTUDIO_HOST: absent, ...env });
  for (const [path, value] of Object.entries({ ".barn/config.json": config, ...files })) {
    mkdirSync(dirname(join(scratch, path)), { recursive: true });
    writeFileSync(join(scratch, path), typeof value === "string" ? value : JSON.stringify(value));
  }
  const events: any[] = [];
  const publish = (event) => void events.push(event);
  const configs = new Configs(home, { trust: false, watch: false }, publish);
  const providers = new Providers(home, configs, publish);
  onTestFinished(() => {
    providers.close();
    rmSync(scratch, { recursive: true, force: true });
  });
  const settings = async () => (await configs.load(null)).settings;
  const heard = { text: "", reasoning: "", retries: [] as any[], fallbacks: [] as string[], warnings: [] as string[] };
  const listener = {
    delta: (type: "text" | "reasoning", text: string) => void (heard[type] += text),
    retry: (wait) => void (wait && Object.assign(heard, { text: "", reasoning: "" }).retries.push(wait)),
    fallback: (model) => void heard.fallbacks.push(model.ref),
    warn: (text: string) => void heard.warnings.push(text),
  };
  return {
    providers,
    events,
    heard,
    settings,
    home,
    accounts: await providers.accounts(),
    file: (name: string) => JSON.parse(readFileSync(join(home.dir, name), "utf8")),
    resolve: async (ref?: string) => providers.resolve(await settings(), ref),
    async ask({ ref, ...more }: Partial<ModelRequest> & { ref?: string } = {}) {
      const model = await providers.resolve(await settings(), ref);
      const request = {
        model,
        system: "Be brief.",
        history: [user("Hello")],
        tools: [writeTool],
        cacheKey: "session-1",
        signal: new AbortController().signal,
      };
      return providers.reply(await settings(), { ...request, ...more }, listener);
    },
  };
}

/** One custom provider, `mine`, with the model `m`. */
export async function openMine(script: Parameters<typeof serve>[0], provider: object = {}, config: object = {}) {
  const server = await serve(script);
  const mine = { base_url: server.origin, api_key: "secret-key-1", models: { m: { context: 100_000 } }, ...provider };
  return { ...server, ...(await openProviders({ provider: { mine }, model: "mine/m", ...config })) };
}
