// The slash commands that the terminal handles itself. Any other goes to the engine.
import { extname, resolve } from "node:path";
import { modeLabels, modes } from "../../src-engine/protocol/chat.ts";
import { BarnError } from "../../src-engine/protocol/errors.ts";
import { formatCost, formatTokens } from "../../src-engine/protocol/format.ts";
import { formatPrice } from "../../src-engine/protocol/providers.ts";
import { showDiff, undoRun } from "../changes.ts";
import { setKey, splitKey } from "../config-keys.ts";
import { codeLines } from "../markdown.ts";
import { printColumns } from "../model-output.ts";
import { print } from "../output.ts";
import { findSession } from "../sessions.ts";
import { printTools } from "../tool-list.ts";
import type { Conversation } from "./conversation.ts";

export interface Suggestion {
  label: string;
  detail?: string;
  /** More can be typed after it. */
  open?: boolean;
}

export interface ChatCommand {
  /** How its argument is written in the help. Square brackets mark one that can be left out. */
  argument?: string;
  description: string;
  /** Absent for a command that the engine handles. It may print. */
  run?(chat: Conversation, argument: string): Promise<void> | void;
  suggest?(chat: Conversation): Promise<Suggestion[]>;
}

const LINES_SHOWN = 200;
const KEYS = `Enter sends. Alt+Enter, Ctrl+J or a closing \\ starts a new line.
Up and Down go through history. Esc stops the run. Ctrl+C exits.
Tab switches between Ask and Full-auto. @ names a file; ! runs a command.`;

const ids = ({ project }: Conversation): { projectId: string } => ({ projectId: project.id });
const printSuggestions = (all: Suggestion[], current: string | undefined): void =>
  printColumns(all.map(({ label, detail = "" }) => [`${label === current ? "*" : " "} ${label}`, detail]));

async function models(chat: Conversation): Promise<Suggestion[]> {
  const list = await chat.engine.call("model.list", ids(chat));
  return list.models.map((model) => ({
    label: model.ref,
    detail: `${formatTokens(model.context)} · ${formatPrice(model)}`,
  }));
}

async function agents(chat: Conversation): Promise<Suggestion[]> {
  const library = await chat.engine.call("library.get", ids(chat));
  return library.agents
    .filter(({ mode, hidden }) => mode !== "subagent" && !hidden)
    .map(({ name, description }) => ({ label: name, detail: description }));
}

async function chats(chat: Conversation): Promise<Suggestion[]> {
  return (await chat.engine.call("session.list", ids(chat)))
    .filter(({ title }) => title)
    .map(({ title }) => ({ label: title }));
}

function started({ session }: Conversation): string {
  if (!session) throw new BarnError("usage", "Nothing has run in this chat yet.");
  return session.id;
}

async function read(chat: Conversation, typed: string): Promise<void> {
  const path = typed.replace(/^@?"?|"$/g, "");
  const { text } = await chat.engine.call("file.read", {
    directory: resolve(chat.directory, path, ".."),
    path: resolve(chat.directory, path),
  });
  const lines = codeLines(text.split("\n", LINES_SHOWN + 1).join("\n"), extname(path).slice(1));
  process.stdout.write(
    lines
      .slice(0, LINES_SHOWN)
      .map((line, at) => `${String(at + 1).padStart(4)}  ${line}\n`)
      .join(""),
  );
  chat.attachments.push({ name: path, mime: "text/plain", data: Buffer.from(text).toString("base64") });
  print(`${lines.length > LINES_SHOWN ? "… All of " : ""}${path} goes with your next prompt.`, "dim");
}

async function settings(chat: Conversation, argument: string): Promise<void> {
  const [, key = "", value] = /^(\S*)\s*(.+)?$/s.exec(argument) ?? [];
  if (value) await setKey(chat.engine, { layer: "user", key: splitKey(key) }, value);
  const flat = (path: string, at: unknown): string[][] =>
    at?.constructor === Object
      ? Object.entries(at).flatMap(([name, inner]) => flat(path ? `${path}.${name}` : name, inner))
      : [[path, JSON.stringify(at) ?? ""]];
  const rows = flat("", (await chat.engine.call("config.get", ids(chat))).settings).filter(([path]) =>
    path?.startsWith(key),
  );
  if (rows.length === 0) throw new BarnError("usage", `${key} is not set.`);
  printColumns(rows);
}

