import { Option, type Command } from "commander";
import type { Engine } from "../../src-engine/engine.ts";
import { BarnError } from "../../src-engine/protocol/errors.ts";
import type { Routine } from "../../src-engine/protocol/queue.ts";
import { follow } from "../follow.ts";
import { inProject, modeOption, positiveNumber, projectFlags, type ProjectFlags, type RunFlags } from "../host.ts";
import { isoTime, jobJson, jobSummary, localTime, warnIfIdle } from "../jobs.ts";
import { printColumns } from "../model-output.ts";
import { print, printJson, progress } from "../output.ts";

interface AddFlags extends RunFlags {
  prompt: string;
  every?: string;
  cron?: string;
  timeZone?: string;
  budget?: number;
  deadline?: number;
}

function routineJson({ id: _, projectId: _project, nextAt, runs, ...fields }: Routine): object {
  return { ...fields, paused: nextAt === null, next: isoTime(nextAt), runs: runs.map(jobJson) };
}

const nextOf = ({ nextAt, pausedReason }: Routine): string =>
  nextAt === null ? `paused. ${pausedReason ?? ""}`.replace(/\. $/, "") : `next ${localTime(nextAt)}`;

function withRoutine(
  name: string,
  flags: ProjectFlags,
  work: (engine: Engine, routine: Routine) => Promise<unknown>,
): Promise<void> {
  return inProject(flags, async (engine, projectId) => {
    const all = await engine.call("routine.list", { projectId });
    const routine = all.find((each) => each.name.toLowerCase() === name.toLowerCase());
    if (!routine)
      throw new BarnError(
        "usage",
        `This project has no routine "${name}". Routines: ${all.map((each) => each.name).join(", ") || "none"}.`,
      );
    await work(engine, routine);
  });
}

async function add(engine: Engine, projectId: string, name: string, flags: AddFlags): Promise<void> {
  const { prompt, every, cron, timeZone, agent, model, mode, budget, deadline: deadlineMinutes } = flags;
  const schedule = every !== undefined ? { every } : cron !== undefined && { cron, timeZone };
  if (!schedule) throw new BarnError("usage", 'Say when it runs, as in --every 30m or --cron "0 9 * * 1-5".');
  const routine = await engine.call("routine.save", {
    projectId,
    name,
    prompt,
    schedule,
    agent,
    model,
    mode,
    budget,
    deadlineMinutes,
  });
  if (flags.json) printJson(routineJson(routine));
  else print(`${routine.name}: ${routine.when}; ${nextOf(routine)}`);
  warnIfIdle(await engine.call("queue.get", { projectId }));
}

async function runNow(engine: Engine, { id: routineId, projectId }: Routine, flags: ProjectFlags): Promise<void> {
  await follow(engine, flags, async () => {
    const { runId, status, reason } = await engine.call("routine.run", { routineId });
    const run = (await engine.call("run.list", { projectId })).find(({ id }) => id === runId);
    if (!run)
      throw new BarnError(
        "failed",
        status === "pending" ? "Other unattended work is under way, so it has been queued." : (reason ?? status),
      );
    return run;
  });
}

export default function define(program: Command): void {
  const routine = program.command("routine").description("run a prompt or a goal on a schedule");
  const action = (name: string, description: string): Command =>
    projectFlags(routine.command(name, { isDefault: name === "list" })).description(description);

  action("add <name>", "add a routine")
    .requiredOption("--prompt <text>", "a prompt, or /goal and a goal")
    .addOption(new Option("--every <interval>", "a number and s, m, h or d, such as 30m").conflicts("cron"))
    .option("--cron <expression>", 'such as "0 9 * * 1-5"')
    .option("--time-zone <zone>", "for --cron (default: this machine's)")
    .option("--agent <name>", "the agent")
    .option("--model <provider/id>", "the model")
    .addOption(modeOption())
    .option("--budget <dollars>", "for each run (default: goal.budget)", positiveNumber)
    .option("--deadline <minutes>", "stop a run after this long (default: 60)", positiveNumber)
    .action((name: string, flags: AddFlags) =>
      inProject(flags, (engine, projectId) => add(engine, projectId, name, flags)),
    );

  action("list", "show the routines and their latest runs").action((flags: ProjectFlags) =>
    inProject(flags, async (engine, projectId) => {
      const all = await engine.call("routine.list", { projectId });
      if (flags.json) return printJson(all.map(routineJson));
      printColumns(
        all.map((each) => [
          each.name,
          each.when,
          each.runs[0] ? `last: ${jobSummary(each.runs[0])}` : "not run yet",
          nextOf(each),
        ]),
      );
      if (all.length === 0) progress("This project has no routines.");
    }),
  );

  action("run <name>", "run it now, here").action((name: string, flags: ProjectFlags) =>
    withRoutine(name, flags, (engine, found) => runNow(engine, found, flags)),
  );
  for (const paused of [true, false]) {
    action(`${paused ? "pause" : "resume"} <name>`, paused ? "stop scheduling it" : "schedule it again").action(
      (name: string, flags: ProjectFlags) =>
        withRoutine(name, flags, (engine, { id }) => engine.call("routine.pause", { routineId: id, paused })),
    );
  }
  action("remove <name>", "delete it; its chats stay").action((name: string, flags: ProjectFlags) =>
    withRoutine(name, flags, (engine, { id }) => engine.call("routine.delete", { routineId: id })),
  );
}
