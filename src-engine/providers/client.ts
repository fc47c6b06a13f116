// Authenticated requests to a provider.
import type { IncomingMessage } from "node:http";
import type { Credentials, Tokens } from "../config/credentials.ts";
import type { WireFormat } from "../protocol/providers.ts";
import type { Environment, Home } from "../support/home.ts";
import { Serial } from "../support/serial.ts";
import { type Connection, endpoint, redact } from "./connection.ts";
import { Failure } from "./failure.ts";
import { Http, type HttpRequest } from "./http.ts";

const refreshEarlyMs = 5 * 60_000;
const isStale = ({ expires }: Tokens): boolean => expires > 0 && expires - refreshEarlyMs < Date.now();

export class Client {
  readonly http: Http;
  readonly #env: Environment;
  readonly #credentials: Credentials;
  readonly #refreshes = new Serial();

  constructor({ env, systemProxy }: Home, credentials: Credentials) {
    this.http = new Http(env, systemProxy);
    this.#env = env;
    this.#credentials = credentials;
  }

  async open(connection: Connection, api: WireFormat, request: HttpRequest): Promise<IncomingMessage> {
    return this.http.open(await this.#authorize(connection, api, request));
  }

  /** A short call to `path` under the provider's address: a GET, or with `body` a POST. */
  async json(
    connection: Connection,
    path: string,
    options: { body?: unknown; idleMs?: number; signal?: AbortSignal } = {},
  ): Promise<unknown> {
    const { body, signal, idleMs = connection.local ? 3000 : 10_000 } = options;
    const request = {
      url: endpoint(connection.baseUrl, path),
      body: body ? Buffer.from(JSON.stringify(body)) : undefined,
      idleMs,
      signal,
    };
    return this.http.json(await this.#authorize(connection, connection.api, request));
  }

  async #authorize(connection: Connection, api: WireFormat, request: HttpRequest): Promise<HttpRequest> {
    const { auth, row, quirks } = connection;
    const headers: Record<string, string> = request.body ? { "content-type": "application/json" } : {};
    if (api === "anthropic") headers["anthropic-version"] = quirks.currentVersion ? "2026-10-21" : "2023-06-01";
    if (auth.kind === "key" || auth.kind === "login") {
      const key = auth.kind === "key" ? auth.key : await this.#accessToken(connection, auth.tokens);
      const name = row.keyHeader ?? (api === "anthropic" ? "x-api-key" : "authorization");
      headers[name] = name.endsWith("authorization") ? `Bearer ${key}` : key;
    }
    const ready = { ...request, headers: { ...headers, ...request.headers, ...connection.headers } };
    return auth.kind === "aws" ? (await import("./aws.ts")).sign(ready, connection, auth.keys, this.#env) : ready;
  }

  async #accessToken(connection: Connection, tokens: Tokens): Promise<string> {
    if (!isStale(tokens)) return tokens.access;
    // A refresh token may work only once, and a whole crew finds it stale together.
    return this.#refreshes.run(connection.id, async () => {
      const saved = (await this.#credentials.all()).get(connection.id);
      const latest = saved?.type === "oauth" ? saved : tokens;
      if (!isStale(latest)) return latest.access;
      const { refreshTokens } = await import("./login.ts");
      const fresh = await refreshTokens(this.http, connection, latest);
      await this.#credentials.set(connection.id, fresh);
      return fresh.access;
    });
  }
}

function adviceFor({ kind, details, message }: Failure, { id, row, auth, api }: Connection, model?: string): string {
  if (kind === "auth") {
    if (auth.kind === "login") return `Log in again in Providers, or with "barn provider login ${id}".`;
    return auth.kind === "none"
      ? `Add a key in Providers, or with "barn provider add ${id}".`
      : `Check the key from ${auth.source}.`;
  }
  if (kind === "quota") return "Waiting will not help: add credit, or choose another model.";
  if (kind === "unreachable") return row.server ? `Is ${row.label} running?` : "Check the address and your network.";
  if (/does not support tools/.test(message)) return "Choose a model that can call tools, or the chat agent.";
  if (details.status !== 404) return "";
  return api === "ollama" && model
    ? `Download it with "barn model pull ${model}".`
    : "Check the model's name and the address.";
}

/** A failure as the user reads it: who, what, and what to do next. */
export function explain(failure: Failure, connection: Connection, model?: string): string {
  const { status } = failure.details;
  const what = `${connection.row.label}${status ? ` answered ${status}` : ""}: ${failure.message.replace(/(?<![.!?])$/, ".")}`;
  return redact(`${what} ${adviceFor(failure, connection, model)}`.trim(), connection);
}
