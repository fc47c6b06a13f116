// Finding the chat or run that a command line means.
import type { Session } from "../src-engine/protocol/chat.ts";
import type { Client } from "../src-engine/protocol/client.ts";
import { BarnError } from "../src-engine/protocol/errors.ts";
import type { Run } from "../src-engine/protocol/runs.ts";
import { openProject, type ProjectFlags, type RunFlags } from "./host.ts";
import { progress } from "./output.ts";

/** By id, or by name in any letter case. A name in this project wins over the same name elsewhere. */
export async function findSession(engine: Client, flags: ProjectFlags, name: string): Promise<Session> {
  const byId = await engine.call("session.get", { sessionId: name }).catch(() => null);
  if (byId) return byId.session;
  const all = [...(await engine.call("session.list", {})), ...(await engine.call("session.list", { archived: true }))];
  const named = all.filter(({ title }) => title.toLowerCase() === name.trim().toLowerCase());
  const { id: projectId } = named.length > 1 ? await openProject(engine, flags) : { id: "" };
  const here = named.filter((session) => session.projectId === projectId);
  const [found, ...others] = here.length > 0 ? here : named;
  if (!found) throw new BarnError("usage", `There is no session "${name}". "barn session list" shows them.`);
  if (others.length > 0)
    throw new BarnError(
      "usage",
      `Several chats are called "${name}". Use an id: ${[found, ...others].map(({ id }) => id).join(", ")}.`,
    );
  return found;
}

/** The chat that `--session` or `--continue` names. */
export async function earlierSession(engine: Client, flags: RunFlags): Promise<Session | undefined> {
  if (flags.session) return findSession(engine, flags, flags.session);
  if (!flags.continue) return undefined;
  const [latest] = await engine.call("session.list", { projectId: (await openProject(engine, flags)).id });
  if (!latest) throw new BarnError("usage", "This project has no chat to continue.");
  return latest;
}

/** That chat with the other flags applied to it, or a new one. */
export async function sessionFor(engine: Client, flags: RunFlags): Promise<Session> {
  const { agent, model, mode } = flags;
  const earlier = await earlierSession(engine, flags);
  const session = earlier
    ? await engine.call("session.update", { sessionId: earlier.id, agent, model, mode })
    : await engine.call("session.create", { projectId: (await openProject(engine, flags)).id, agent, model, mode });
  const { warnings } = await engine.call("library.get", { projectId: session.projectId });
  for (const warning of warnings) progress(warning, "yellow");
  return session;
}

/** A chat's runs, or without one the project's, latest first. */
export async function runsOf(engine: Client, flags: ProjectFlags, name: string | undefined): Promise<Run[]> {
  if (!name) return engine.call("run.list", { projectId: (await openProject(engine, flags)).id, count: 1000 });
  return (
    await engine.call("session.get", { sessionId: (await findSession(engine, flags, name)).id })
  ).runs.toReversed();
}

export async function latestRun(engine: Client, flags: ProjectFlags, name: string | undefined): Promise<Run> {
  const [run] = await runsOf(engine, flags, name);
  if (!run) throw new BarnError("usage", `Nothing has run in this ${name ? "chat" : "project"} yet.`);
  return run;
}
