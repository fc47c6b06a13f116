// The connection test: does the provider answer, how wide is the window, and can the model call a tool?
import type { ProviderSettings } from "../config/provider-settings.ts";
import type { ConnectionReport, ModelDetails, ModelInfo } from "../protocol/providers.ts";
import { type Client, explain } from "./client.ts";
import type { Connection } from "./connection.ts";
import { exchange } from "./exchange.ts";
import { Failure } from "./failure.ts";
import { Lessons } from "./lessons.ts";
import { defaultOf, type Models, type Target } from "./models.ts";
import type { ModelRequest, ReplyListener } from "./types.ts";

export function infoOf({ model: { ref, provider, id, context, vision }, connection, facts, local }: Target): ModelInfo {
  const [costIn, costOut] = [facts.price?.input ?? null, facts.price?.output ?? null];
  return { ref, provider, providerLabel: connection.row.label, id, context, costIn, costOut, vision, local };
}

export function detailsOf(target: Target): ModelDetails {
  const { facts, model, contextSource } = target;
  const thinking = facts.reasoning === undefined ? null : facts.reasoning !== null;
  return {
    ...infoOf(target),
    maxOutput: model.maxOutput,
    tools: facts.tools ?? null,
    thinking,
    images: facts.vision ?? null,
    contextSource,
    installed: null,
  };
}

/** Like an agent's first step. The call is looked at, and never run. */
const trial: Omit<ModelRequest, "model" | "signal"> = {
  system: "You are a coding agent. Use your tools.",
  history: [{ role: "user", content: [{ type: "text", text: "Write the word hello to hello.txt." }] }],
  tools: [
    {
      name: "write",
      description: "Writes a file.",
      parameters: {
        type: "object",
        properties: { path: { type: "string" }, content: { type: "string" } },
        required: ["path", "content"],
      },
    },
  ],
  maxOutput: 2048,
  cacheKey: "connection-test",
  optional: true,
};
const unheard: ReplyListener = { delta() {}, retry() {}, fallback() {}, warn() {} };
/** Below this, the prompt and the tools leave an agent little room. */
const smallWindow = 16_000;

async function callsTools(client: Client, models: Models, target: Target, seconds: number): Promise<boolean> {
  if (target.facts.tools === false) return false;
  const signal = AbortSignal.timeout(seconds * 1000);
  try {
    if (target.facts.unloaded) await models.load(target, signal);
    const draft = await exchange(client, new Lessons(), target, { ...trial, model: target.model, signal }, unheard);
    return draft.finish([], false).some((block) => block.type === "call" && !block.invalid);
  } catch (error) {
    throw signal.aborted ? new Failure("transient", `${target.model.id} gave no answer in ${seconds} s`) : error;
  }
}

function remarkOn(target: Target, calls: boolean): string | null {
  const { model, connection, contextSource } = target;
  if (!calls) return `${model.id} did not call the tool. It can chat, but choose another model for work on files.`;
  if (contextSource === "assumed")
    return `The server does not tell its window. Set provider.${connection.id}.context if it is not ${model.context} tokens.`;
  return model.context < smallWindow
    ? `A window of ${model.context} tokens is tight for an agent. Give the server 32,768 or more.`
    : null;
}

function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  throw error;
}

export async function checkConnection(
  { client, models }: { client: Client; models: Models },
  settings: ProviderSettings,
  connection: Connection,
  { model, seconds }: { model?: string; seconds?: number },
): Promise<ConnectionReport> {
  const started = Date.now();
  const { id, row, baseUrl } = connection;
  const report = (found: Partial<ConnectionReport>): ConnectionReport => ({
    provider: id,
    label: row.label,
    baseUrl: shownUrl(baseUrl),
    ok: false,
    problem: null,
    modelCount: 0,
    model: null,
    callsTools: null,
    ms: Date.now() - started,
    ...found,
  });
  if (connection.problem) return report({ problem: connection.problem });

  const listing = await models.live(settings, connection, seconds && seconds * 1000).catch(asFailure);
  const unlisted = listing instanceof Failure;
  const offered = unlisted ? await models.known(settings, connection) : listing;
  const current = settings.model?.startsWith(`${id}/`) ? settings.model.slice(id.length + 1) : undefined;
  const chosen = model ?? (offered.find((target) => target.model.id === current) ?? defaultOf(offered))?.model.id;
  // A server with no list of its models can still serve one.
  if (unlisted && (!chosen || listing.kind === "unreachable" || listing.kind === "auth"))
    return report({ problem: explain(listing, connection) });
  if (!chosen) {
    if (row.listing === false)
      return report({ problem: `${row.label} lists no models. Give the name of your deployment as the model.` });
    return report({
      ok: true,
      problem: `${row.label} has no models yet.${connection.api === "ollama" ? " Download one to begin." : ""}`,
    });
  }

  const target = await models.describe(settings, connection, chosen);
  const found = { modelCount: Math.max(1, offered.length), model: detailsOf(target) };
  const calls = await callsTools(client, models, target, seconds ?? (target.local ? 180 : 60)).catch(asFailure);
  if (typeof calls === "boolean")
    return report({ ...found, ok: true, callsTools: calls, problem: remarkOn(target, calls) });
  const reached = calls.kind === "quota" || (!unlisted && row.listing !== false && calls.kind !== "auth");
  return report({ ...found, ok: reached, problem: explain(calls, connection, chosen) });
}

/** An address can hold a password, or a key in its query. */
export function shownUrl(baseUrl: string): string {
  return baseUrl.replace(/(?<=:\/\/)[^/]+@|\?.*/g, "");
}
