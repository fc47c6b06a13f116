// Showing and undoing what a run changed.
import { posix } from "node:path";
import type { Command } from "commander";
import type { Client } from "../src-engine/protocol/client.ts";
import { BarnError } from "../src-engine/protocol/errors.ts";
import type { FileChange, Hunk, Review } from "../src-engine/protocol/runs.ts";
import { projectFlags, type ProjectFlags } from "./host.ts";
import { diffStyle, print, printJson, progress } from "./output.ts";
import { latestRun } from "./sessions.ts";

export interface ChangeFlags extends ProjectFlags {
  file?: string;
  session?: string;
  redo?: boolean;
}

export function changeFlags(command: Command): Command {
  return projectFlags(command)
    .argument("[session]", "a chat, whose latest run is meant (default: the project's latest run)")
    .option("--session <id>", "the same, as a flag")
    .option("--file <path>", "only this file, named from the project's folder", (path) =>
      posix.normalize(path.replaceAll("\\", "/")),
    );
}

async function reviewFor(engine: Client, sessionId: string | undefined, flags: ChangeFlags): Promise<Review> {
  const review = await engine.call("review.get", {
    runId: (await latestRun(engine, flags, sessionId ?? flags.session)).id,
  });
  if (flags.file && !review.agents.some(({ files }) => files.some(({ path }) => path === flags.file))) {
    throw new BarnError("usage", `That run did not change ${flags.file}.`);
  }
  return review;
}

function tellNotCovered({ notCovered }: Review): void {
  for (const text of notCovered) progress(`Not covered: ${text}`, "dim");
}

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

export async function showDiff(engine: Client, session: string | undefined, flags: ChangeFlags): Promise<void> {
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
}

/** False if a file had to be left as it is. */
export async function undoRun(engine: Client, session: string | undefined, flags: ChangeFlags): Promise<boolean> {
  const review = await reviewFor(engine, session, flags);
  const runId = review.run.id;
  const result = await (flags.redo
    ? engine.call("review.redo", { runId })
    : engine.call("review.revert", { runId, path: flags.file }));
  if (flags.json) printJson({ ...result, notCovered: review.notCovered });
  else {
    for (const path of result.reverted) print(`${flags.redo ? "Restored" : "Reverted"} ${path}`);
    for (const { path, reason } of result.conflicts) progress(`Left as it is: ${path}. ${reason}`, "yellow");
    if (result.reverted.length + result.conflicts.length === 0) progress("That run has no changes to undo.");
    tellNotCovered(review);
  }
  return result.conflicts.length === 0;
}
