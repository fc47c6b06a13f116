// What every command needs: the common flags, and an engine that is closed again.
import { InvalidArgumentError, Option, type Command } from "commander";
import { openEngine, type Engine, type EngineOptions } from "../src-engine/engine.ts";
import { modes, type Mode, type Project } from "../src-engine/protocol/chat.ts";
import type { Client } from "../src-engine/protocol/client.ts";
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
  continue?: boolean;
  sandbox?: boolean;
  memory?: boolean;
  stream?: boolean;
  maxIterations?: number;
  contextSize?: number;
  temperature?: number;
  verbose?: boolean;
  debug?: boolean;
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
    .option("--session <chat>", "continue this chat, by its name or id")
    .addOption(new Option("-c, --continue", "continue the project's latest chat").conflicts("session"))
    .option("--max-iterations <count>", "the most requests that the agent may make for one prompt", wholeNumber)
    .option("--context-size <tokens>", "the model's context window", wholeNumber)
    .option("--temperature <number>", "the sampling temperature, from 0 to 2", temperature)
    .option("--no-stream", "ask for each reply in one piece")
    .addOption(
      new Option("--no-memory", "use no project memory, and keep no history").conflicts(["session", "continue"]),
    )
    .option("--verbose", "show whole tool output, and in a chat, reasoning")
    .option("--debug", "write every engine event to a log file")
    .option("--no-sandbox", "run Full-auto commands without the OS sandbox");
}

export function positiveNumber(text: string): number {
  const value = Number(text);
  if (!(value > 0 && Number.isFinite(value)))
    throw new InvalidArgumentError("It must be a number above 0, such as 2.5.");
  return value;
}

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,9}$/.test(text)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}

function temperature(text: string): number {
  if (!(text.trim() && Number(text) >= 0 && Number(text) <= 2))
    throw new InvalidArgumentError("It must be a number from 0 to 2.");
  return Number(text);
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
  const tuning = {
    steps: flags.maxIterations,
    context: flags.contextSize,
    temperature: flags.temperature,
    stream: flags.stream && undefined,
  };
  const engine = openEngine({
    tuning,
    stateless: flags.memory === false,
    debug: flags.debug,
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

export const folderOf = ({ project = "." }: ProjectFlags): string => project;

export function openProject(engine: Client, flags: ProjectFlags): Promise<Project> {
  return engine.call("project.open", { path: folderOf(flags) });
}

export function inProject(
  flags: ProjectFlags,
  work: (engine: Engine, projectId: string) => Promise<void>,
): Promise<void> {
  return withEngine(flags, async (engine) => work(engine, (await openProject(engine, flags)).id));
}
