// The agent loop's way to a model: choose one, and get a reply from it through whatever trouble can be got through.
import { setTimeout as sleep } from "node:timers/promises";
import type { Configs } from "../config/configs.ts";
import { Credentials } from "../config/credentials.ts";
import type { ProviderSettings } from "../config/provider-settings.ts";
import { totalTokens, type Usage } from "../protocol/chat.ts";
import { BarnError, messageOf } from "../protocol/errors.ts";
import type { Publish } from "../protocol/events.ts";
import type { Home } from "../support/home.ts";
import { Semaphore } from "../support/semaphore.ts";
import type { Accounts, AccountsHost } from "./accounts.ts";
import { costOf } from "./catalog.ts";
import { Client, explain } from "./client.ts";
import { exchange } from "./exchange.ts";
import { Failure } from "./failure.ts";
import { Lessons } from "./lessons.ts";
import { defaultOf, Models, type Target } from "./models.ts";
import type { Model, ModelRequest, Reply, ReplyListener, Turn } from "./types.ts";

/** Tries on one model. The waits between them double from `firstWaitMs`. */
const tries = { transient: 8, unreachable: 3, empty: 3 };
const firstWaitMs = 500;
const longestWaitMs = 90_000;
const mostStandIns = 2;
const nudge: Turn = {
  role: "user",
  content: [{ type: "text", text: "Your last reply was empty. Go on with the task, or give your answer." }],
};

function estimateTokens(value: unknown): number {
  return Math.ceil(
    JSON.stringify(value, (key, item: unknown) => (key === "data" || key === "replay" ? undefined : item)).length / 4,
  );
}

/** A cloud's address is right if it is the table's or has answered in this chat. A network may be back soon, as after sleep. */
function hasSureAddress({ connection, model }: Target, { history }: ModelRequest): boolean {
  if (connection.local) return false;
  const answered = history.some((turn) => turn.role === "assistant" && turn.model === model.ref);
  return answered || connection.baseUrl === connection.row.baseUrl;
}

export class Providers {
  readonly credentials: Credentials;
  readonly client: Client;
  readonly models: Models;
  readonly #lessons = new Lessons();
  readonly #slots = new Map<string, Semaphore>();
  readonly #warned = new Set<string>();
  readonly #host: AccountsHost;
  #accounts: Promise<Accounts> | undefined;

  constructor(home: Home, configs: Configs, publish: Publish) {
    this.#host = { env: home.env, userDir: home.userDir, configs, publish };
    this.credentials = new Credentials(home);
    this.client = new Client(home, this.credentials);
    this.models = new Models(home.env, this.credentials, this.client);
  }

  /** With no `ref`: the model in config, or else the usual one of the first provider that is connected or running. */
  async resolve(settings: ProviderSettings, ref: string | undefined): Promise<Model> {
    const chosen = ref || settings.model || defaultOf(await this.models.available(settings))?.model.ref;
    if (chosen) return (await this.models.target(settings, chosen)).model;
    const ways =
      'Set a key such as ANTHROPIC_API_KEY or OPENAI_API_KEY, start Ollama or LM Studio, or run "barn provider add".';
    throw new BarnError("no_model", `No model is connected. ${ways}`);
  }

  /** Never throws. */
  async reply(settings: ProviderSettings, request: ModelRequest, listener: ReplyListener): Promise<Reply> {
    try {
      return await this.#persist(settings, await this.models.target(settings, request.model.ref), request, listener);
    } catch (error) {
      return request.signal.aborted
        ? { ok: false, kind: "aborted", message: "Stopped." }
        : { ok: false, kind: "fatal", message: messageOf(error) };
    }
  }

  /** Connecting, listing and downloading, which a plain run never loads. */
  accounts(): Promise<Accounts> {
    return (this.#accounts ??= import("./accounts.ts").then(({ Accounts }) => new Accounts(this.#host, this)));
  }

  close(): void {
    void this.#accounts?.then((accounts) => accounts.close());
    this.client.http.close();
  }

  async #persist(
    settings: ProviderSettings,
    first: Target,
    request: ModelRequest,
    listener: ReplyListener,
  ): Promise<Reply> {
    const { enabled, after } = settings.model_fallback;
    const failed: Target[] = [];
    let target = first;
    let firstReason: string | undefined;
    for (let attempt = 1; ; attempt++) {
      const outcome = await this.#answer(target, request, listener).catch((error: unknown) => {
        if (error instanceof Failure && !request.signal.aborted) return error;
        throw error;
      });
      if (!(outcome instanceof Failure)) return { ...outcome, model: target === first ? request.model : target.model };
      const reason = explain(outcome, target.connection, target.model.id);
      const { kind, details } = outcome;
      if (kind === "overflow") return { ok: false, kind, message: reason, window: details.window };
      const fatal = (message: string): Reply => ({
        ok: false,
        kind: "fatal",
        message: target === first ? message : `${firstReason} Its stand-in failed too. ${message}`,
      });
      if (request.optional || (kind !== "transient" && kind !== "unreachable")) return fatal(reason);
      const waitMs = details.waitMs ?? firstWaitMs * 2 ** (attempt - 1) * (1 + Math.random() / 4);
      if (waitMs > longestWaitMs)
        return fatal(
          `${reason} It asks for a wait of ${Math.ceil(waitMs / 60_000)} minutes: try again then, or choose another model.`,
        );

