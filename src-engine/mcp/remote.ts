// A server over HTTP, and logging in to one. Requests go through our own client, for its proxies and certificates.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import {
  SdkHttpError,
  Client,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import type { FetchLike, OAuthClientProvider, OAuthDiscoveryState } from "@modelcontextprotocol/client";
import { BarnError, messageOf } from "../protocol/errors.ts";
import type { Http } from "../providers/http.ts";

/** A login, as it is kept in auth.json. The library stamps the client and the tokens with their issuer. */
export type Grant = {
  redirect: string;
  client?: Awaited<ReturnType<OAuthClientProvider["clientInformation"]>>;
  tokens?: Awaited<ReturnType<OAuthClientProvider["tokens"]>>;
  discovery?: OAuthDiscoveryState;
};

export interface Remote {
  url: string;
  headers: Record<string, string>;
  sse: boolean;
  http: Http;
  loadGrant(): Promise<Grant | undefined>;
  saveGrant(grant: Grant): Promise<void>;
}

/** The library's own words for a refused request leave out the status. */
export function causeOf(error: unknown): string {
  const words = messageOf(error);
  return error instanceof SdkHttpError
    ? words.replace(/^Error POSTing to endpoint/, `it answered ${error.status}`)
    : words;
}

export const CLIENT = { name: "barnraiser", version: "1" };
const LOGIN_MS = 300_000;
const DAY_MS = 86_400_000;

/** `onBreak` hears of a reply that is cut off, which the library would wait for until the call timed out. */
function fetchThrough(http: Http, onBreak: () => void): FetchLike {
  return async (url, init = {}) => {
    const { method = "GET", signal } = init;
    const response = await http.send({
      url: String(url),
      method,
      headers: Object.fromEntries(new Headers(init.headers)),
      body: init.body ? Buffer.from(String(init.body)) : undefined,
      signal: signal ?? undefined,
      idleMs: DAY_MS,
    });
    if (method === "POST") response.on("error", () => signal?.aborted || onBreak());
    const status = response.statusCode ?? 0;
    const headers = Object.entries(response.headers).map(([name, value]): [string, string] => [name, String(value)]);
    const isEmpty = [202, 204, 205, 304].includes(status) && Boolean(response.resume());
    return new Response(isEmpty ? null : (Readable.toWeb(response) as ReadableStream), { status, headers });
  };
}

/** `current` is asked each time, since another process may have refreshed the tokens. */
function authorizer(
  redirect: string,
  current: () => Promise<Grant | undefined>,
  save: (grant: Grant) => Promise<void>,
  browser?: { state: string; open(url: URL): void },
): OAuthClientProvider {
  let verifier = "";
  const update = async (change: Partial<Grant>): Promise<void> => save({ redirect, ...(await current()), ...change });
  return {
    redirectUrl: redirect,
    clientMetadata: {
      client_name: "Barnraiser",
      redirect_uris: [redirect],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    },
    state: () => browser?.state ?? "",
    clientInformation: async () => (await current())?.client,
    saveClientInformation: (client) => update({ client }),
    tokens: async () => (await current())?.tokens,
    saveTokens: (tokens) => update({ tokens }),
    discoveryState: async () => (await current())?.discovery,
    saveDiscoveryState: (discovery) => update({ discovery }),
    invalidateCredentials: (scope) => update(scope === "discovery" ? { discovery: undefined } : { tokens: undefined }),
    saveCodeVerifier: (made) => void (verifier = made),
    codeVerifier: () => verifier,
    redirectToAuthorization: (url) => browser?.open(url),
  };
}

function transportTo(
  { url, headers, sse, http }: Remote,
  authProvider: OAuthClientProvider | undefined,
  onBreak = (): void => {},
): StreamableHTTPClientTransport | SSEClientTransport {
  const options = { authProvider, requestInit: { headers }, fetch: fetchThrough(http, onBreak) };
  return new (sse ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(url), options);
}

export async function remoteTransport(remote: Remote, onBreak: () => void): Promise<ReturnType<typeof transportTo>> {
  const grant = await remote.loadGrant();
  // Without a login there is nothing to refresh, and nobody has asked to register us with the server.
  return transportTo(remote, grant?.tokens && authorizer(grant.redirect, remote.loadGrant, remote.saveGrant), onBreak);
}

/** The browser comes back to a port on loopback. An earlier login stays good until this one succeeds. */
export async function startLogin(remote: Remote, cancel: AbortSignal): Promise<{ url: string; done: Promise<void> }> {
  const signal = AbortSignal.any([cancel, AbortSignal.timeout(LOGIN_MS)]);
  const state = randomUUID();
  const returned = Promise.withResolvers<URLSearchParams | null>();
  signal.addEventListener("abort", () => returned.resolve(null));
  const listener = process.getBuiltinModule("node:http").createServer((request, response) => {
    const params = URL.parse(request.url ?? "", "http://127.0.0.1")?.searchParams;
    const isOurs = params?.get("state") === state;
    response.writeHead(isOurs ? 200 : 404, { "content-type": "text/plain", connection: "close" });
    response.end(isOurs ? "You can close this page and go back to Barnraiser." : "");
    if (isOurs) returned.resolve(params);
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  void returned.promise.then(() => listener.close());

  let grant: Grant = { redirect: `http://127.0.0.1:${(listener.address() as AddressInfo).port}/callback` };
  let page: URL | undefined;
  const keep = async (changed: Grant): Promise<void> => void (grant = changed);
  const browser = { state, open: (url: URL) => void (page = url) };
  const transport = transportTo(
    remote,
    authorizer(grant.redirect, async () => grant, keep, browser),
  );
  const client = new Client(CLIENT, { versionNegotiation: { mode: remote.sse ? "legacy" : "auto" } });
  const problem = await client.connect(transport, { signal }).then(
    () => client.close().then(() => "it does not ask for one"),
    (error: unknown) => (error instanceof UnauthorizedError ? "it names no web page for one" : causeOf(error)),
  );
  if (!page || !/^https?:$/.test(page.protocol)) {
    returned.resolve(null);
    throw new BarnError("failed", `The login could not start: ${problem}.`);
  }
  const done = returned.promise.then(async (params) => {
    if (!params) throw new BarnError("failed", "The login was not finished.");
    await transport.finishAuth(params).catch((error: unknown) => {
      throw new BarnError("failed", `The login failed: ${messageOf(error)}`);
    });
    await remote.saveGrant(grant);
  });
  done.catch(() => {});
  return { url: page.href, done };
}
