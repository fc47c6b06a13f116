import type { Command } from "commander";
import { changeFlags, reviewFor, tellNotCovered, type ChangeFlags } from "../changes.ts";
import { withEngine } from "../host.ts";
import { print, printJson, progress } from "../output.ts";

export default function define(program: Command): void {
  changeFlags(program.command("undo"))
    .description("take back what a run changed, keeping later edits")
    .option("--redo", "take back the latest undo instead")
    .action((session: string | undefined, flags: ChangeFlags & { redo?: boolean }) =>
      withEngine(flags, async (engine) => {
        const review = await reviewFor(engine, session, flags);
        const runId = review.run.id;
        const result = await (flags.redo
          ? engine.call("review.redo", { runId })
          : engine.call("review.revert", { runId, path: flags.file }));
        if (result.conflicts.length > 0) process.exitCode = 1;
        if (flags.json) return printJson({ ...result, notCovered: review.notCovered });
        for (const path of result.reverted) print(`${flags.redo ? "Restored" : "Reverted"} ${path}`);
        for (const { path, reason } of result.conflicts) progress(`Left as it is: ${path}. ${reason}`, "yellow");
        if (result.reverted.length + result.conflicts.length === 0) progress("That run has no changes to undo.");
        tellNotCovered(review);
      }),
    );
}
