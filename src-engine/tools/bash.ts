import { setTimeout as delay } from "node:timers/promises";
import * as z from "zod";
import description from "../../assets/tools/bash.md?raw";
import jobDescription from "../../assets/tools/job.md?raw";
import { defineTool, type Call } from "./builtin.ts";
import { MAX_OUTPUT } from "./output.ts";
import { failure, success, type ToolResult } from "./tool.ts";

const DEFAULT_SECONDS = 120;
const MAX_SECONDS = 600;
/** Long enough for a job to fail on a typo or a busy port. */
const FIRST_LOOK_MS = 1000;
/** The shell bounds its own output, and adds a note or two. */
const limit = MAX_OUTPUT * 1.5;

/** Models trained on other harnesses send milliseconds. */
function seconds(timeout: number | undefined): number {
  return Math.min(MAX_SECONDS, timeout && timeout >= 5000 ? timeout / 1000 : timeout || DEFAULT_SECONDS);
}

function reportJob({ shell, context }: Call, id: string): ToolResult {
  const jobs = shell.jobs().filter(({ rootId }) => rootId === context.rootId);
  const job = jobs.find((each) => each.id === id);
  if (!job)
    return failure(
      `There is no job ${id}. Jobs: ${jobs.map((each) => `${each.id} (${each.command})`).join(", ") || "none"}.`,
    );
  const state = job.status === "exited" ? `exited with code ${job.exitCode}` : `is ${job.status}`;
  return (job.exitCode ? failure : success)(`${shell.jobOutput(id).trimEnd()}\n[${id} ${state}.]`.trimStart());
}

export const bash = defineTool({
  name: "bash",
  description,
  limit,
  input: z.object({
    command: z
      .string()
      .min(1)
      .refine((line) => !line.includes("\0"), "it holds a NUL character"),
    timeout: z.number().min(0).optional().describe("Seconds: 120, at most 600"),
    background: z.boolean().optional(),
    unsandboxed: z.boolean().optional().describe("Ask to leave the sandbox"),
  }),
  title: ({ command }) => command,
  access: ({ command, unsandboxed }) => ({ kind: "command", line: command, unsandboxed }),
  async run({ command, timeout, background }, call, clearance) {
    const { shell, context } = call;
    const recorded = <T>(run: () => Promise<T>): Promise<T> =>
      clearance.readOnly ? run() : context.workspace.recordCommand(command, run);
    if (background) {
      const { id, status } = await recorded(async () => {
        const { job, ended } = await shell.startJob(command, call, clearance);
        await Promise.race([ended, delay(FIRST_LOOK_MS, null, { ref: false })]);
        return job;
      });
      if (status === "running" && !clearance.readOnly) context.workspace.recordJob(command);
      return reportJob(call, id);
    }
    const { passed, output } = await recorded(() => shell.run(command, call, clearance, seconds(timeout)));
    return (passed ? success : failure)(output || "[No output.]");
  },
});

export const job = defineTool({
  name: "job",
  description: jobDescription,
  limit,
  input: z.object({ id: z.string(), stop: z.boolean().optional() }),
  title: ({ id, stop }) => (stop ? `stop ${id}` : id),
  async run({ id, stop }, call) {
    const isOurs = call.shell.jobs().some((each) => each.id === id && each.rootId === call.context.rootId);
    if (stop && isOurs) await call.shell.stopJob(id);
    return reportJob(call, id);
  },
});
