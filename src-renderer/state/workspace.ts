// Projects, their sessions and the open questions, kept current by the engine's events.
import { create } from "zustand";
import type { Mode, Project, Session } from "../../src-engine/protocol/chat.ts";
import { messageOf } from "../../src-engine/protocol/errors.ts";
import type { EngineEvent } from "../../src-engine/protocol/events.ts";
import type { Question } from "../../src-engine/protocol/questions.ts";
import { engine } from "./engine.ts";
import { closeScreen } from "./layout.ts";
import { attempt } from "./toasts.ts";

export interface Choices {
  agent?: string;
  model?: string;
  mode?: Mode;
  directory?: string;
  private?: boolean;
}

interface Workspace {
  ready: boolean;
  error: string | null;
  projects: Project[];
  projectId: string | null;
  /** The project's chats, and any subagent or archived session that has been seen. */
  sessions: Record<string, Session>;
  /** Null in a new chat, which gets its session at the first prompt. */
  sessionId: string | null;
  /** What a new chat will be created with. */
  choices: Choices;
  questions: Question[];
}

export const useWorkspace = create<Workspace>(() => ({
  ready: false,
  error: null,
  projects: [],
  projectId: null,
  sessions: {},
  sessionId: null,
  choices: {},
  questions: [],
}));
const { getState: get, setState: set } = useWorkspace;

export const currentProject = (state: Workspace = get()): Project | undefined =>
  state.projects.find((project) => project.id === state.projectId);
export const currentSession = (state: Workspace = get()): Session | undefined => state.sessions[state.sessionId ?? ""];
export const currentDirectory = (state: Workspace = get()): string | undefined =>
  currentSession(state)?.directory ?? state.choices.directory ?? currentProject(state)?.path;
export const isPrivate = (state: Workspace = get()): boolean =>
  (currentSession(state) ?? state.choices).private === true;

export const useProject = (): Project | undefined => useWorkspace(currentProject);
export const useSession = (): Session | undefined => useWorkspace(currentSession);
export const useDirectory = (): string | undefined => useWorkspace(currentDirectory);

/** Latest first. */
export function chatsOf(
  { sessions, projectId }: Pick<Workspace, "sessions" | "projectId">,
  archived = false,
): Session[] {
  return Object.values(sessions)
    .filter((session) => session.projectId === projectId && !session.parentId && session.archived === archived)
    .sort((a, b) => b.updatedAt - a.updatedAt);
}

export function titleOf(session: Session | undefined): string {
  return session?.title || "New chat";
}

export function addSessions(added: Session[]): void {
  set({ sessions: { ...get().sessions, ...Object.fromEntries(added.map((session) => [session.id, session])) } });
}

function addProject(project: Project): void {
  const others = get().projects.filter(({ id }) => id !== project.id);
  set({ projects: [project, ...others].sort((a, b) => b.openedAt - a.openedAt) });
}

function select(sessionId: string | null): void {
  set({ sessionId });
  localStorage.setItem(`session:${get().projectId}`, sessionId ?? "");
}

async function enterProject(projectId: string): Promise<void> {
  addSessions(await engine.call("session.list", { projectId }));
  const last = get().sessions[localStorage.getItem(`session:${projectId}`) ?? ""];
  set({ projectId, sessionId: last?.id ?? null, choices: {} });
}

export async function openFolder(path: string): Promise<void> {
  const project = await engine.call("project.open", { path });
  addProject(project);
  await enterProject(project.id);
  closeScreen();
}

/** The chats of a project whose folder has gone can still be read. */
export function openProject(project: Project): Promise<void> {
  return project.missing ? enterProject(project.id) : openFolder(project.path);
}

export function newChat(choices: Choices = {}): void {
  set({ choices });
  select(null);
  closeScreen();
}

/** Shows any session, a subagent's or another project's too. */
export async function openSession(sessionId: string): Promise<void> {
  const session = get().sessions[sessionId] ?? (await attempt(engine.call("session.get", { sessionId })))?.session;
  if (!session) return;
  addSessions([session]);
  if (session.projectId !== get().projectId) {
    await refreshProjects();
    await enterProject(session.projectId);
  }
  select(sessionId);
  closeScreen();
}

export async function ensureSession(): Promise<string> {
  const { sessionId, projectId, choices } = get();
  if (sessionId) return sessionId;
  if (!projectId) throw new Error("Open a folder first.");
  const session = await engine.call("session.create", { projectId, ...choices });
  addSessions([session]);
  select(session.id);
  return session.id;
}

/** Changes the open session, or what the next one will be created with. */
export function choose(choices: Choices): void {
  const { sessionId } = get();
  if (sessionId) void attempt(engine.call("session.update", { sessionId, ...choices }));
  else set({ choices: { ...get().choices, ...choices } });
}

export async function refreshProjects(): Promise<void> {
  set({ projects: await engine.call("project.list", {}) });
}

function apply(event: EngineEvent): void {
  const { projects, projectId, sessions, sessionId, questions } = get();
  switch (event.type) {
    case "project.updated":
      return addProject(event.project);
    case "project.forgotten":
      set({ projects: projects.filter(({ id }) => id !== event.projectId) });
      if (projectId === event.projectId) set({ projectId: null, sessionId: null });
      return;
    case "session.updated":
      // A crew's workers change many times a second, and only one that has been opened is drawn.
      if (!event.session.parentId || sessions[event.session.id]) addSessions([event.session]);
      return;
    case "session.deleted": {
      const kept = Object.entries(sessions).filter(([id, { parentId }]) => ![id, parentId].includes(event.sessionId));
      if (!kept.some(([id]) => id === sessionId)) select(null);
      return set({ sessions: Object.fromEntries(kept) });
    }
    case "question.asked":
      return set({ questions: [...questions.filter(({ id }) => id !== event.question.id), event.question] });
    case "question.settled":
      return set({ questions: questions.filter(({ id }) => id !== event.questionId) });
  }
}

/** Opens the folder that the host names, or else the project that was open last. */
export async function startWorkspace(folder: string | null): Promise<void> {
  engine.subscribe(apply);
  try {
    await Promise.all([
      engine.call("question.list", {}).then((questions) => set({ questions })),
      refreshProjects(),
      folder && attempt(openFolder(folder)),
    ]);
    const [last] = get().projects;
    if (last && !get().projectId) await enterProject(last.id);
    set({ ready: true });
  } catch (error) {
    set({ error: messageOf(error) });
  }
  // A folder may have moved while the user was elsewhere.
  addEventListener("focus", () => void attempt(refreshProjects()));
}
