// One configured server: started at its first use, and again after it has died. Its tools are kept on disk meanwhile.
import { hash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { CallToolResult, Tool } from "@modelcontextprotocol/client";
import type { Credentials, ServerSecrets } from "../config/credentials.ts";
import type { McpConfig } from "../config/settings.ts";
import { mapValues } from "../config/values.ts";
import { BarnError, messageOf } from "../protocol/errors.ts";
import type { Publish } from "../protocol/events.ts";
import type { McpServerInfo } from "../protocol/methods/mcp.ts";
import { tryJson } from "../providers/failure.ts";
import type { Http } from "../providers/http.ts";
import type { Environment, Home } from "../support/home.ts";
import type { Reaper } from "../support/reaper.ts";
import { updateFile } from "../support/update-file.ts";
import type { Connection } from "./connection.ts";
import { toolsOf, type ServerTool } from "./listing.ts";
import type { Grant, Remote } from "./remote.ts";
import type { Launch } from "./stdio.ts";

export interface ServerSpec {
  name: string;
  /** The project whose files define it, or null for the user's own. */
  owner: string | null;
  config: McpConfig;
  cwd: string;
}

export interface Surroundings {
  home: Home;
  credentials: Credentials;
  http: Http;
  reaper: Reaper;
  publish: Publish;
}

export const VARIABLE = /\$\{(\w+)(?::-([^}]*))?\}/g;
/** A password in an address, or the value of something like `--api-key=…` or `?token=…`. */
export const INLINE_SECRET =
  /(?<=:\/\/[^/:@\s]*:)(?!\$\{)[^/@\s]+(?=@)|(?<=(?:key|token|secret|password)[= ])(?!\$\{)[^&\s]+/gi;
/** Not GIT_AUTHOR_NAME or MAX_TOKENS, whose values would be blanked out of results. */
const SECRET_NAME = /auth(?!or(?![a-z]))|key|(?<!max_\w*)token|secret|pass|dsn|cookie|credential|(^|_)pat$/i;
const SHORTEST_SECRET = 6;
const MAX_LOG = 64_000;
const LOG_NEWS_MS = 250;
const DEFAULT_SECONDS = 120;

export const secretsId = ({ name, owner }: Pick<ServerSpec, "name" | "owner">): string =>
  owner ? `${name}@${owner}` : name;

export class Server {
  readonly spec: ServerSpec;
  state: Exclude<McpServerInfo["state"], "off"> = "idle";
  problem: string | null = null;
  /** Undefined if it has never been started, and null if it has never started well. */
  tools: ServerTool[] | null | undefined;
  live: Connection | undefined;
  readonly #around: Surroundings;
  readonly #environment: () => Environment;
  readonly #cache: string;
  readonly #secrets = new Set<string>();
  #connecting: { done: Promise<Connection>; controller: AbortController } | undefined;
  #login: { controller: AbortController; done?: Promise<void> } | undefined;
  #saving: Promise<unknown> = Promise.resolve();
  #log = "";
  #logTimer: NodeJS.Timeout | undefined;
  #isRetired = false;

  constructor(spec: ServerSpec, environment: () => Environment, around: Surroundings) {
    this.spec = spec;
    this.#environment = environment;
    this.#around = around;
    this.#cache = join(around.home.dir, "cache", "mcp", `${hash("sha256", JSON.stringify(spec)).slice(0, 24)}.json`);
    const cached = existsSync(this.#cache) ? tryJson(readFileSync(this.#cache, "utf8")) : undefined;
    this.tools = Array.isArray(cached) ? toolsOf(spec.name, cached as Tool[]) : cached === null ? null : undefined;
  }

  get log(): string {
    return this.redact(this.#log);
  }

  redact(text: string): string {
    return [...this.#secrets].reduce((rest, secret) => rest.replaceAll(secret, "[secret]"), text);
  }

  changeSecrets(change: (saved: ServerSecrets) => ServerSecrets | undefined): Promise<void> {
    return this.#around.credentials.changeServerSecrets(secretsId(this.spec), this.spec.config.url, change);
  }

  /** Every caller shares one connection. */
  connect(): Promise<Connection> {
    if (this.#isRetired)
      return Promise.reject(
        new BarnError("failed", `The MCP server ${this.spec.name} was changed or removed during this run.`),
      );
    if (this.#connecting) return this.#connecting.done;
    const controller = new AbortController();
    this.#connecting = { controller, done: this.#start(controller.signal) };
    this.#enter("starting");
    return this.#connecting.done;
  }

  async call(
    name: string,
    input: Record<string, unknown>,
    signal: AbortSignal,
    isRetry = false,
  ): Promise<CallToolResult> {
    const wasLive = this.live !== undefined;
    const connection = await this.ready(signal);
    const seconds = this.spec.config.timeout ?? DEFAULT_SECONDS;
    try {
      return await connection.call(name, input, signal, seconds * 1000);
    } catch (error) {
      signal.throwIfAborted();
      const kind = (await import("./connection.ts")).kindOf(error);
      if ((kind === "forgotten" || kind === "login") && this.live === connection) await this.stop();
      if (kind === "forgotten" && wasLive && !isRetry) return this.call(name, input, signal, true);
      if (kind === "login") this.#enter("login", this.#loginAdvice());
      const said = {
        login: this.#loginAdvice(),
        closed: `ended in mid-call, so the call may or may not have taken effect. The next call starts it again.${this.#lastWords()}`,
        silent: `was silent for ${seconds} s, so the call was cancelled.`,
      }[kind as string];
      throw new BarnError(
        "failed",
        `The MCP server ${this.spec.name} ${said ?? `failed: ${this.redact(messageOf(error))}`}`,
      );
    }
  }

  /** A caller that is stopped leaves the start to go on for the others. */
  ready(signal: AbortSignal): Promise<Connection> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const leave = (): void => reject(signal.reason);
      signal.addEventListener("abort", leave);
      this.connect()
        .then(resolve, reject)
        .finally(() => signal.removeEventListener("abort", leave));
    });
  }

  async stop(): Promise<void> {
    const connecting = this.#connecting;
    this.#connecting = this.live = undefined;
    this.#login?.controller.abort();
    if (connecting) this.#enter("idle");
    connecting?.controller.abort();
    await connecting?.done.then(
      (connection) => connection.close(),
      () => {},
    );
    await this.#saving;
  }

  /** For good. A run that still holds it must not start a process that nobody would end. */
  retire(): Promise<void> {
    this.#isRetired = true;
    return this.stop();
  }

  async startLogin(): Promise<string> {
    const where = await this.#where();
    if ("argv" in where) throw new BarnError("usage", `${this.spec.name} is a program on this machine, with no login.`);
    this.#login?.controller.abort();
    const login = (this.#login = { controller: new AbortController() });
    const { url, done } = await (await import("./connection.ts")).startLogin(where, login.controller.signal);
    Object.assign(login, { done });
    return url;
  }

  finishLogin(): Promise<void> {
    return this.#login?.done ?? Promise.reject(new BarnError("usage", `No login to ${this.spec.name} is under way.`));
  }

  #enter(state: Server["state"], problem: string | null = null): void {
    this.state = state;
    this.problem = problem && `It ${problem}`;
    this.#around.publish({ type: "mcp.changed" });
  }

  #loginAdvice(): string {
    const { name, config } = this.spec;
    return /authorization/i.test(Object.keys(config.headers ?? {}).join())
      ? `refuses the token. Set another with: barn mcp secret ${name}`
      : `wants you to log in: barn mcp login ${name}`;
  }

  #addToLog(text: string): void {
    this.#log = (this.#log + text).slice(-MAX_LOG);
    if (this.#logTimer) return;
    this.#logTimer = setTimeout(() => {
      this.#logTimer = undefined;
      if (!this.#isRetired) this.#around.publish({ type: "mcp.logged", name: this.spec.name });
    }, LOG_NEWS_MS).unref();
  }

  #lastWords(): string {
    return ["", ...this.log.trim().split("\n").filter(Boolean).slice(-4)].map((line) => line.slice(0, 300)).join("\n");
  }

  #remember(tools: Tool[] | null): void {
    this.tools = tools && toolsOf(this.spec.name, tools);
    // A cache that cannot be written costs only time.
    this.#saving = updateFile(this.#cache, () => JSON.stringify(tools)).catch(() => {});
  }

  async #start(signal: AbortSignal): Promise<Connection> {
    if (this.tools === undefined) this.#remember(null);
    const { causeOf, connect, kindOf } = await import("./connection.ts");
    const fail = (state: "failed" | "login", problem: string): void => {
      if (signal.aborted) return;
      this.#connecting = this.live = undefined;
      this.#enter(state, problem);
    };
    try {
      const connection = await connect(await this.#where(), {
        signal,
        onTools: (tools) => void (this.#remember(tools), this.#around.publish({ type: "mcp.changed" })),
        onLost: () => fail("failed", `ended by itself. Its next use starts it again.${this.#lastWords()}`),
      });
      if (signal.aborted) return connection;
      this.live = connection;
      this.#remember(connection.tools);
      this.#enter("running");
      return connection;
    } catch (error) {
      const kind = kindOf(error);
      const cause = kind === "closed" ? `.${this.#lastWords()}` : `: ${this.redact(causeOf(error)).slice(0, 500)}`;
      const problem = kind === "login" ? this.#loginAdvice() : `did not start${cause}`;
      fail(kind === "login" ? "login" : "failed", problem);
      throw new BarnError("failed", `The MCP server ${this.spec.name} ${problem}`);
    }
  }

  /** The config, with each `${NAME}` filled in from auth.json or else the environment. */
  async #where(): Promise<Launch | Remote> {
    const { name, config, cwd } = this.spec;
    const { home, credentials, http, reaper } = this.#around;
    const load = (): Promise<ServerSecrets> => credentials.serverSecrets(secretsId(this.spec), config.url);
    const { variables = {} } = await load();
    const hide = (key: string, value: string): string => {
      const isSecret = SECRET_NAME.test(key) || value.search(INLINE_SECRET) >= 0;
      if (isSecret && value.length >= SHORTEST_SECRET) this.#secrets.add(value.replace(/^Bearer /, ""));
      return value;
    };
    const fill = (text: string): string =>
      text.replace(VARIABLE, (_all, key: string, fallback?: string) => {
        const value = variables[key] ?? home.env[key] ?? fallback;
        if (value === undefined) throw new Error(`${key} is not set. Set it with: barn mcp secret ${name} ${key}`);
        return hide(key, value);
      });
    const fillAll = (values = {}): Record<string, string> =>
      mapValues(values as Record<string, string>, (value, key) => hide(key, fill(value)));

    if (config.url) {
      return {
        url: fill(config.url),
        headers: fillAll(config.headers),
        sse: config.type === "sse",
        http,
        loadGrant: async () => (await load()).oauth as Grant | undefined,
        saveGrant: (oauth) => this.changeSecrets((saved) => ({ ...saved, oauth })),
      };
    }
    if (!config.command) throw new Error("its config has neither a command nor a url");
    if (!existsSync(cwd)) throw new Error(`its folder, ${cwd}, does not exist`);
    return {
      argv: [config.command, ...(config.args ?? [])].map(fill),
      cwd,
      env: { ...this.#environment(), ...fillAll(config.env) },
      reaper,
      log: (text) => this.#addToLog(text),
    };
  }
}
