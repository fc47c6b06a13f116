import type { Command } from "commander";
import type { Mode } from "../../src-engine/protocol/chat.ts";
import { inProject, modeOption, positiveNumber, projectFlags, type ProjectFlags } from "../host.ts";
import { jobJson, jobSummary, warnIfIdle } from "../jobs.ts";
import { promptFrom } from "../one-shot.ts";
import { printColumns } from "../model-output.ts";
import { print, printJson, progress } from "../output.ts";

export default function define(program: Command): void {
  const queue = program.command("queue").description("line up goals, to run one at a time");
  const action = (name: string, description: string): Command =>
    projectFlags(queue.command(name, { isDefault: name === "list" })).description(description);

  action("add <text...>", "add a goal")
    .addOption(modeOption())
    .option("--budget <dollars>", "its budget (default: goal.budget)", positiveNumber)
    .action((words: string[], flags: ProjectFlags & { mode?: Mode; budget?: number }) =>
      inProject(flags, async (engine, projectId) => {
        const job = await engine.call("queue.add", {
          projectId,
          text: await promptFrom(words),
          mode: flags.mode,
          budget: flags.budget,
        });
        if (flags.json) printJson(jobJson(job));
        else print(job.id);
        const view = await engine.call("queue.get", { projectId });
        if (view.paused) progress("The queue is paused. Go on with: barn queue resume", "yellow");
        warnIfIdle(view);
      }),
    );

  action("list", "show the queue, and how its latest goals ended").action((flags: ProjectFlags) =>
    inProject(flags, async (engine, projectId) => {
      const { jobs, paused } = await engine.call("queue.get", { projectId });
      if (flags.json) return printJson(jobs.map(jobJson));
      printColumns(jobs.map((job) => [job.id, jobSummary(job), job.mode, job.text.split("\n", 1).join("")]));
      if (paused || jobs.length === 0) progress(`The queue is ${paused ? "paused" : "empty"}.`);
    }),
  );

  action("cancel <id>", "drop a goal, or stop it if it is running").action((jobId: string, flags: ProjectFlags) =>
    inProject(flags, (engine) => engine.call("queue.cancel", { jobId })),
  );
  action("retry <id>", "queue an ended goal again").action((jobId: string, flags: ProjectFlags) =>
    inProject(flags, async (engine) => print((await engine.call("queue.retry", { jobId })).id)),
  );
  action("move <id>", "give a waiting goal another place")
    .argument("<place>", "1 is next", positiveNumber)
    .action((jobId: string, place: number, flags: ProjectFlags) =>
      inProject(flags, (engine) => engine.call("queue.move", { jobId, to: Math.ceil(place) - 1 })),
    );
  for (const paused of [true, false]) {
    action(paused ? "pause" : "resume", paused ? "start no more goals" : "go on starting goals").action(
      (flags: ProjectFlags) =>
        inProject(flags, (engine, projectId) => engine.call("queue.pause", { projectId, paused })),
    );
  }
}
