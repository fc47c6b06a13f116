import type { Command } from "commander";
import type { FileChange, Hunk } from "../../src-engine/protocol/runs.ts";
import { changeFlags, reviewFor, tellNotCovered, type ChangeFlags } from "../changes.ts";
import { withEngine } from "../host.ts";
import { diffStyle, print, printJson, progress } from "../output.ts";

function printFile({ path, kind, binary }: FileChange, hunks: Hunk[]): void {
  print(
    `--- ${kind === "added" ? "/dev/null" : `a/${path}`}\n+++ ${kind === "deleted" ? "/dev/null" : `b/${path}`}`,
    "bold",
  );
  if (binary) print("Binary file");
  for (const { oldStart, newStart, lines } of hunks) {
    const range = (start: number, other: string): string => {
      const count = lines.filter((line) => !line.startsWith(other)).length;
      return `${count === 0 ? start - 1 : start},${count}`;
    };
    for (const line of [`@@ -${range(oldStart, "+")} +${range(newStart, "-")} @@`, ...lines])
      print(line, diffStyle(line));
  }
}

export default function define(program: Command): void {
  changeFlags(program.command("diff"))
    .description("show what a run changed, by agent")
    .action((session: string | undefined, flags: ChangeFlags) =>
      withEngine(flags, async (engine) => {
        const review = await reviewFor(engine, session, flags);
        const all = [];
        for (const { sessionId, agent, description, files } of review.agents) {
          const shown = files.filter(({ path, reverted }) => !reverted && path === (flags.file ?? path));
          if (!flags.json && shown.length > 0) print(`# ${agent}: ${description}`, "dim");
          for (const file of shown) {
            const hunks = await engine.call("review.diff", { runId: review.run.id, sessionId, path: file.path });
            all.push({ agent, description, ...file, hunks });
            if (!flags.json) printFile(file, hunks);
          }
        }
        if (flags.json) printJson(all);
        else if (all.length === 0) progress("That run has no changes.");
        tellNotCovered(review);
      }),
    );
}
