// The open session: a snapshot, the pages of its transcript that are in use, and the events since.
import { create } from "zustand";
import type { PendingPrompt, RetryWait, Todo } from "../../src-engine/protocol/chat.ts";
import { messageOf } from "../../src-engine/protocol/errors.ts";
import type { EngineEvent } from "../../src-engine/protocol/events.ts";
import type { Run } from "../../src-engine/protocol/runs.ts";
import { addPage, emptyTranscript, reduceTranscript } from "../../src-engine/protocol/transcript.ts";
import type { TranscriptView } from "../../src-engine/protocol/transcript.ts";
import { engine } from "./engine.ts";
import { useView } from "./layout.ts";
import { attempt } from "./toasts.ts";
import { addSessions, currentSession, useWorkspace } from "./workspace.ts";

export const PAGE_SIZE = 50;
const KEPT_AROUND_PAGE = 300;

interface Chat {
  view: TranscriptView;
  loaded: boolean;
  error: string | null;
  todos: Todo[];
  pending: PendingPrompt[];
  retry: RetryWait | null;
  runs: Run[];
  /** Runs that the user picked. Null stands for the latest. */
  stageRunId: string | null;
  reviewRunId: string | null;
  /** The question that the user asked to see first. */
  questionId: string | null;
  /** Where the transcript should scroll to. Each new object is a new request. */
  jump: { index: number | "end" } | null;
  /** Text to mark in the transcript. */
  marked: string;
}

const blank = (sessionId: string): Chat => ({
  view: emptyTranscript(sessionId),
  loaded: false,
  error: null,
  todos: [],
  pending: [],
  retry: null,
  runs: [],
  stageRunId: null,
  reviewRunId: null,
  questionId: null,
  jump: null,
  marked: "",
});

export const useChat = create<Chat>(() => blank(""));
const { getState: get, setState: set } = useChat;

export function jumpTo(index: number | "end"): void {
  set({ jump: { index }, ...(index === "end" && !useView.getState().finding && { marked: "" }) });
}

const fetching = new Set<string>();

/** Fetches the page that holds this message, and lets go of those far from it and from the end. */
export async function loadAround(index: number): Promise<void> {
  const { sessionId } = get().view;
  const from = index - (index % PAGE_SIZE);
  const key = `${sessionId}:${from}`;
  if (fetching.has(key)) return;
  fetching.add(key);
  const page = await attempt(engine.call("session.messages", { sessionId, from, count: PAGE_SIZE }));
  fetching.delete(key);
  const { view } = get();
  if (!page || view.sessionId !== sessionId) return;
  const kept = Object.entries(view.messages).filter(
    ([, { index: at }]) => Math.abs(at - from) < KEPT_AROUND_PAGE || at >= view.total - PAGE_SIZE,
  );
  set({ view: addPage({ ...view, messages: Object.fromEntries(kept) }, page) });
}

export async function loadChat(): Promise<void> {
  const { sessionId } = get().view;
  const stillOpen = (): boolean => get().view.sessionId === sessionId;
  try {
    // Each answer is applied as it arrives, so that no later event is overwritten.
    await Promise.all([
      engine.call("session.get", { sessionId }).then(({ session, ...snapshot }) => {
        addSessions([session]);
        if (stillOpen()) set(snapshot);
      }),
      engine.call("session.messages", { sessionId, count: PAGE_SIZE }).then((page) => {
        if (stillOpen()) set({ view: addPage(get().view, page) });
      }),
    ]);
    if (stillOpen()) set({ loaded: true, error: null });
  } catch (error) {
    if (stillOpen()) set({ error: messageOf(error) });
  }
}

function apply(event: EngineEvent): void {
  const { view, runs } = get();
  const next = reduceTranscript(view, event);
  if (next !== view) set({ view: next });

  if (event.type === "run.updated" && event.run.sessionId === (currentSession()?.parentId ?? view.sessionId)) {
    const at = runs.findIndex(({ id }) => id === event.run.id);
    set(
      at < 0 ? { runs: [...runs, event.run], stageRunId: null, reviewRunId: null } : { runs: runs.with(at, event.run) },
    );
  }
  if (!("sessionId" in event) || event.sessionId !== view.sessionId) return;
  if (event.type === "todos.updated") set({ todos: event.todos });
  if (event.type === "pending.updated") set({ pending: event.pending });
  if (event.type === "retry.updated") set({ retry: event.retry });
  if (event.type === "transcript.changed") void loadChat();
}

export function startChat(): void {
  engine.subscribe(apply);
  useWorkspace.subscribe((now, before) => {
    if (now.sessionId === before.sessionId) return;
    const rootOf = (state: typeof now): string | null => currentSession(state)?.parentId ?? state.sessionId;
    // The stage and the review stay as they are while the user moves among one crew.
    const { runs, stageRunId, reviewRunId } = get();
    set({ ...blank(now.sessionId ?? ""), ...(rootOf(now) === rootOf(before) && { runs, stageRunId, reviewRunId }) });
    if (now.sessionId) void loadChat();
  });
}
