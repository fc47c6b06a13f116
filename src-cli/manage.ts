// What the commands that manage tools, skills and memory share.
import { text as readAll } from "node:stream/consumers";
import type { Command } from "commander";
import type { Engine } from "../src-engine/engine.ts";
import { askLine } from "./ask-line.ts";
import { inProject, projectFlags, type ProjectFlags } from "./host.ts";
import { printColumns } from "./model-output.ts";
import { printJson, progress } from "./output.ts";

export interface Managing<Flags> {
  engine: Engine;
  projectId: string;
  flags: Flags & ProjectFlags & { local?: boolean };
  layer: "user" | "project";
}

export const LOCAL = ["--local", "in the project's config, and not your own"] as const;

/** Adds a subcommand that works in the project. Its options are added to what this gives. */
export function subcommand<Args extends unknown[] = [string], Flags = object>(
  parent: Command,
  usage: string,
  description: string,
  work: (managing: Managing<Flags>, ...args: Args) => Promise<unknown>,
): Command {
  const command = projectFlags(parent.command(usage, { isDefault: usage === "list" })).description(description);
  return command.action(() => {
    const flags = command.opts<Managing<Flags>["flags"] & object>();
    const layer = flags.local ? "project" : "user";
    return inProject(flags, async (engine, projectId) => {
      await work({ engine, projectId, flags, layer }, ...(command.processedArgs as Args));
    });
  });
}

export function printList<Item>(
  { json }: ProjectFlags,
  items: Item[],
  row: (item: Item) => string[],
  none: string,
): void {
  if (json) printJson(items);
  else if (items.length === 0) progress(none);
  else printColumns(items.map(row));
}

/** Never from an argument, which the shell's history would keep. */
export async function readSecret(label: string): Promise<string> {
  return process.stdin.isTTY ? askLine(`${label}: `, { secret: true }) : (await readAll(process.stdin)).trim();
}

/** `-`, or no text at all, reads standard input. */
export async function textOf(words: string[]): Promise<string> {
  return words.length === 0 || words.join() === "-" ? readAll(process.stdin) : words.join(" ");
}
