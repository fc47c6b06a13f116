import type { Command } from "commander";
import { changeFlags, showDiff, type ChangeFlags } from "../changes.ts";
import { withEngine } from "../host.ts";

export default function define(program: Command): void {
  changeFlags(program.command("diff"))
    .description("show what a run changed, by agent")
    .action((session: string | undefined, flags: ChangeFlags) =>
      withEngine(flags, (engine) => showDiff(engine, session, flags)),
    );
}
