import { version } from "../../package.json";
import type { Engine } from "../../src-engine/engine.ts";
import { BarnError } from "../../src-engine/protocol/errors.ts";
import { addProvider } from "../add-provider.ts";
import { openProject, type RunFlags } from "../host.ts";
import { printReport } from "../model-output.ts";
import { paint, print, printable, progress } from "../output.ts";
import { earlierSession } from "../sessions.ts";
import { Chat } from "./chat.ts";
import { Conversation } from "./conversation.ts";
import { Feed } from "./feed.ts";

const HISTORY = 200;

/** On a first launch, connects a provider. Gives the default model. */
async function ensureModel(engine: Engine, projectId: string, chosen: string | undefined): Promise<string> {
  for (let welcomed = false; ; welcomed = true) {
    try {
      return (await engine.call("model.info", { ref: chosen, projectId })).ref;
    } catch (error) {
      if (!(error instanceof BarnError) || error.code !== "no_model") throw error;
    }
    if (!welcomed)
      progress(
        'Welcome to Barnraiser. Choose where its models come from.\nTo look around with no key, press Ctrl+C and run "barn demo".\n',
        "bold",
      );
    await addProvider(engine, {}, { terminal: true }).then(
      (report) => printReport(report, false, "Connected to"),
      (error: unknown) => {
        if (!(error instanceof BarnError) || error.code !== "usage") throw error;
        progress(error.message, "yellow");
      },
    );
    process.exitCode = 0;
  }
}

export async function startChat(engine: Engine, flags: RunFlags): Promise<void> {
  const earlier = await earlierSession(engine, flags);
  const project = await openProject(engine, { project: earlier?.directory ?? flags.project });
  const projectId = project.id;
  const model = await ensureModel(engine, projectId, flags.model ?? earlier?.model ?? undefined);
  const [{ settings }, { agents, warnings }, runs] = await Promise.all([
    engine.call("config.get", { projectId }),
    engine.call("library.get", { projectId }),
    engine.call("run.list", { projectId, count: HISTORY }),
  ]);

  const feed = new Feed(flags.verbose ?? false);
  feed.lines.push(
    `${paint(["bold", "red"], "Barnraiser")} ${paint("dim", `${version} · ${printable(project.path)} · /help`)}`,
  );
  for (const warning of warnings) feed.say(warning, "yellow");
  const choices = { agent: flags.agent, model: flags.model, mode: flags.mode };
  const conversation = new Conversation(engine, project, feed, choices);
  if (earlier) await conversation.open((await engine.call("session.update", { sessionId: earlier.id, ...choices })).id);

  const chat = new Chat(conversation, { model, mode: settings.mode, agents }, [
    ...new Set(runs.map(({ prompt }) => prompt)),
  ]);
  // A signal leaves the run ready to resume.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => chat.end());
  await chat.run();
  const { session, run } = conversation;
  if (!run) await conversation.leave();
  if (session?.title && flags.memory !== false) print(`\nContinue with: barn --session ${session.id}`, "dim");
}
