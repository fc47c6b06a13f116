// What every command needs: the common flags, and an engine that is closed again.
import { InvalidArgumentError, Option, type Command } from "commander";
import { openEngine, type Engine, type EngineOptions } from "../src-engine/engine.ts";
import { modes, type Mode, type Project } from "../src-engine/protocol/chat.ts";
import { progress } from "./output.ts";

export interface ProjectFlags {
  project?: string;
  trust?: boolean;
  json?: boolean;
}

export interface RunFlags extends ProjectFlags {
  model?: string;
  agent?: string;
  mode?: Mode;
  session?: string;
  sandbox?: boolean;
}

export function projectFlags(command: Command): Command {
  return command
    .option("--project <dir>", "the project's folder (default: this one)")
    .option("--trust", "trust the project's own config, this time only")
    .option("--json", "print JSON");
}

export function modeOption(): Option {
  return new Option("--mode <mode>", "what the agents may do without asking").choices(modes);
}

export function runFlags(command: Command): Command {
  return projectFlags(command)
    .option("--model <provider/id>", "the model")
    .option("--agent <name>", "the agent")
    .addOption(modeOption())
    .option("--session <id>", "continue this chat")
    .option("--no-sandbox", "run Full-auto commands without the OS sandbox");
}

export function positiveNumber(text: string): number {
  const value = Number(text);
  if (!(value > 0 && Number.isFinite(value)))
    throw new InvalidArgumentError("It must be a number above 0, such as 2.5.");
  return value;
}

export function hasTerminal(flags: ProjectFlags): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY && !flags.json);
}

export async function withEngine<T>(
  flags: RunFlags,
  work: (engine: Engine) => Promise<T>,
  options: Partial<EngineOptions> = {},
): Promise<T> {
  const overrides = { ...(flags.sandbox === false && { sandbox: { enabled: false } }), ...options.overrides };
  const engine = openEngine({
    env: process.env,
    attended: hasTerminal(flags),
    resident: false,
    trust: flags.trust,
    ...options,
    overrides,
  });
  try {
    for (const notice of engine.notices) progress(notice, "yellow");
    return await work(engine);
  } finally {
    await engine.close();
  }
}

export function openProject(engine: Engine, flags: ProjectFlags): Promise<Project> {
  return engine.call("project.open", { path: flags.project ?? "." });
}

export function inProject(
  flags: ProjectFlags,
  work: (engine: Engine, projectId: string) => Promise<void>,
): Promise<void> {
  return withEngine(flags, async (engine) => work(engine, (await openProject(engine, flags)).id));
}
