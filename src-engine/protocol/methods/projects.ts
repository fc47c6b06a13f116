import * as z from "zod";
import type { Project, Session } from "../chat.ts";
import { method } from "../method.ts";

export const projectMethods = {
  /** Most recently opened first. */
  "project.list": method(() => z.object({})).returns<Project[]>(),
  "project.open": method(() => z.object({ path: z.string() })).returns<Project>(),
  /** Drops it and its chats from the store. Its folder is not touched. */
  "project.forget": method(() => z.object({ projectId: z.string() })).returns<void>(),
  /** Writes AGENTS.md and a starter config from what the project's files show. `kept` names those that were there already. */
  "project.init": method(() =>
    z.object({ projectId: z.string(), minimal: z.boolean().default(false), force: z.boolean().default(false) }),
  ).returns<{
    stack: string[];
    checks: string[];
    protected: string[];
    written: string[];
    kept: string[];
  }>(),
  /** Makes a throwaway sample project, and starts a goal in it whose model is scripted. */
  "demo.start": method(() => z.object({})).returns<{ project: Project; session: Session }>(),
};
