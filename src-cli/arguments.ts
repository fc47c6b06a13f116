// The common flags may stand before a command's name, as with git, and every command takes those that name a project.
import { Command, Option } from "commander";

/** If flags come before one of these names, it is moved ahead of them. */
export async function nameFirst(args: string[], names: string[]): Promise<string[]> {
  if (!args[0]?.startsWith("-")) return args;
  const { options } = (await import("./host.ts")).runFlags(new Command());
  let at = 0;
  while (args[at]?.startsWith("-") && args[at] !== "--")
    at += options.some(({ long, required }) => required && long === args[at]) ? 2 : 1;
  const name = args[at];
  return name && names.includes(name) ? [name, ...args.toSpliced(at, 1)] : args;
}

/** So that a script can pass them to every call, also to one that works on the user's home alone. */
export function acceptProjectFlags(command: Command): void {
  if (command.commands.length > 0) return command.commands.forEach(acceptProjectFlags);
  for (const option of [new Option("--project <dir>"), new Option("--trust")])
    if (!command.options.some(({ long }) => long === option.long)) command.addOption(option.hideHelp());
}
