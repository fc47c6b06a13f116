import type { Command } from "commander";
import { BarnError } from "../../src-engine/protocol/errors.ts";
import { follow } from "../follow.ts";
import { runFlags, withEngine, type RunFlags } from "../host.ts";
import { runsOf, sessionFor } from "../sessions.ts";

export default function define(program: Command): void {
  runFlags(program.command("resume"))
    .description("continue the latest, or the named, interrupted run")
    .argument("[session]")
    .action((named: string | undefined, flags: RunFlags) =>
      withEngine(flags, async (engine) => {
        const run = (await runsOf(engine, flags, named ?? flags.session)).find(
          ({ status }) => status === "interrupted",
        );
        if (!run) throw new BarnError("usage", "There is no interrupted run to resume.");
        const { id: sessionId } = await sessionFor(engine, { ...flags, session: run.sessionId });
        await follow(engine, flags, () => engine.call("session.resume", { sessionId }));
      }),
    );
}
