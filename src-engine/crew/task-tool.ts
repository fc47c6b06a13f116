// The `task` tool: turns the calls of one reply into a graph of workers.
import * as z from "zod";
import taskPrompt from "../../assets/tools/task.md?raw";
import type { OpenCall, Seat } from "../agent/seat.ts";
import type { Agent } from "../protocol/library.ts";
import type { TaskRow } from "../store/rows.ts";
import { failure, success, type Tool, type ToolResult } from "../tools/tool.ts";
import type { ActiveRun } from "./active-run.ts";
import { graphFault } from "./graph.ts";
import { runWorker } from "./worker.ts";

const MAX_TASKS = 200;
const FILES_NAMED = 40;

/** Models send ids as numbers, an empty string for none, and a list as one string. */
const optionalId = z.preprocess((id) => String(id ?? "").trim() || undefined, z.string().optional());
const idList = z.preprocess(
  (ids) =>
    (Array.isArray(ids) ? ids.map(String) : String(ids ?? "").split(","))
      .map((id) => id.replace(/^[\s["]+|[\s\]"]+$/g, ""))
      .filter(Boolean),
  z.array(z.string()),
);

const input = z.object({
  agent: z.string(),
  description: z.string().describe("3 to 6 words"),
  prompt: z.string().min(1),
  id: optionalId.optional(),
  after: idList.optional().describe("Ids of tasks that must merge first; it gets their reports"),
  check: z.string().optional().describe("A command that must pass before it merges"),
  task_id: optionalId.optional().describe("Continue this earlier task's subagent"),
});
export type TaskInput = z.infer<typeof input>;

function resultOf(task: TaskRow): ToolResult {
  const more = task.files.length - FILES_NAMED;
  const lines = [
    `${task.agent}: ${task.status} (task_id: ${task.name})`,
    task.reason,
    task.files.length > 0 &&
      `Merged: ${task.files.slice(0, FILES_NAMED).join(", ")}${more > 0 ? ` and ${more} more` : ""}`,
    task.keptAt && "Its changes are not merged. They are kept, and it has them again if you continue it with task_id.",
    task.text && `\n${task.text}`,
  ];
  return (task.status === "done" ? success : failure)(lines.filter(Boolean).join("\n"));
}

export function taskTool(run: ActiveRun, lead: Seat, agents: Agent[]): Tool<TaskInput> {
  const { store, journal } = run.services;
  const ofSession = (): TaskRow[] =>
    store.tasks.select("WHERE runId IN (SELECT id FROM run WHERE sessionId = ?) ORDER BY rowid", run.rootId);

  function cast(partId: string, { agent: name, description, id, task_id }: TaskInput): TaskRow | string {
    const all = ofSession();
    if (all.filter(({ runId }) => runId === run.id).length >= MAX_TASKS)
      return `A run can cast ${MAX_TASKS} tasks at most.`;
    const earlier =
      task_id === undefined ? undefined : all.findLast((task) => task.name === task_id || task.sessionId === task_id);
    if (task_id && !earlier)
      return `No earlier task has the task_id "${task_id}". Leave it out to start a new subagent.`;
    if (earlier && earlier.endedAt === null) return `The subagent of "${task_id}" is already at work.`;
    const agent = agents.find((each) => each.name.toLowerCase() === (earlier?.agent ?? name).toLowerCase());
    if (!agent) return `There is no subagent "${name}". Choose from: ${agents.map((each) => each.name).join(", ")}.`;

    return store.db.transaction(() => {
      const { projectId, directory, rootId: parentId } = run;
      const child = {
        projectId,
        directory,
        parentId,
        agent: agent.name,
        title: description,
        model: agent.model ?? null,
        mode: lead.mode,
      };
      const sessionId = earlier?.sessionId ?? journal.createSession(child).id;
      const blank = {
        reason: null,
        text: "",
        rounds: 0,
        merge: null,
        files: [],
        startedAt: null,
        endedAt: null,
        cost: null,
        keptAt: null,
      };
      const names = { id: partId, runId: run.id, sessionId, name: id ?? earlier?.name ?? `task-${all.length + 1}` };
      return store.tasks.insert({ ...names, agent: agent.name, description, status: "queued", ...blank });
    });
  }

  const idOf = (call: OpenCall): string | undefined => optionalId.parse(call.input["id"]);

  return {
    name: "task",
    description: [
      taskPrompt.trim(),
      ...agents.filter(({ hidden }) => !hidden).map(({ name, description }) => `- ${name}: ${description}`),
    ].join("\n"),
    input,
    title: ({ agent, description }) => `${agent}: ${description}`,
    async run(asked, context) {
      const siblings = new Map(lead.calls.entries().filter(([, call]) => call.tool === "task"));
      let task = store.tasks.find(context.partId);
      if (!task) {
        const nodes = [...siblings.values()].map((call) => ({
          id: idOf(call),
          after: idList.parse(call.input["after"]),
        }));
        const fault = graphFault(nodes, new Set(ofSession().map(({ name }) => name)));
        const made = fault
          ? `${fault} No task of this reply was started: correct the calls and send them all again.`
          : cast(context.partId, asked);
        if (typeof made === "string") return failure(made);
        task = made;
      }
      siblings.get(context.partId)?.update({ childId: task.sessionId });
      context.started();
      if (task.endedAt !== null) return resultOf(task);

      // A sibling has no row until its own call has begun, so each is looked up when it is needed.
      const needs = (asked.after ?? []).map((name) => {
        const [partId, call] = siblings.entries().find(([, each]) => idOf(each) === name) ?? [];
        const find = (): TaskRow | undefined =>
          partId ? store.tasks.find(partId) : ofSession().findLast((each) => each.name === name);
        return { name, find, settled: call?.settled ?? Promise.resolve() };
      });
      return resultOf(await runWorker(run, lead, task, asked, needs));
    },
  };
}
