// The search back ends. A block or a rate limit is an error, and never an empty list.
import { createParser } from "eventsource-parser";
import * as z from "zod";
import { Credentials } from "../../config/credentials.ts";
import { BarnError } from "../../protocol/errors.ts";
import { searchServices, type SearchService } from "../../protocol/methods/toolbox.ts";
import { tryJson } from "../../providers/failure.ts";
import { readText, type Http } from "../../providers/http.ts";
import type { Home } from "../../support/home.ts";
import { failure, success, type ToolContext, type ToolResult } from "../tool.ts";

interface BackEnd {
  url?: string;
  ask(query: string, limit: number, key: string | undefined): { query?: Strings; headers?: Strings; body?: unknown };
  /** A text for each result. Undefined for a reply of another shape. */
  read(reply: string): string[] | undefined;
}

type Strings = Record<string, string>;

const TIMEOUT_MS = 30_000;
const DEFAULT_RESULTS = 6;
const MAX_RESULTS = 20;
const MAX_SNIPPET = 600;

const text = z.string().nullish();
const results = z.array(z.object({ url: z.string(), title: text, content: text, description: text }));
const listReply = z.object({ results, unresponsive_engines: z.array(z.array(z.string())).default([]) });
const braveReply = z.object({ type: z.literal("search"), web: z.object({ results }).optional() });
const rpcReply = z.union([
  z.object({ error: z.object({ message: z.string() }) }),
  z.object({ result: z.object({ isError: z.boolean().optional(), content: z.array(z.object({ text })) }) }),
]);

function lines(found: z.output<typeof results>): string[] {
  return found.map(({ url, title, content, description }) =>
    [title, url, (content ?? description)?.replace(/<\/?strong>/g, "").slice(0, MAX_SNIPPET)]
      .filter(Boolean)
      .join("\n"),
  );
}

function readList(reply: string): string[] | undefined {
  const { data } = listReply.safeParse(tryJson(reply));
  if (data?.results.length === 0 && data.unresponsive_engines.length > 0) {
    const reasons = data.unresponsive_engines.map((engine) => engine.join(": ")).join("; ");
    throw new BarnError("failed", `The search failed, as SearXNG's engines are blocked or silent (${reasons}).`);
  }
  return data && lines(data.results);
}

/** The reply is JSON, or the same as a server-sent event. */
function readExa(reply: string): string[] | undefined {
  const messages = [reply];
  createParser({ onEvent: ({ data }) => void messages.push(data) }).feed(`${reply}\n\n`);
  const answer = messages.map((message) => rpcReply.safeParse(tryJson(message)).data).find(Boolean);
  if (!answer) return undefined;
  const said = "error" in answer ? answer.error.message : answer.result.content.map((part) => part.text).join("\n\n");
  if ("error" in answer || answer.result.isError)
    throw new BarnError("failed", `Exa refused the search: ${said.slice(0, MAX_SNIPPET)}`);
  return said ? [said] : [];
}

const backEnds: Record<SearchService, BackEnd> = {
  exa: {
    url: "https://mcp.exa.ai/mcp",
    ask: (query, numResults, key) => ({
      ...(key && { query: { exaApiKey: key } }),
      headers: { accept: "application/json, text/event-stream" },
      body: {
        jsonrpc: "2.0",
        id: 1,
        method: "tools/call",
        params: { name: "web_search_exa", arguments: { query, numResults } },
      },
    }),
    read: readExa,
  },
  brave: {
    url: "https://api.search.brave.com/res/v1/web/search",
    ask: (q, count, key = "") => ({ query: { q, count: String(count) }, headers: { "x-subscription-token": key } }),
    read(reply) {
      const { data } = braveReply.safeParse(tryJson(reply));
      return data && lines(data.web?.results ?? []);
    },
  },
  tavily: {
    url: "https://api.tavily.com/search",
    ask: (query, limit, key) => ({ headers: { authorization: `Bearer ${key}` }, body: { query, max_results: limit } }),
    read: readList,
  },
  searxng: { ask: (q) => ({ query: { q, format: "json" } }), read: readList },
};

function refusal(service: SearchService, status: number): string {
  if (status === 429) return "limits our rate, so nothing was searched. Wait, or ask the user for another service";
  if (status === 403 && service === "searxng") return "blocks the request. It must list json under search.formats";
  return status === 401 || status === 403 ? "blocks the request, or refuses the key" : "failed";
}

export async function searchWeb(
  home: Home,
  http: Http,
  { query, limit: asked = DEFAULT_RESULTS }: { query: string; limit?: number },
  { setup, signal }: ToolContext,
): Promise<ToolResult> {
  const { search: service, search_url: chosen } = setup.settings.web;
  if (service === "off") return failure("Web search is off.");
  const [{ label, keyVariable, needsKey }, backEnd] = [searchServices[service], backEnds[service]];
  const key = (await new Credentials(home).searchKey(service)) ?? (keyVariable && home.env[keyVariable]);
  if (needsKey && !key)
    return failure(`${label} needs a key. The user can add one with: barn web use ${service} --key`);
  const url = URL.parse(chosen ?? backEnd.url ?? "");
  if (!url) return failure(`${label} needs its address in the setting web.search_url.`);
  if (service === "searxng") url.pathname = url.pathname.replace(/(\/search)?\/?$/, "/search");

  const limit = Math.min(MAX_RESULTS, Math.round(asked));
  const request = backEnd.ask(query, limit, key || undefined);
  for (const [name, value] of Object.entries(request.query ?? {})) url.searchParams.set(name, value);
  const body = request.body ? Buffer.from(JSON.stringify(request.body)) : undefined;
  const response = await http.send({
    url: url.href,
    headers: { accept: "application/json", ...(body && { "content-type": "application/json" }), ...request.headers },
    body,
    signal: AbortSignal.any([signal, AbortSignal.timeout(2 * TIMEOUT_MS)]),
    idleMs: TIMEOUT_MS,
  });
  const whole = await readText(response);
  const reply = key ? whole.replaceAll(key, "…") : whole;
  const status = response.statusCode ?? 0;
  if (status >= 300)
    return failure(`${label} ${refusal(service, status)} (HTTP ${status}). ${reply.slice(0, 200)}`.trim());
  const found = backEnd.read(reply);
  if (!found) return failure(`${label} answered with something other than results, such as a check for robots.`);
  return success(found.slice(0, limit).join("\n\n") || "No results.");
}
