// Requests over node:http, which starts quicker and is lighter than fetch. Redirects are not followed: they would carry the key.
import { readFile } from "node:fs/promises";
import type { Agent, IncomingMessage } from "node:http";
import type { LookupFunction } from "node:net";
import { messageOf } from "../protocol/errors.ts";
import type { Environment, SystemProxy } from "../support/home.ts";
import { Failure, httpFailure, tryJson } from "./failure.ts";

export interface HttpRequest {
  url: string;
  method?: string;
  headers?: Record<string, string>;
  body?: Buffer;
  signal?: AbortSignal;
  /** The longest silence, before the reply or within it. */
  idleMs: number;
  /** In place of the system's look-up of names. */
  lookup?: LookupFunction;
}

/** Far above any real reply; it bounds what a server that never stops can make us hold. */
const maxReplyBytes = 256 * 1024 * 1024;
const untrusted = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY)/;

export function isLoopback(hostname: string): boolean {
  return /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(hostname);
}

const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? "";

function networkFailure(error: unknown, { origin }: URL): Failure {
  if (error instanceof Failure) return error;
  const code = codeOf(error);
  if (/CERT|TLS_/.test(code) || untrusted.test(code)) {
    const advice = "If your network inspects TLS, name its certificate file in NODE_EXTRA_CA_CERTS";
    return new Failure("fatal", `the certificate of ${origin} is not trusted (${messageOf(error)}). ${advice}`);
  }
  if (code === "EPROTO") return new Failure("fatal", `${origin} does not speak TLS. Try http:// in its address`);
  if (/^ERR_(INVALID|PROXY_INVALID)/.test(code))
    return new Failure("fatal", `a key, header or proxy setting is not valid (${code})`);
  if (/^(ECONNREFUSED|ENOTFOUND|EHOSTUNREACH)$/.test(code))
    return new Failure("unreachable", `nothing answers at ${origin} (${code})`);
  return new Failure("transient", `the connection to ${origin} broke (${messageOf(error) || code})`);
}

export class Http {
  readonly #env: Environment;
  readonly #systemProxy: SystemProxy | undefined;
  readonly #agents = new Map<string, Agent>();
  #authorities: string[] | undefined;

  constructor(env: Environment, systemProxy?: SystemProxy) {
    this.#systemProxy = systemProxy;
    this.#env = env;
  }

  /** Gives the response, whatever its status. */
  send(spec: HttpRequest): Promise<IncomingMessage> {
    const url = new URL(spec.url);
    const trusted = this.#authorities;
    return this.#send(url, spec)
      .catch(async (error: unknown) => {
        if (trusted || !untrusted.test(codeOf(error))) throw error;
        await this.#trustSystem();
        return this.#send(url, spec);
      })
      .catch((error: unknown) => Promise.reject(networkFailure(error, url)));
  }

  /** Gives a response with a 2xx status, and throws a Failure for anything else. */
  async open(spec: HttpRequest): Promise<IncomingMessage> {
    const response = await this.send(spec);
    const status = response.statusCode ?? 0;
    if (status < 300) return response;
    throw httpFailure(status, await readText(response).catch(() => ""), response.headers);
  }

  async json(spec: HttpRequest): Promise<unknown> {
    const value = tryJson(await readText(await this.open(spec)));
    if (value === undefined) throw new Failure("fatal", `${spec.url} did not answer with JSON. Check the address`);
    return value;
  }

  close(): void {
    for (const agent of this.#agents.values()) agent.destroy();
  }

  /** Reading the system's store is slow, so it waits until Node's own authorities have failed. */
  async #trustSystem(): Promise<void> {
    const { getCACertificates } = await import("node:tls");
    // A desktop launch learns of this variable only after Node has started.
    const path = this.#env["NODE_EXTRA_CA_CERTS"];
    const extra = path ? await readFile(path, "utf8").catch(() => []) : [];
    this.#authorities ??= [getCACertificates("default"), getCACertificates("system"), extra].flat();
  }

  /** The variables that choose a proxy for a remote address. */
  async #proxyEnv(url: URL): Promise<Environment> {
    const named = Object.entries(this.#env).filter(([name, value]) => value && /^(https?|no)_proxy$/i.test(name));
    const isSet = named.some(([name]) => /^http/i.test(name));
    const proxy = isSet ? undefined : await this.#systemProxy?.(`${url.origin}/`);
    return { ...Object.fromEntries(named), ...(proxy && { http_proxy: proxy, https_proxy: proxy }) };
  }

  async #send(url: URL, spec: HttpRequest): Promise<IncomingMessage> {
    // An `import` reads every export, and one of node:http's loads the whole of fetch.
    const transport =
      url.protocol === "https:" ? process.getBuiltinModule("node:https") : process.getBuiltinModule("node:http");
    const proxyEnv = isLoopback(url.hostname) ? undefined : await this.#proxyEnv(url);
    const route = `${url.protocol} ${JSON.stringify(proxyEnv)} ${Boolean(this.#authorities)}`;
    const options = { keepAlive: true, ca: this.#authorities, proxyEnv };
    const agent = this.#agents.get(route) ?? new transport.Agent(options);
    this.#agents.set(route, agent);
    const { body, signal, idleMs, lookup, method = body ? "POST" : "GET" } = spec;
    const headers = { "user-agent": "barnraiser", ...spec.headers, ...(body && { "content-length": body.length }) };
    return new Promise((resolve, reject) => {
      let response: IncomingMessage | undefined;
      const sent = transport.request(url, { method, headers, agent, signal, lookup, timeout: idleMs });
      sent.on("response", (received) => resolve((response = received)));
      sent.on("timeout", () =>
        (response ?? sent).destroy(new Failure("transient", `${url.origin} was silent for ${idleMs / 1000} s`)),
      );
      sent.on("error", (error) => {
        // The server closed a kept connection just as we took it up.
        if (!response && sent.reusedSocket && /ECONNRESET|EPIPE/.test(codeOf(error))) resolve(this.#send(url, spec));
        else reject(error);
      });
      sent.end(body);
    });
  }
}

/** Feeds a response to `take` until it ends, or until `take` returns true. The rest is drained, to keep the connection. */
export function consume<Chunk extends string | Buffer>(
  response: IncomingMessage,
  take: (chunk: Chunk) => boolean | void,
): Promise<void> {
  return new Promise((resolve, reject) => {
    let size = 0;
    const onData = (chunk: Chunk): void => {
      try {
        if ((size += chunk.length) > maxReplyBytes)
          throw new Failure("fatal", "the reply passed 256 MiB without ending");
        if (!take(chunk)) return;
        response.off("data", onData);
        resolve();
      } catch (error) {
        reject(error);
        response.destroy();
      }
    };
    response.on("data", onData).on("end", resolve);
    response.on("error", (error) =>
      reject(error instanceof Failure ? error : new Failure("transient", "the connection broke in mid-reply")),
    );
  });
}

export async function readText(response: IncomingMessage): Promise<string> {
  let text = "";
  await consume<string>(response.setEncoding("utf8"), (chunk) => void (text += chunk));
  return text.trim();
}
