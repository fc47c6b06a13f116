// What `barn diff` and `barn undo` share.
import { posix } from "node:path";
import type { Command } from "commander";
import type { Engine } from "../src-engine/engine.ts";
import { BarnError } from "../src-engine/protocol/errors.ts";
import type { Review } from "../src-engine/protocol/runs.ts";
import { projectFlags, type ProjectFlags } from "./host.ts";
import { progress } from "./output.ts";
import { latestRun } from "./sessions.ts";

export interface ChangeFlags extends ProjectFlags {
  file?: string;
  session?: string;
}

export function changeFlags(command: Command): Command {
  return projectFlags(command)
    .argument("[session]", "a chat, whose latest run is meant (default: the project's latest run)")
    .option("--session <id>", "the same, as a flag")
    .option("--file <path>", "only this file, named from the project's folder", (path) =>
      posix.normalize(path.replaceAll("\\", "/")),
    );
}

export async function reviewFor(engine: Engine, sessionId: string | undefined, flags: ChangeFlags): Promise<Review> {
  const review = await engine.call("review.get", {
    runId: (await latestRun(engine, flags, sessionId ?? flags.session)).id,
  });
  if (flags.file && !review.agents.some(({ files }) => files.some(({ path }) => path === flags.file))) {
    throw new BarnError("usage", `That run did not change ${flags.file}.`);
  }
  return review;
}

export function tellNotCovered({ notCovered }: Review): void {
  for (const text of notCovered) progress(`Not covered: ${text}`, "dim");
}