async function usage(chat: Conversation): Promise<void> {
  const { total } = await chat.engine.call("usage.report", ids(chat));
  const context = chat.session && (await chat.engine.call("session.context", { sessionId: chat.session.id }));
  const own = context?.window
    ? [
        ["This chat", formatCost(chat.session?.cost ?? null)],
        ["Context", `${formatTokens(context.used)} of ${formatTokens(context.window)}`],
      ]
    : [];
  printColumns([
    ...own,
    ...(context?.slices.map(({ label, tokens }) => [`  ${label}`, formatTokens(tokens)]) ?? []),
    [
      "This project, 30 days",
      `${total.requests} requests, ${formatTokens(total.input + total.cacheRead + total.cacheWrite)} in, ${formatTokens(total.output)} out, ${formatCost(total.cost)}`,
    ],
  ]);
}

export const chatCommands: Record<string, ChatCommand> = {
  help: {
    description: "List the commands and keys",
    async run(chat) {
      printColumns(
        Object.entries(await allCommands(chat)).map(([name, { argument = "", description }]) => [
          `/${name} ${argument}`,
          description,
        ]),
      );
      print(`\n${KEYS}`, "dim");
    },
  },
  goal: { argument: "TEXT", description: "Hand a goal to a crew, and prove it with checks" },
  model: {
    argument: "[PROVIDER/ID]",
    description: "List the models, or switch to one",
    suggest: models,
    async run(chat, ref) {
      if (!ref) {
        const current = chat.choices.model ?? (await chat.engine.call("model.list", ids(chat))).default ?? undefined;
        return printSuggestions(await models(chat), current);
      }
      await chat.choose({ model: (await chat.engine.call("model.info", { ref, ...ids(chat) })).ref });
      print(`The model is now ${ref}.`, "dim");
    },
  },
  agents: {
    argument: "[NAME]",
    description: "List the agents, or switch to one",
    suggest: agents,
    async run(chat, agent) {
      if (!agent) return printSuggestions(await agents(chat), chat.choices.agent ?? "build");
      await chat.sessionId();
      await chat.choose({ agent });
      print(`The agent is now ${agent}.`, "dim");
    },
  },
  mode: {
    argument: "MODE",
    description: "Switch to safe, plan, ask or auto",
    suggest: async () => modes.map((label) => ({ label })),
    async run(chat, typed) {
      const mode = modes.find((each) => each === typed.toLowerCase());
      if (!mode) throw new BarnError("usage", `The modes are ${modes.join(", ")}.`);
      await chat.choose({ mode });
      print(`The mode is now ${modeLabels[mode]}.`, "dim");
    },
  },
  clear: {
    description: "Start a new chat. This one is kept",
    run: (chat) => chat.leave().then(() => print("New chat.", "dim")),
  },
  compact: { description: "Summarise the chat so far, to make room" },
  save: {
    argument: "NAME",
    description: "Name this chat",
    async run(chat, title) {
      await chat.engine.call("session.update", { sessionId: await chat.sessionId(), title });
      print(`Saved as "${title}".`, "dim");
    },
  },
  load: {
    argument: "NAME",
    description: "Open another chat",
    suggest: chats,
    run: async (chat, name) => chat.open((await findSession(chat.engine, { project: chat.project.path }, name)).id),
  },
  resume: {
    description: "Continue an interrupted run",
    run: async (chat) => void (await chat.engine.call("session.resume", { sessionId: started(chat) })),
  },
  read: { argument: "FILE", description: "Show a file, and add it to the context", run: read },
  skill: {
    argument: "NAME [REQUEST]",
    description: "Use a skill",
    async suggest(chat) {
      const { skills } = await chat.engine.call("library.get", ids(chat));
      return skills.map(({ name, description }) => ({ label: name, detail: description, open: true }));
    },
  },
  tools: {
    description: "List the tools that agents have",
    run: async (chat) => printTools(await chat.engine.call("tool.list", ids(chat))),
  },
  settings: { argument: "[KEY [VALUE]]", description: "Show the settings, or set one in your config", run: settings },
  usage: { description: "Show cost, and what fills the context", run: usage },
  diff: {
    argument: "[FILE]",
    description: "Show what the last run changed",
    run: (chat, file) => showDiff(chat.engine, started(chat), { file: file || undefined }),
  },
  undo: {
    argument: "[FILE]",
    description: "Take back what the last run changed",
    run: async (chat, file) => void (await undoRun(chat.engine, started(chat), { file: file || undefined })),
  },
  redo: {
    description: "Take back the last /undo",
    run: async (chat) => void (await undoRun(chat.engine, started(chat), { redo: true })),
  },
  exit: { description: "Leave. The chat is kept" },
};

/** With the user's own, and the engine's. */
export async function allCommands(chat: Conversation): Promise<Record<string, ChatCommand>> {
  const { commands } = await chat.engine.call("library.get", ids(chat));
  const others = commands.filter(({ name }) => !Object.hasOwn(chatCommands, name));
  return { ...chatCommands, ...Object.fromEntries(others.map(({ name, description }) => [name, { description }])) };
}