      const spent = attempt >= tries[hasSureAddress(target, request) ? "transient" : kind];
      if (enabled && (attempt === after || spent) && failed.length < mostStandIns) {
        const { standIn } = await import("./fallback.ts");
        const next = await standIn(
          this.models,
          settings,
          [...failed, target],
          estimateTokens([request.system, request.tools, request.history]),
        );
        if (next) {
          failed.push(target);
          firstReason ??= reason;
          [target, attempt] = [next, 0];
          listener.retry({ reason: `${reason} Switching to ${next.model.ref}.`, attempt: 1, until: Date.now() });
          listener.retry(null);
          listener.fallback(next.model, reason);
          continue;
        }
      }
      if (spent) return fatal(`${reason} Gave up after ${attempt} tries.`);
      listener.retry({ reason, attempt, until: Math.round(Date.now() + waitMs) });
      await sleep(waitMs, undefined, { signal: request.signal }).finally(() => listener.retry(null));
    }
  }

  /** A reply with something in it. Throws a Failure. */
  async #answer(target: Target, request: ModelRequest, listener: ReplyListener): Promise<Reply & { ok: true }> {
    const { connection, model, facts } = target;
    let cost: number | null = null;
    for (let attempt = 1; ; attempt++) {
      const asked = attempt < tries.empty ? request : { ...request, history: [...request.history, nudge] };
      const draft = await this.#exchange(target, asked, listener, facts.unloaded === true && attempt === 1);
      const content = draft.finish(request.history, connection.config.parallel_tool_calls === false);
      // Budgets and compaction need a count, even from a server that gives none.
      const guess = (): Usage => ({
        ...draft.usage,
        input: estimateTokens([request.system, request.tools, request.history]),
        output: estimateTokens(content),
      });
      const usage = totalTokens(draft.usage) > 0 ? draft.usage : guess();
      const price = costOf(facts.price, usage);
      if (price !== null) cost = (cost ?? 0) + price;
      if (draft.mayTruncate && !request.optional) this.#warnOfTruncation(connection.id, listener);

      const answered = content.some((block) => block.type !== "reasoning");
      const full = draft.stop === "full" || (draft.stop === "length" && totalTokens(usage) >= model.context * 0.98);
      if (full && !answered) throw new Failure("overflow", "the window is full");
      if (draft.stop === "refusal") {
        if (!answered) throw new Failure("fatal", "the model, or its content filter, declined to answer");
        listener.warn(`${connection.row.label}'s content filter cut this reply short.`);
      }
      if (answered || (draft.stop === "length" && content.length > 0)) {
        return {
          ok: true,
          model,
          content,
          stop: draft.stop === "length" || draft.stop === "full" ? "length" : "end",
          usage,
          cost,
        };
      }
      if (request.optional || attempt === tries.empty)
        throw new Failure("fatal", "the model keeps giving empty replies. Try again, or choose another");
      listener.retry({ reason: "The model gave an empty reply.", attempt, until: Date.now() });
      listener.retry(null);
    }
  }

  /** One request, once the provider has room for it. */
  async #exchange(
    target: Target,
    request: ModelRequest,
    listener: ReplyListener,
    loadFirst: boolean,
  ): ReturnType<typeof exchange> {
    const { id, config, row } = target.connection;
    const limit = config.concurrency ?? row.concurrency ?? Infinity;
    const key = `${id} ${limit}`;
    const slots = this.#slots.get(key) ?? new Semaphore(limit);
    this.#slots.set(key, slots);
    using _ = await slots.acquire(request.signal);
    if (loadFirst) await this.models.load(target, request.signal);
    return await exchange(this.client, this.#lessons, target, request, listener);
  }

  #warnOfTruncation(id: string, listener: ReplyListener): void {
    if (this.#warned.has(id)) return;
    this.#warned.add(id);
    listener.warn(
      `This is Ollama behind its OpenAI API, which silently drops the start of a long prompt. Set provider.${id}.api to "ollama".`,
    );
  }
}
