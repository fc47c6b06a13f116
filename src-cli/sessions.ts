// Finding the chat or run that a command line means.
import type { Engine } from "../src-engine/engine.ts";
import type { Session } from "../src-engine/protocol/chat.ts";
import { BarnError } from "../src-engine/protocol/errors.ts";
import type { Run } from "../src-engine/protocol/runs.ts";
import { openProject, type ProjectFlags, type RunFlags } from "./host.ts";
import { progress } from "./output.ts";

/** The chat that `--session` names, with the other flags applied to it, or a new one. */
export async function sessionFor(engine: Engine, flags: RunFlags): Promise<Session> {
  const { agent, model, mode } = flags;
  const session = flags.session
    ? await engine.call("session.update", { sessionId: flags.session, agent, model, mode })
    : await engine.call("session.create", { projectId: (await openProject(engine, flags)).id, agent, model, mode });
  const { warnings } = await engine.call("library.get", { projectId: session.projectId });
  for (const warning of warnings) progress(warning, "yellow");
  return session;
}

/** A chat's runs, or without one the project's, latest first. */
export async function runsOf(engine: Engine, flags: ProjectFlags, sessionId: string | undefined): Promise<Run[]> {
  if (sessionId) return (await engine.call("session.get", { sessionId })).runs.toReversed();
  return engine.call("run.list", { projectId: (await openProject(engine, flags)).id, count: 1000 });
}

export async function latestRun(engine: Engine, flags: ProjectFlags, sessionId: string | undefined): Promise<Run> {
  const [run] = await runsOf(engine, flags, sessionId);
  if (!run) throw new BarnError("usage", `Nothing has run in this ${sessionId ? "chat" : "project"} yet.`);
  return run;
}
