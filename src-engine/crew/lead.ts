import { ContextWindow } from "../agent/window.ts";
import { runAgent, stopped, type AgentEnd } from "../agent/loop.ts";
import { Seat } from "../agent/seat.ts";
import { nameSession } from "../agent/small-model.ts";
import type { ToolPart } from "../protocol/chat.ts";
import { newId } from "../support/ids.ts";
import type { Tool } from "../tools/tool.ts";
import type { ToolSet } from "../tools/toolbox.ts";
import { findAgent, type ActiveRun } from "./active-run.ts";
import { checksTool } from "./checks.ts";
import { taskTool } from "./task-tool.ts";

const SHELL_TIMEOUT_SECONDS = 600;

/** The agent at the top of a run: the one that the user talks to. */
export class Lead {
  seat: Seat;
  readonly #run: ActiveRun;
  #tools: Promise<ToolSet> | undefined;
  /** Runs once the model has first answered, so that it does not delay that answer. */
  #afterFirstReply: (() => void) | undefined;

  constructor(run: ActiveRun, model: string) {
    this.#run = run;
    this.seat = this.#sit(run.row.agent, model);
  }

  #sit(name: string, model: string): Seat {
    const run = this.#run;
    const { model: commandModel, prompt } = run.row;
    const agent = findAgent(run.setup, name);
    const workspace = run.services.workspaces.forLead(
      run.directory,
      { runId: run.id, sessionId: run.rootId },
      () => run.baseline,
    );
    const options = { run, sessionId: run.rootId, agent, workspace, signal: run.signal };
    const seat = new Seat(run.services, {
      ...options,
      chooseModel: (session) => commandModel ?? session.model ?? agent.model,
    });
    run.join(seat, run.controller, {
      description: prompt
        .replace(/^\/goal\s+/i, "")
        .slice(0, 200)
        .toWellFormed(),
      model,
      after: [],
    });
    return seat;
  }

  #openTools(): Promise<ToolSet> {
    const { seat } = this;
    const run = this.#run;
    const subagents = run.setup.agents.filter(({ mode }) => mode !== "primary");
    const extra: Tool[] = [];
    if (subagents.length > 0) extra.push(taskTool(run, seat, subagents));
    if (run.row.kind === "goal") extra.push(checksTool(run, seat));
    return run.services.toolbox.open({
      agent: seat.agent,
      setup: run.setup,
      attended: run.attended,
      subagent: false,
      extra,
      session: seat.session,
    });
  }

  /** Has the small model name the session. `track` is given the request, which may outlast the run. */
  nameLater(signal: AbortSignal, track: (naming: Promise<void>) => void): void {
    this.#afterFirstReply = () => {
      this.#afterFirstReply = undefined;
      track(nameSession(this.seat, this.#run.row.prompt, signal));
    };
  }

  /** Works until the agent ends its turn. In Plan mode, that includes the user's verdict on the plan. */
  async turn(): Promise<AgentEnd> {
    for (;;) {
      const tools = await (this.#tools ??= this.#openTools());
      const end = await runAgent(this.seat, tools, { afterReply: () => this.#afterFirstReply?.() });
      if (end.status !== "done") return end;
      const goesOn = this.seat.mode === "plan" && end.text !== "" && (await this.#offerPlan(end.text));
      if (this.seat.signal.aborted) return stopped(this.seat.signal);
      if (!goesOn && this.seat.pending.length === 0) return end;
    }
  }

  async #offerPlan(plan: string): Promise<boolean> {
    const run = this.#run;
    const { journal, toolbox } = run.services;
    const answer = await this.seat.ask({ kind: "plan", plan }, null);
    if (answer?.kind === "reject" && answer.comment?.trim()) {
      this.seat.append("user", [{ type: "text", id: newId(), text: answer.comment }]);
      return true;
    }
    if (answer?.kind !== "approve") return false;

    const problem = answer.mode === "auto" ? await toolbox.sandboxProblem(run.setup) : null;
    if (problem) this.seat.note("warning", problem);
    const mode = problem ? "ask" : answer.mode;
    journal.updateSession(run.rootId, { mode });
    if (this.seat.agent.name === "plan") {
      this.seat.takePending();
      journal.updateSession(run.rootId, { agent: "build" });
      journal.updateRun(run.id, { agent: "build" });
      this.seat = this.#sit("build", (await this.seat.model()).ref);
      this.#tools = undefined;
    }
    this.seat.note("info", "Plan approved.", "[Barnraiser] The user approved your plan. Carry it out.");
    return true;
  }

  async compact(): Promise<AgentEnd> {
    const made = await new ContextWindow(this.seat, (await this.#openTools()).specs).compact(true);
    if (this.seat.signal.aborted) return stopped(this.seat.signal);
    if (!made) this.seat.note("info", "There is too little here to compact.");
    return { status: "done", text: "" };
  }

  /** A command that the user typed after `!`. The model hears of it with the next prompt. */
  async shell(command: string): Promise<AgentEnd> {
    const { seat } = this;
    const { journal, toolbox } = seat.services;
    const part: ToolPart = {
      type: "tool",
      id: newId(),
      callId: "",
      tool: "bash",
      input: { command },
      title: command,
      status: "running",
      output: "",
    };
    const message = seat.append("engine", [part]);
    const startedAt = Date.now();
    const context = seat.toolContext({
      partId: part.id,
      vision: false,
      started() {},
      progress: (output) => journal.showPart(message, { ...part, output }),
    });
    const { status, output } = await toolbox.runCheck(command, context, {
      own: true,
      timeoutSeconds: SHELL_TIMEOUT_SECONDS,
    });
    journal.savePart(message, 0, {
      ...part,
      output,
      status: status === "passed" ? "done" : "error",
      durationMs: Date.now() - startedAt,
    });
    return seat.signal.aborted ? stopped(seat.signal) : { status: "done", text: output };
  }
}
