// Which models there are, and all that we know of one: config first, then its server, then the catalog.
import type { Credentials } from "../config/credentials.ts";
import type { ProviderSettings } from "../config/provider-settings.ts";
import { BarnError } from "../protocol/errors.ts";
import type { ModelDetails, WireFormat } from "../protocol/providers.ts";
import type { Environment } from "../support/home.ts";
import { type Facts, loadCatalog, type Price } from "./catalog.ts";
import type { Client } from "./client.ts";
import { type Connection, connectionOf, own, providerIds } from "./connection.ts";
import { providerTable } from "./table.ts";
import type { Model } from "./types.ts";

/** A model, and how to reach it. */
export interface Target {
  model: Model;
  connection: Connection;
  api: WireFormat;
  facts: Facts;
  local: boolean;
  contextSource: ModelDetails["contextSource"];
  /** The user set the output limit. */
  limited: boolean;
  /** The user said that it cannot call tools, so it is offered none. */
  toolless: boolean;
}

const usualOutput = 32_000;
/** A local server's window changes when its user reloads the model. */
const listingLifeMs = { local: 30_000, cloud: 3_600_000 };
const free: Price = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

const defined = <T extends object>(facts: T | null | undefined): Partial<T> =>
  Object.fromEntries(Object.entries(facts ?? {}).filter(([, value]) => value !== undefined)) as Partial<T>;

function configuredFacts({ config }: Connection, id: string, known: Price | undefined): Facts {
  const mine = own(config.models, id);
  const input = mine?.cost_in;
  const output = mine?.cost_out;
  const cache = defined({ cacheRead: mine?.cost_cache_read, cacheWrite: mine?.cost_cache_write });
  let price = known && { ...known, ...cache };
  if (input !== undefined || output !== undefined) {
    const rate = input ?? known?.input ?? 0;
    // A discount on input carries over to cached input.
    const scaled = (key: "cacheRead" | "cacheWrite"): number =>
      known?.input ? (rate * known[key]) / known.input : rate;
    price = {
      input: rate,
      output: output ?? known?.output ?? 0,
      cacheRead: scaled("cacheRead"),
      cacheWrite: scaled("cacheWrite"),
      ...cache,
    };
  }
  return defined({
    context: mine?.context ?? config.context,
    maxOutput: mine?.max_output,
    vision: mine?.vision,
    tools: mine?.tools,
    price,
  });
}

export function targetOf(
  settings: ProviderSettings,
  connection: Connection,
  id: string,
  listed?: Facts,
  served?: Facts,
): Target {
  const { row, config } = connection;
  const known = { ...listed, ...defined(served), ...defined({ price: listed?.price }) };
  const local = connection.local && !known.remote && !(connection.api === "ollama" && /[:-]cloud$/.test(id));
  const configured = configuredFacts(connection, id, known.price ?? (local && row.server ? free : undefined));
  const facts = { ...known, ...configured };
  // No setting can widen the window of a server that the user runs.
  const ceiling =
    row.server || connection.api === "ollama" ? (served?.unloaded ? undefined : served?.context) : undefined;
  const context = Math.min(facts.context ?? (local ? 32_768 : 128_000), ceiling ?? Infinity);
  const limit = configured.maxOutput ?? settings.max_tokens;
  // Compaction leaves a fifth of the window free, and some servers refuse a limit that does not fit in what is free.
  const maxOutput =
    configured.maxOutput ?? Math.min(limit ?? usualOutput, known.maxOutput ?? limit ?? 16_000, Math.ceil(context / 5));
  const byName = row.aws && !id.includes("anthropic.") ? "responses" : connection.api;
  return {
    model: {
      ref: `${connection.id}/${id}`,
      provider: connection.id,
      id,
      context,
      maxOutput,
      vision: facts.vision ?? true,
    },
    connection,
    api:
      row.mounts || connection.id === "github-copilot" ? (facts.api ?? byName) : config.api ? connection.api : byName,
    facts,
    local,
    contextSource:
      context === configured.context ? "config" : served?.context ? "server" : facts.context ? "catalog" : "assumed",
    limited: limit !== undefined,
    toolless: configured.tools === false,
  };
}

