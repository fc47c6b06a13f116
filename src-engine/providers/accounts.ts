// What the Providers screen and its commands do. Everything is saved in the user's own files, never a project's.
import type { Configs } from "../config/configs.ts";
import type { Credentials } from "../config/credentials.ts";
import type { ProviderSettings } from "../config/provider-settings.ts";
import type { Setup } from "../config/setup.ts";
import { BarnError } from "../protocol/errors.ts";
import type { Publish } from "../protocol/events.ts";
import type { Input } from "../protocol/methods.ts";
import type {
  ConnectionReport,
  DeviceCode,
  ModelDetails,
  ModelList,
  ProviderInfo,
  ProviderList,
  PullProgress,
} from "../protocol/providers.ts";
import type { Environment } from "../support/home.ts";
import { realFolder } from "../support/paths.ts";
import { type Attempt, attemptOf } from "./attempt.ts";
import { checkConnection, detailsOf, infoOf, shownUrl } from "./check.ts";
import { type Client, explain } from "./client.ts";
import { type Connection, own } from "./connection.ts";
import { Failure } from "./failure.ts";
import { type PendingLogin, startLogin } from "./login.ts";
import { defaultOf, type Models, type Target } from "./models.ts";
import { installedModels, pullModel, removeModel } from "./ollama.ts";
import { providerTable } from "./table.ts";

export interface AccountsHost {
  env: Environment;
  userDir: string;
  configs: Configs;
  publish: Publish;
}

interface Parts {
  credentials: Credentials;
  client: Client;
  models: Models;
}

const progressEveryMs = 100;

function explained<T>(connection: Connection, work: Promise<T>): Promise<T> {
  return work.catch((error: unknown) =>
    Promise.reject(error instanceof Failure ? new BarnError("failed", explain(error, connection)) : error),
  );
}

function untrustedIn({ requests }: Setup): string[] {
  return [...new Set(requests.flatMap(({ key, trusted }) => (!trusted && key[0] === "provider" && key[1]) || []))];
}

export class Accounts {
  readonly #host: AccountsHost;
  readonly #parts: Parts;
  readonly #logins = new Map<string, { stop: AbortController; login: PendingLogin }>();
  readonly #pulls = new Map<string, { stop: AbortController; progress: PullProgress }>();

  constructor(host: AccountsHost, parts: Parts) {
    this.#host = host;
    this.#parts = parts;
  }

  async modelList(settings: ProviderSettings): Promise<ModelList> {
    const { models } = this.#parts;
    const targets = await models.available(settings);
    if (settings.model && !targets.some(({ model }) => model.ref === settings.model)) {
      targets.unshift(
        ...(await models.target(settings, settings.model).then(
          (target) => [target],
          () => [],
        )),
      );
    }
    const usual = defaultOf(targets);
    return { models: targets.map(infoOf), default: usual ? settings.model || usual.model.ref : null };
  }

