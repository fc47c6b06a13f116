import type { Command } from "commander";
import { BarnError } from "../../src-engine/protocol/errors.ts";
import { follow } from "../follow.ts";
import { withEngine, type ProjectFlags } from "../host.ts";
import { progress } from "../output.ts";

export default function define(program: Command): void {
  program
    .command("demo")
    .description("watch a goal run on a sample project, with a scripted model and no key")
    .option("--json", "print JSON")
    .action((flags: ProjectFlags) =>
      withEngine(flags, async (engine) => {
        let directory = "";
        await follow(engine, flags, async () => {
          const { session } = await engine.call("demo.start", {});
          directory = session.directory;
          const [run] = (await engine.call("session.get", { sessionId: session.id })).runs;
          if (!run) throw new BarnError("internal", "The demo did not start.");
          return run;
        });
        progress(`\nSee what the crew changed: barn diff --project "${directory}"`);
      }),
    );
}
