import { basename } from "node:path";
import { Command, CommanderError } from "commander";
import { BarnError } from "../src-engine/protocol/errors.ts";
import { acceptProjectFlags, nameFirst } from "./arguments.ts";
import { progress } from "./output.ts";
import { meantName } from "./typo.ts";

const commands = import.meta.glob<(program: Command) => void>("./commands/*.ts", { import: "default" });

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (!(error instanceof BarnError)) {
    console.error(error);
    return 1;
  }
  progress(`barn: ${error.message}`);
  return error.code === "failed" || error.code === "internal" ? 1 : 2;
}

/** With no command, `barn` is `barn chat`. */
function withCommand(args: string[]): string[] {
  const [first = "-"] = args;
  if (!first.startsWith("-") || first === "-h" || first === "--help") return args;
  return args.includes("--eval") ? ["eval", ...args.filter((arg) => arg !== "--eval")] : ["chat", ...args];
}

export async function main(typed: string[], version: string): Promise<void> {
  const names = Object.keys(commands).map((path) => basename(path, ".ts"));
  const [name = "", ...rest] = withCommand(await nameFirst(typed, names));
  // A reader that has gone, as with `| head`, is no reason to leave a run half done.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  const program = new Command("barn")
    .description("Hand a goal to a crew of coding agents.")
    .version(version)
    .exitOverride();
  // Only the command that was asked for is loaded.
  const named = name === "help" || name === "completion" ? undefined : commands[`./commands/${name}.ts`];
  for (const define of await Promise.all((named ? [named] : Object.values(commands)).map((load) => load())))
    define(program);
  acceptProjectFlags(program);
  const verbs = program.commands.find((each) => each.name() === name)?.commands.map((each) => each.name()) ?? [];
  try {
    const args = await nameFirst(rest, verbs);
    // Left to commander, a mistyped verb would be an argument of the default one.
    const meant = args[0] && meantName(args[0], verbs);
    if (meant) throw new BarnError("usage", `There is no command "${name} ${args[0]}". Did you mean ${meant}?`);
    await program.parseAsync([name, ...args], { from: "user" });
  } catch (error) {
    process.exitCode = exitCodeOf(error);
  }
}
