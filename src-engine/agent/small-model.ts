// Short jobs beside the conversation: titles and summaries.
import titlePrompt from "../../assets/prompts/title.md?raw";
import type { Settings } from "../config/setup.ts";
import type { Session } from "../protocol/chat.ts";
import { addCost } from "../protocol/crew.ts";
import { BarnError } from "../protocol/errors.ts";
import type { Providers } from "../providers/providers.ts";
import type { Model, ModelRequest, Reply, ReplyListener } from "../providers/types.ts";
import { clip } from "./history.ts";
import type { AgentServices, Seat } from "./seat.ts";

const TITLE_LENGTH = 60;

const quiet: ReplyListener = { delta() {}, retry() {}, fallback() {}, warn() {} };

function textOf(reply: Reply): string {
  return reply.ok
    ? reply.content
        .map((block) => (block.type === "text" ? block.text : ""))
        .join("")
        .trim()
    : "";
}

export async function smallModel(providers: Providers, settings: Settings, main: Model): Promise<Model> {
  return settings.small_model ? providers.resolve(settings, settings.small_model).catch(() => main) : main;
}

/** One request with no tools, charged to the seat's run. Gives "" if it fails. */
export async function askOnce(
  seat: Seat,
  model: Model,
  system: string,
  text: string,
  signal: AbortSignal,
): Promise<string> {
  const history = [{ role: "user" as const, content: [{ type: "text" as const, text }] }];
  const request = {
    model,
    system,
    history,
    tools: [],
    thinking: "off" as const,
    cacheKey: `${seat.sessionId}-side`,
    optional: true,
    signal,
  };
  const reply = await seat.services.providers.reply(seat.run.setup.settings, request, quiet);
  if (reply.ok) seat.run.spend(seat, reply.model, reply.usage, reply.cost);
  return textOf(reply);
}

/** A request about a session that belongs to none of its runs. Its cost still counts. */
export async function askAbout(
  { providers, store, journal }: AgentServices,
  settings: Settings,
  { id, parentId, projectId, agent }: Session,
  request: Pick<ModelRequest, "model" | "system" | "history" | "signal">,
  delta: ReplyListener["delta"] = quiet.delta,
): Promise<string> {
  const reply = await providers.reply(
    settings,
    { ...request, tools: [], cacheKey: `${id}-side`, optional: true },
    { ...quiet, delta },
  );
  if (!reply.ok) throw new BarnError("failed", reply.message);
  const { model, usage, cost } = reply;
  store.addUsage({ projectId, rootId: parentId ?? id, sessionId: id, agent, model: model.ref, ...usage, cost });
  const session = store.sessions.find(id);
  if (session) journal.updateSession(id, { cost: addCost(session.cost, cost) });
  return textOf(reply);
}

export function firstLine(text: string): string {
  const line = text.trimStart().slice(0, 500).split("\n", 1)[0]?.trim() ?? "";
  return line.length > TITLE_LENGTH
    ? `${line
        .slice(0, TITLE_LENGTH - 1)
        .toWellFormed()
        .replace(/\uFFFD$/, "")}…`
    : line;
}

/** Replaces a session's stand-in title, unless the user has named it meanwhile. */
export async function nameSession(seat: Seat, prompt: string, signal: AbortSignal): Promise<void> {
  const { providers, store, journal } = seat.services;
  const standIn = seat.session.title;
  const model = await smallModel(providers, seat.run.setup.settings, await seat.model());
  const answer = await askOnce(seat, model, titlePrompt, `<request>\n${clip(prompt, 2000)}\n</request>`, signal);
  const title = firstLine(answer.replace(/^[\s#*"'`]+/, "")).replace(/[*"'`.]+$/, "");
  if (title && store.sessions.find(seat.sessionId)?.title === standIn) journal.updateSession(seat.sessionId, { title });
}
