import type { Command } from "commander";
import { changeFlags, undoRun, type ChangeFlags } from "../changes.ts";
import { withEngine } from "../host.ts";

export default function define(program: Command): void {
  changeFlags(program.command("undo"))
    .description("take back what a run changed, keeping later edits")
    .option("--redo", "take back the latest undo instead")
    .action(async (session: string | undefined, flags: ChangeFlags) => {
      if (!(await withEngine(flags, (engine) => undoRun(engine, session, flags)))) process.exitCode = 1;
    });
}