export class Models {
  readonly #env: Environment;
  readonly #credentials: Credentials;
  readonly #client: Client;
  readonly #asked = new Map<string, { id: string; until: number; answer: Promise<unknown> }>();

  constructor(env: Environment, credentials: Credentials, client: Client) {
    this.#env = env;
    this.#credentials = credentials;
    this.#client = client;
  }

  async connection(settings: ProviderSettings, id: string): Promise<Connection> {
    const config = own(settings.provider, id);
    if (!config && !providerTable.has(id)) {
      throw new BarnError(
        "config",
        `There is no provider "${id}". Add provider.${id} to config, or use one of: ${providerIds(settings).join(", ")}.`,
      );
    }
    const saved = config?.api_key && id !== "bedrock" ? undefined : (await this.#credentials.all()).get(id);
    return connectionOf(id, config, this.#env, saved);
  }

  async connections(settings: ProviderSettings): Promise<Connection[]> {
    const saved = await this.#credentials.all();
    return providerIds(settings).map((id) => connectionOf(id, own(settings.provider, id), this.#env, saved.get(id)));
  }

  async target(settings: ProviderSettings, ref: string): Promise<Target> {
    const [, provider, id] = /^([^/]+)\/(.+)$/.exec(ref.trim()) ?? [];
    if (!provider || !id)
      throw new BarnError("config", `Write the model "${ref}" as provider/id. "barn model list" shows them.`);
    const connection = await this.connection(
      settings,
      own(settings.provider, provider) ? provider : provider.toLowerCase(),
    );
    if (connection.problem) throw new BarnError(connection.baseUrl ? "no_model" : "config", connection.problem);
    return this.describe(settings, connection, id);
  }

  /** Asks the server only when it is the user's own, or when neither config nor the catalog gives the window. */
  async describe(settings: ProviderSettings, connection: Connection, id: string): Promise<Target> {
    const listed = (await this.#catalogOf(connection)).get(id);
    const offline = targetOf(settings, connection, id, listed);
    const ownServer = connection.row.server || connection.api === "ollama";
    if (!ownServer && offline.contextSource !== "assumed") return offline;
    // A server that is down is reported by the request that follows, with its retries.
    const served = await this.#served(connection, id).catch(() => undefined);
    return targetOf(
      settings,
      connection,
      id,
      listed ?? (ownServer ? undefined : await this.#namesake(id)),
      served ?? undefined,
    );
  }

  /** The models that config and the catalog name, with no request. */
  async known(settings: ProviderSettings, connection: Connection): Promise<Target[]> {
    const catalog = await this.#catalogOf(connection);
    // Azure's models go by the names of the user's own deployments.
    const ids = new Set([
      ...Object.keys(connection.config.models ?? {}),
      ...(connection.id === "azure" ? [] : catalog.keys()),
    ]);
    return [...ids].map((id) => targetOf(settings, connection, id, catalog.get(id)));
  }

  /** The models that the provider itself lists, and those in config. Throws a Failure. */
  async live(settings: ProviderSettings, connection: Connection, idleMs?: number): Promise<Target[]> {
    if (connection.row.listing === false) return this.known(settings, connection);
    const [served, catalog] = await Promise.all([this.#listing(connection, idleMs), this.#catalogOf(connection)]);
    const ids = new Set([...Object.keys(connection.config.models ?? {}), ...served.keys()]);
    return [...ids].map((id) => targetOf(settings, connection, id, catalog.get(id), served.get(id)));
  }

  /** The models of connected providers. With none, those of any server that is found running. */
  async available(settings: ProviderSettings): Promise<Target[]> {
    const offer = async (connection: Connection): Promise<Target[]> => {
      const known = await this.known(settings, connection);
      const asked = connection.row.server || known.length === 0 || this.#asked.has(this.#keyOf(connection, ""));
      return asked ? this.live(settings, connection).catch(() => known) : known;
    };
    const gather = async (connections: Connection[]): Promise<Target[]> =>
      (await Promise.all(connections.map(offer))).flat();
    const all = await this.connections(settings);
    const connected = all.filter((connection) => connection.connected);
    const found = await gather(connected);
    if (found.length > 0) return found;
    return gather(all.filter(({ row, connected, problem }) => row.server === "detected" && !connected && !problem));
  }

  /** Left to load a model itself, LM Studio gives it a window too small for an agent. */
  async load({ connection, model }: Target, signal: AbortSignal): Promise<void> {
    const body = { model: model.id, context_length: model.context };
    const ask = (): Promise<unknown> =>
      this.#client.json(connection, "/../api/v1/models/load", { body, signal, idleMs: 600_000 });
    // Remembered, as each call would load another copy.
    await this.#remember(connection, `load ${model.id}`, ask);
    this.#asked.delete(this.#keyOf(connection, ""));
  }

  /** Drops what one server, or all, have told us. A model that is still being loaded stays known. */
  forget(id?: string): void {
    for (const [key, entry] of this.#asked) {
      if (entry.until < Infinity && (id === undefined || entry.id === id)) this.#asked.delete(key);
    }
  }

  async #catalogOf(connection: Connection): Promise<ReadonlyMap<string, Facts>> {
    return (
      (connection.custom || connection.row.server ? undefined : (await loadCatalog()).get(connection.id)) ?? new Map()
    );
  }

  /** What a gateway's model can do, from its maker's entry. The gateway's price may differ, so that stays unknown. */
  async #namesake(id: string): Promise<Facts | undefined> {
    const catalog = await loadCatalog();
    const facts = ["anthropic", "openai", "google", "xai"].map((maker) => catalog.get(maker)?.get(id)).find(Boolean);
    return facts && { ...facts, price: undefined };
  }

  async #served(connection: Connection, id: string): Promise<Facts | null | undefined> {
    if (connection.api === "ollama") {
      return this.#remember(connection, id, async () =>
        (await import("./ollama.ts")).showOllama(this.#client, connection, id, 10_000),
      );
    }
    const served = await this.#listing(connection);
    // llama.cpp serves its one model under any name.
    return (
      served.get(id) ??
      (connection.local && connection.id !== "lmstudio" && served.size === 1 ? [...served.values()][0] : undefined)
    );
  }

  #listing(connection: Connection, idleMs?: number): Promise<Map<string, Facts>> {
    return this.#remember(connection, "", async () =>
      (await import("./listing.ts")).listModels(this.#client, connection, idleMs),
    );
  }

  #keyOf({ id, baseUrl, api, config }: Connection, subject: string): string {
    return JSON.stringify([id, baseUrl, api, config.context, config.models, subject]);
  }

  #remember<T>(connection: Connection, subject: string, ask: () => Promise<T>): Promise<T> {
    const key = this.#keyOf(connection, subject);
    const held = this.#asked.get(key);
    if (held && held.until > Date.now()) return held.answer as Promise<T>;
    const answer = ask().catch((error: { kind?: string }) => {
      // A server that is not up yet may be by the next request; one that has no list will still have none.
      if (error.kind === "unreachable" || connection.row.server) this.#asked.delete(key);
      throw error;
    });
    const entry = { id: connection.id, until: Infinity, answer };
    this.#asked.set(key, entry);
    return answer.finally(() => (entry.until = Date.now() + listingLifeMs[connection.local ? "local" : "cloud"]));
  }
}

/** The model to use when the user has named none: the first provider's usual one, or else its first that can call tools. */
export function defaultOf(targets: Target[]): Target | undefined {
  const first = targets.filter(({ connection }) => connection.id === targets[0]?.connection.id);
  const merit = ({ model, connection, facts, local }: Target): number =>
    (own(connection.config.models, model.id) ? 16 : 0) +
    (model.id === connection.row.model ? 8 : 0) +
    (local === connection.local ? 4 : 0) +
    (facts.tools === false ? 0 : 2) +
    (facts.unloaded ? 0 : 1);
  return first.toSorted((a, b) => merit(b) - merit(a))[0];
}
