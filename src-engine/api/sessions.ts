import { findAgent } from "../crew/active-run.ts";
import type { Message, Session } from "../protocol/chat.ts";
import { BarnError } from "../protocol/errors.ts";
import type { sessionMethods } from "../protocol/methods/sessions.ts";
import type { RevertResult } from "../protocol/runs.ts";
import { publicRun } from "../store/rows.ts";
import { searchAll, searchSession } from "../store/search.ts";
import { realFolder } from "../support/paths.ts";
import { keyHider } from "./hide-keys.ts";
import { projectPath, type Handlers, type Services } from "./services.ts";

export default function handlers(services: Services): Handlers<typeof sessionMethods> {
  const { store, journal, runs, configs, questions, toolbox, workspaces } = services;
  const asides = new Map<string, AbortController>();
  services.onClose(() => asides.forEach((controller) => controller.abort()));

  async function primaryAgent(directory: string, name: string): Promise<string> {
    return findAgent(await configs.load(directory), name).name;
  }

  /** A prompt that can be edited: it is shown, and nothing is running below it. */
  async function idlePrompt(messageId: string): Promise<Message> {
    const message = store.messages.isShown(messageId) ? store.messages.find(messageId) : undefined;
    if (message?.role !== "user" || runs.session(message.sessionId).parentId)
      throw new BarnError("usage", "That message is not a prompt of yours in this chat.");
    runs.requireIdle(message.sessionId);
    await runs.abandon(message.sessionId);
    return message;
  }

  async function rewindFiles({ sessionId, index, runId }: Message): Promise<RevertResult> {
    const { revert } = await import("../workspace/review.ts");
    if (
      store.messages.range(sessionId, index - 1, 1).some((earlier) => earlier.index < index && earlier.runId === runId)
    ) {
      throw new BarnError(
        "usage",
        "This message joined a run under way. Files can be rewound only to the prompt that began that run.",
      );
    }
    const result: RevertResult = { reverted: [], conflicts: [] };
    for (const id of store.messages.runsFrom(sessionId, index)) {
      const { reverted, conflicts } = await revert(workspaces.folder(store.runs.get(id).directory), { runId: id });
      result.reverted = [...new Set([...result.reverted, ...reverted])];
      result.conflicts.push(...conflicts);
    }
    return result;
  }

  function page(session: Session, from: number | undefined, count: number): { total: number; messages: Message[] } {
    const total = store.messages.total(session.id);
    const live = runs.seat(session)?.stream?.live;
    const messages = store.messages.range(session.id, from ?? total - count, count);
    return { total, messages: messages.map((message) => (message.id === live?.id ? live : message)) };
  }

  return {
    "session.list": ({ projectId = null, archived }) =>
      store.sessions.select(
        "WHERE parentId IS NULL AND id NOT IN (SELECT id FROM ephemeral WHERE owner != ?) AND projectId = COALESCE(?, projectId) AND archived = ? ORDER BY updatedAt DESC, id DESC",
        store.owners.self,
        projectId,
        Number(archived),
      ),

    async "session.create"({ projectId, directory: typed, agent = "build", model = null, mode, private: isPrivate }) {
      const directory = realFolder(typed ?? projectPath(services, projectId), services.home.userDir);
      const { settings } = await configs.load(directory);
      return journal.createSession({
        projectId,
        directory,
        agent: await primaryAgent(directory, agent),
        model,
        mode: mode ?? settings.mode,
        private: isPrivate || services.stateless,
      });
    },

    "session.get"({ sessionId }) {
      const session = runs.session(sessionId);
      const seat = runs.seat(session);
      const all = store.runs.select("WHERE sessionId = ? ORDER BY rowid", session.parentId ?? sessionId).map(publicRun);
      return {
        session,
        todos: store.todos(sessionId),
        pending: seat?.pending ?? [],
        retry: seat?.retry ?? null,
        runs: all,
      };
    },

    async "session.update"({ sessionId, directory: typed, agent, mode, ...patch }) {
      const session = runs.session(sessionId);
      if (typed !== undefined) runs.requireIdle(sessionId);
      const directory = typed === undefined ? undefined : realFolder(typed, services.home.userDir);
      // A subagent always works in the mode of its lead.
      const rootId = session.parentId ?? sessionId;
      const setup = runs.seat(runs.session(rootId))?.run.setup;
      const problem = setup && mode === "auto" ? await toolbox.sandboxProblem(setup) : null;
      if (problem) throw new BarnError("config", problem);
      const chosen = agent === undefined ? undefined : await primaryAgent(directory ?? session.directory, agent);
      if (mode) journal.updateSession(rootId, { mode });
      if (mode) questions.reconsider(rootId);
      return journal.updateSession(sessionId, { ...patch, directory, agent: chosen, mode });
    },

    "session.delete": ({ sessionId }) => runs.delete(sessionId),
    "session.messages": ({ sessionId, from, count }) => page(runs.session(sessionId), from, count),
    "session.prompt": async ({ sessionId, ...prompt }) => publicRun(await runs.prompt(sessionId, prompt)),
    "session.stop": ({ sessionId }) => runs.stop(sessionId),
    "session.resume": async ({ sessionId }) => publicRun(await runs.resume(sessionId)),

    async "session.rerun"({ messageId, text, rewindFiles: withFiles }) {
      const message = await idlePrompt(messageId);
      const earlier = message.parts.find((part) => part.type === "text")?.text ?? "";
      const attached = message.parts.filter((part) => part.type === "attachment");
      const checks = store.checks
        .select("WHERE runId = ? AND source = 'user'", message.runId)
        .map(({ command }) => command);
      const prepare = async (): Promise<void> => {
        const { conflicts } = withFiles ? await rewindFiles(message) : { conflicts: [] };
        if (conflicts.length === 0) return;
        const paths = conflicts.map(({ path }) => path).join(", ");
        throw new BarnError(
          "failed",
          `The other files were rewound, but later edits overlap in ${paths}. Settle those, or run again without rewinding files.`,
        );
      };
      return publicRun(
        await runs.prompt(message.sessionId, {
          text: text ?? earlier,
          checks,
          replaces: { index: message.index, attached, prepare },
        }),
      );
    },

    async "session.rewind"({ messageId, rewindFiles: withFiles }) {
      const message = await idlePrompt(messageId);
      const result = withFiles ? await rewindFiles(message) : { reverted: [], conflicts: [] };
      runs.setAside(message.sessionId, message.index);
      return result;
    },

    async "session.switchVersion"({ messageId, version }) {
      const { sessionId, index } = await idlePrompt(messageId);
      if (!store.messages.showVersion(messageId, version))
        throw new BarnError("usage", "That prompt has no such version.");
      runs.forgetContext(sessionId, index);
    },

    async "session.context"({ sessionId }) {
      const { breakdown } = await import("../agent/breakdown.ts");
      return breakdown(store, runs.session(sessionId));
    },

    async "session.export"({ sessionId, format }) {
      const { exportSession } = await import("../agent/export.ts");
      const session = runs.session(sessionId);
      // So that the project's keys are known too.
      await configs.load(session.directory).catch(() => {});
      const hide = await keyHider(services.home, configs);
      const { fileName, text } = await exportSession(store, { ...session, title: hide(session.title) }, format);
      return { fileName, text: hide(text) };
    },

    "session.search": ({ query, sessionId }) =>
      sessionId
        ? searchSession(store.db, sessionId, store.messages.total(sessionId), query)
        : searchAll(store.db, query),

    async "aside.ask"({ sessionId, ...aside }) {
      const controller = new AbortController();
      asides.set(aside.asideId, controller);
      try {
        const { askAside } = await import("../agent/aside.ts");
        const session = runs.session(sessionId);
        return {
          answer: await askAside(services, await configs.load(session.directory), session, aside, controller.signal),
        };
      } finally {
        asides.delete(aside.asideId);
      }
    },
    "aside.stop": ({ asideId }) => asides.get(asideId)?.abort(),

    "question.list": () => questions.list(),
    "question.answer": ({ questionId, answer }) => questions.answer(questionId, answer),
  };
}