  async modelInfo(settings: ProviderSettings, ref: string): Promise<ModelDetails> {
    const target = await this.#parts.models.target(settings, ref);
    const { connection, model } = target;
    const [details] = (await this.#withInstalled(connection, [target])) as [ModelDetails];
    const listed =
      details.installed ||
      target.facts.context ||
      own(connection.config.models, model.id) ||
      connection.row.listing === false;
    if (listed && (connection.api !== "ollama" || details.installed)) return details;
    const offered = await this.#parts.models.live(settings, connection).catch(() => null);
    if (!offered || offered.some((other) => other.model.id === model.id)) return details;
    const next =
      connection.api === "ollama"
        ? `Download it with "barn model pull ${model.id}".`
        : `"barn model list ${connection.id}" shows those it has.`;
    throw new BarnError("usage", `${connection.row.label} has no model "${model.id}". ${next}`);
  }

  async setDefault(ref: string): Promise<ModelDetails> {
    const details = await this.modelInfo(await this.#settings(), ref);
    await this.#host.configs.patch(null, ["model"], details.ref);
    this.#host.publish({ type: "providers.changed" });
    return details;
  }

  async list(directory?: string): Promise<ProviderList> {
    const { models, credentials } = this.#parts;
    const setup = await this.#setup(directory);
    const { settings } = setup;
    const order = [...providerTable.keys()];
    const connections = (await models.connections(settings)).toSorted(
      (a, b) => order.indexOf(a.id) - order.indexOf(b.id),
    );
    const providers = await Promise.all(connections.map((connection) => this.#describe(settings, connection)));
    return {
      providers,
      importable: await credentials.importable(),
      untrusted: untrustedIn(setup),
      pulls: [...this.#pulls.values()].map(({ progress }) => progress),
    };
  }

  async liveModels(id: string, directory?: string): Promise<ModelDetails[]> {
    const settings = await this.#settings(directory);
    const connection = await this.#usable(id, directory);
    this.#parts.models.forget(id);
    return this.#withInstalled(connection, await explained(connection, this.#parts.models.live(settings, connection)));
  }

  async test(input: Input<"provider.test">): Promise<ConnectionReport> {
    return (await this.#try(input)).report;
  }

  async connect(input: Input<"provider.connect">): Promise<ConnectionReport> {
    const ofProject = await this.#isProjects(input);
    const { attempt, report } = await this.#try(ofProject ? input : { ...input, directory: undefined });
    if (!report.ok) return report;
    const { connection, changes, credential } = attempt;
    const { id, config } = connection;
    if (ofProject) {
      if (credential) await this.#parts.credentials.set(id, credential);
      this.#changed();
      return report;
    }
    await this.#keepingDefault(report.model?.ref, async () => {
      const before = own((await this.#settings()).provider, id);
      if (credential) await this.#parts.credentials.set(id, credential);
      if (!before) await this.#host.configs.patch(null, ["provider", id], JSON.parse(JSON.stringify(changes)));
      for (const [key, value] of Object.entries(before ? changes : {})) {
        if (value !== own<unknown>(before, key)) await this.#host.configs.patch(null, ["provider", id, key], value);
      }
      const typed = report.callsTools !== null && !connection.row.server && input.model;
      if (typed && !own(config.models, typed))
        await this.#host.configs.patch(null, ["provider", id, "models", typed], {});
    });
    return report;
  }

  /** Forgets the key. The provider's other settings stay, for when it is connected again. */
  async disconnect(id: string): Promise<void> {
    const { configs } = this.#host;
    const settings = await this.#settings();
    const { config, row } = await this.#parts.models.connection(settings, id);
    await this.#parts.credentials.set(id, undefined);
    for (const key of ["api_key", "client_secret"] as const)
      if (config[key]) await configs.patch(null, ["provider", id, key], undefined);
    const after = await this.#parts.models.connection(await this.#settings(), id);
    if (after.connected || row.server) await configs.patch(null, ["provider", id, "enabled"], false);
    for (const key of ["model", "small_model"] as const)
      if (settings[key]?.startsWith(`${id}/`)) await configs.patch(null, [key], undefined);
    this.#changed();
  }

  async import(): Promise<string[]> {
    return this.#keepingDefault(undefined, () => this.#parts.credentials.import());
  }

  async startLogin(id: string, clientId: string | undefined): Promise<DeviceCode> {
    const known = await this.#parts.models.connection(await this.#settings(), id);
    const connection = { ...known, config: { ...known.config, client_id: clientId ?? known.config.client_id } };
    const stop = new AbortController();
    const login = await explained(connection, startLogin(this.#parts.client.http, connection, stop.signal));
    if (clientId) await this.#host.configs.patch(null, ["provider", id, "client_id"], clientId);
    this.cancelLogin(id);
    this.#logins.set(id, { stop, login });
    return { code: login.code, url: login.url };
  }

  async finishLogin(id: string): Promise<boolean> {
    const pending = this.#logins.get(id);
    if (!pending) return false;
    const connection = await this.#parts.models.connection(await this.#settings(), id);
    const tokens = await explained(connection, pending.login.tokens()).catch((error: unknown) =>
      pending.stop.signal.aborted ? null : Promise.reject(error),
    );
    if (!tokens) return false;
    this.#logins.delete(id);
    await this.#keepingDefault(`${id}/${connection.row.model}`, async () => {
      await this.#parts.credentials.set(id, tokens);
      if (connection.config.enabled === false)
        await this.#host.configs.patch(null, ["provider", id, "enabled"], undefined);
    });
    return true;
  }

  cancelLogin(id: string): void {
    this.#logins.get(id)?.stop.abort();
    this.#logins.delete(id);
  }

  async pull(provider: string, model: string, directory?: string): Promise<boolean> {
    const connection = await this.#ollama(provider, directory);
    const key = `${provider}/${model}`;
    if (this.#pulls.has(key)) throw new BarnError("usage", `${model} is being downloaded already.`);
    const pull = {
      stop: new AbortController(),
      progress: { provider, model, status: "starting", completed: 0, total: 0 },
    };
    this.#pulls.set(key, pull);
    let publishedAt = 0;
    const report = (progress: PullProgress): void => {
      const due = progress.status !== pull.progress.status || Date.now() - publishedAt >= progressEveryMs;
      pull.progress = progress;
      if (!due) return;
      publishedAt = Date.now();
      this.#host.publish({ type: "model.pulling", progress });
    };
    try {
      report(pull.progress);
      await explained(connection, pullModel(this.#parts.client, connection, model, pull.stop.signal, report));
      return true;
    } catch (error) {
      if (pull.stop.signal.aborted) return false;
      throw error;
    } finally {
      this.#pulls.delete(key);
      this.#changed();
    }
  }

  cancelPull(provider: string, model: string): void {
    this.#pulls.get(`${provider}/${model}`)?.stop.abort();
  }

  async remove(provider: string, model: string, directory?: string): Promise<void> {
    const connection = await this.#ollama(provider, directory);
    await explained(connection, removeModel(this.#parts.client, connection, model));
    if ((await this.#settings()).model === `${provider}/${model}`)
      await this.#host.configs.patch(null, ["model"], undefined);
    this.#changed();
  }

  close(): void {
    for (const { stop } of [...this.#logins.values(), ...this.#pulls.values()]) stop.abort();
  }

  async #setup(directory?: string): Promise<Setup> {
    return this.#host.configs.load(directory === undefined ? null : realFolder(directory, this.#host.userDir));
  }

  async #settings(directory?: string): Promise<ProviderSettings> {
    return (await this.#setup(directory)).settings;
  }

  /** Whether this is about a provider that only the project describes, so that its key is all there is to save. */
  async #isProjects({ id, url, api, directory }: Input<"provider.connect">): Promise<boolean> {
    if (!id || url || api || providerTable.has(id) || own((await this.#settings()).provider, id)) return false;
    return (await this.#setup(directory)).layers.some(({ values }) => Object.hasOwn(values["provider"] ?? {}, id));
  }

  #changed(): void {
    this.#parts.models.forget();
    this.#host.publish({ type: "providers.changed" });
  }

  /** Writes down the model in use, so that a new key does not move a local user's chats to a cloud. */
  async #keepingDefault<T>(otherwise: string | undefined, change: () => Promise<T>): Promise<T> {
    const settings = await this.#settings();
    const list = await this.modelList(settings);
    const current = list.models.find(({ ref }) => ref === list.default);
    const result = await change();
    const kept = current && (current.local || settings.model) ? current.ref : otherwise;
    if (kept && kept !== settings.model) await this.#host.configs.patch(null, ["model"], kept);
    this.#changed();
    return result;
  }

  async #try(input: Input<"provider.test">): Promise<{ attempt: Attempt; report: ConnectionReport }> {
    const { client, credentials, models } = this.#parts;
    const setup = await this.#setup(input.directory);
    const { settings } = setup;
    const id =
      input.id ?? (input.url ? undefined : (settings.model || (await this.modelList(settings)).default)?.split("/")[0]);
    if (id && !own(settings.provider, id) && !providerTable.has(id) && untrustedIn(setup).includes(id))
      throw new BarnError("config", `${id} is this project's provider, and is ignored until you run "barn trust".`);
    const attempt = await attemptOf(
      { env: this.#host.env, client, settings, saved: await credentials.all() },
      { ...input, id },
    );
    // What is learnt with a key that may be wrong is not kept, and what was learnt before does not count.
    models.forget(attempt.connection.id);
    const report = await checkConnection(this.#parts, settings, attempt.connection, input);
    if (!report.ok) models.forget(attempt.connection.id);
    return { attempt, report };
  }

  async #usable(id: string, directory?: string): Promise<Connection> {
    const connection = await this.#parts.models.connection(await this.#settings(directory), id);
    if (connection.problem) throw new BarnError("config", connection.problem);
    return connection;
  }

  async #ollama(id: string, directory?: string): Promise<Connection> {
    const connection = await this.#usable(id, directory);
    if (connection.api !== "ollama")
      throw new BarnError(
        "usage",
        `Only Ollama's models can be downloaded and removed, not ${connection.row.label}'s.`,
      );
    return connection;
  }

  async #withInstalled(connection: Connection, targets: Target[]): Promise<ModelDetails[]> {
    const installed =
      connection.api === "ollama" ? await explained(connection, installedModels(this.#parts.client, connection)) : [];
    return targets.map((target) => ({
      ...detailsOf(target),
      installed: installed.find(({ id }) => id === target.model.id.replace(/:latest$/, "")) ?? null,
    }));
  }

  async #describe(settings: ProviderSettings, connection: Connection): Promise<ProviderInfo> {
    const { id, row, api, auth, config, connected, custom, local } = connection;
    let status: ProviderInfo["status"] = connected ? "connected" : "off";
    if (row.server && (connected || (row.server === "detected" && !connection.problem))) {
      this.#parts.models.forget(id);
      const up = await this.#parts.models.live(settings, connection, local ? 1500 : undefined).then(
        () => true,
        () => false,
      );
      if (up !== connected) status = up ? "found" : "unreachable";
    }
    return {
      id,
      label: row.label,
      kind: custom ? "custom" : row.server ? "server" : "cloud",
      api,
      baseUrl: shownUrl(connection.baseUrl),
      local,
      status,
      keySource: auth.kind === "none" ? null : auth.source,
      keyVariable: config.api_key_env ?? row.keyEnv[0] ?? null,
      fields: (row.fields ?? []).map(({ key, label }) => ({ key, label, value: connection.fields[key] ?? "" })),
      login: row.login ? (config.client_id ? "ready" : "needs_client_id") : null,
      aws: Boolean(row.aws),
    };
  }
}
