// Showing and undoing what a run changed.
import { isAbsolute, posix, relative } from "node:path";
import type { Command } from "commander";
import type { Client } from "../src-engine/protocol/client.ts";
import { BarnError } from "../src-engine/protocol/errors.ts";
import type { FileChange, Hunk, Review } from "../src-engine/protocol/runs.ts";
import { projectFlags, type ProjectFlags } from "./host.ts";
import { diffStyle, oneLine, print, printJson, progress } from "./output.ts";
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
    .option("--file <path>", "only this file, named from the project's folder or in full");
}

/** The spellings, from the project's folder, that a path may have in a run's records. */
function spellings(file: string, folders: string[]): string[] {
  const paths = isAbsolute(file) ? folders.map((folder) => relative(folder, file)) : [file];
  return paths.map((path) => posix.normalize(path.replaceAll("\\", "/")));
}

async function reviewFor(
  engine: Client,
  sessionId: string | undefined,
  flags: ChangeFlags,
): Promise<{ review: Review; only?: string }> {
  const review = await engine.call("review.get", {
    runId: (await latestRun(engine, flags, sessionId ?? flags.session)).id,
  });
  if (flags.file === undefined) return { review };
  const { session } = await engine.call("session.get", { sessionId: review.run.sessionId });
  const only = spellings(flags.file, [session.directory, flags.project ?? "."]).find((spelling) =>
    review.agents.some(({ files }) => files.some(({ path }) => path === spelling)),
  );
  if (!only) throw new BarnError("usage", `That run did not change "${flags.file}".`);
  return { review, only };
}

function tellNotCovered({ notCovered }: Review): void {
  for (const text of notCovered) progress(`Not covered: ${text}`, "dim");
}

function printFile({ path, kind, binary }: FileChange, hunks: Hunk[]): void {
  // As git writes a name that holds a quote, a tab or a line break.
  const name = (side: string): string => (/["\\\t\n\r]/.test(path) ? JSON.stringify(side + path) : side + path);
  // Headers with no hunk under them would break the patch.
  if (hunks.length === 0) {
    const what = binary ? `binary file ${kind}` : kind === "modified" ? "permissions changed" : `empty file ${kind}`;
    return print(`# ${name("")}: ${what}`, "bold");
  }
  print(
    `--- ${kind === "added" ? "/dev/null" : name("a/")}\n+++ ${kind === "deleted" ? "/dev/null" : name("b/")}`,
    "bold",
  );
  for (const { oldStart, newStart, lines } of hunks) {
    const range = (start: number, other: string): string => {
      const count = lines.filter((line) => !line.startsWith(other) && !line.startsWith("\\")).length;
      return `${count === 0 ? start - 1 : start},${count}`;
    };
    for (const line of [`@@ -${range(oldStart, "+")} +${range(newStart, "-")} @@`, ...lines])
      print(process.stdout.isTTY ? line.replace(/\r$/, "") : line, diffStyle(line));
  }
}

export async function showDiff(engine: Client, session: string | undefined, flags: ChangeFlags): Promise<void> {
  const { review, only } = await reviewFor(engine, session, flags);
  const all = [];
  for (const { sessionId, agent, description, files } of review.agents) {
    const shown = files.filter(({ path, reverted }) => !reverted && path === (only ?? path));
    if (!flags.json && shown.length > 0) print(`# ${agent}: ${oneLine(description)}`, "dim");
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
  const { review, only } = await reviewFor(engine, session, flags);
  const runId = review.run.id;
  const result = await (flags.redo
    ? engine.call("review.redo", { runId })
    : engine.call("review.revert", { runId, path: only }));
  if (flags.json) printJson({ ...result, notCovered: review.notCovered });
  else {
    for (const path of result.reverted) print(`${flags.redo ? "Restored" : "Reverted"} ${path}`);
    for (const { path, reason } of result.conflicts) progress(`Left as it is: ${path}. ${reason}`, "yellow");
    if (result.reverted.length + result.conflicts.length === 0) progress("That run has no changes to undo.");
    tellNotCovered(review);
  }
  return result.conflicts.length === 0;
}
