// Commands: prompt templates that the user starts with a slash.
import type { Command } from "../protocol/library.ts";
import { modelRef } from "./agents.ts";
import { builtIns, type Reader } from "./reader.ts";
import type { Root } from "./roots.ts";
import type { Gate } from "./trust.ts";

const files = import.meta.glob<string>("../../assets/commands/*.md", { query: "?raw", import: "default", eager: true });

/** A file's description, or else the start of its text. */
export function describe(description: unknown, body: string): string {
  if (typeof description === "string") return description.trim();
  return (/[^\s#].{0,119}/u.exec(body)?.[0] ?? "").trim();
}

export async function loadCommands(reader: Reader, roots: Root[], gate: Gate | null): Promise<Command[]> {
  const commands = new Map<string, Command>();
  const definitions = [...(await builtIns(files)), ...(await reader.definitions(roots, "command", gate))];
  for (const { segments, source, path, fields, body } of definitions) {
    const name = segments.join(":");
    const model = modelRef(fields["model"]);
    const command: Command = { name, description: describe(fields["description"], body), source, template: body };
    if (typeof fields["agent"] === "string") command.agent = fields["agent"];
    if (model && (source !== "project" || gate?.admits(path ?? "", ["command", name, "model"], model))) {
      command.model = model;
    }
    commands.set(name.toLowerCase(), command);
    // Claude Code also offers a command in a subfolder by its file's name alone.
    const short = segments.at(-1) ?? name;
    if (!commands.has(short.toLowerCase())) commands.set(short.toLowerCase(), { ...command, name: short });
  }
  return [...commands.values()];
}

/**
 * Fills in `$ARGUMENTS`, in one pass and as typed. A template without it may use `$1` to `$9`; one that takes no
 * argument gets them at its end.
 */
export function expandCommand({ template }: Command, args: string): string {
  const words = [...args.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map((match) => match[1] ?? match[2] ?? match[0]);
  if (template.includes("$ARGUMENTS")) {
    return template.replace(/\$ARGUMENTS(?:\[(\d+)\])?/g, (_all, at?: string) =>
      at ? (words[Number(at)] ?? "") : args,
    );
  }
  const filled = template.replace(/\$([1-9])(?![.,]?\d)/g, (all, at: string) => words[Number(at) - 1] ?? all);
  return filled === template && args.trim() ? `${template}\n\n${args}` : filled;
}
