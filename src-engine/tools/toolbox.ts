// The tools of an agent, and the one path that every call takes: parse, permit, record, run, bound the output, audit.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Configs } from "../config/configs.ts";
import type { Setup } from "../config/setup.ts";
import { toolName } from "../config/tool-names.ts";
import type { Servers } from "../mcp/servers.ts";
import { locate } from "../permissions/places.ts";
import { Policy } from "../permissions/policy.ts";
import { isSwitchedOn } from "../permissions/rules.ts";
import type { Session } from "../protocol/chat.ts";
import { messageOf } from "../protocol/errors.ts";
import type { Publish } from "../protocol/events.ts";
import type { Agent } from "../protocol/library.ts";
import { Http } from "../providers/http.ts";
import type { CallBlock, ToolSpec } from "../providers/types.ts";
import { addAudit } from "../store/audit.ts";
import { Seen } from "../store/seen.ts";
import type { Store } from "../store/store.ts";
import type { Home } from "../support/home.ts";
import { newId } from "../support/ids.ts";
import { followLinks } from "../support/paths.ts";
import { bash, job } from "./bash.ts";
import type { Builtin, Call, Clearance, Request } from "./builtin.ts";
import { edit } from "./edit.ts";
import { commandEnvironment } from "./environment.ts";
import { hooksFor, runHooks } from "./hooks.ts";
import { describeIssues, mend, parametersOf } from "./input.ts";
import type { Offer } from "./mcp.ts";
import { memoryTool } from "./memory.ts";
import { Bounded, MAX_OUTPUT, whole } from "./output.ts";
import { confinement, Permits, refusalText, type Decision } from "./permit.ts";
import { question } from "./question.ts";
import { read } from "./read.ts";
import { glob, grep } from "./search.ts";
import { Shell } from "./shell.ts";
import { skill } from "./skill.ts";
import { todowrite } from "./todowrite.ts";
import { failure, success, type Tool, type ToolContext, type ToolResult } from "./tool.ts";
import { webTools } from "./web/tools.ts";
import { write } from "./write.ts";

export interface PreparedCall {
  /** The tool's real name, after case and aliases. */
  tool: string;
  title: string;
  /** It may run beside its neighbours. Others run in order. */
  concurrent: boolean;
  /** Never throws. */
  run(context: ToolContext): Promise<ToolResult>;
}

export interface ToolSet {
  specs: ToolSpec[];
  prepare(call: CallBlock): PreparedCall;
}

interface ToolboxServices {
  home: Home;
  store: Store;
  configs: Configs;
  publish: Publish;
  /** Project memory is off. */
  stateless: boolean;
}

const BUILTINS = [read, write, edit, bash, job, glob, grep, todowrite, question, skill];
const MAX_TITLE = 200;
const MAX_AUDITED = 4000;

function adopt(tool: Tool): Builtin {
  const { name, description, input } = tool;
  const title = (given: never): string => tool.title(given);
  return {
    name,
    description,
    input,
    title,
    concurrent: name === "task",
    run: (given, { context }) => tool.run(given, context),
  };
}

function specOf({ name, description, input, parameters }: Builtin, setup: Setup): ToolSpec {
  const text = typeof description === "string" ? description : description(setup);
  return { name, description: text.trim(), parameters: parameters ?? parametersOf(input) };
}

export class Toolbox {
  readonly shell: Shell;
  readonly #home: Home;
  readonly #store: Store;
  readonly #permits: Permits;
  readonly #scratch: string;
  readonly #publish: Publish;
  readonly #http: Http;
  readonly #builtins: Builtin[];
  #servers: Promise<Servers> | undefined;

  constructor({ home, store, configs, publish, stateless }: ToolboxServices) {
    this.#publish = publish;
    this.#http = new Http(home.env, home.systemProxy);
    const memory = stateless ? [] : [memoryTool({ home, store, publish })];
    this.#builtins = [...BUILTINS, ...webTools(home, this.#http), ...memory];
    this.#home = home;
    this.#store = store;
    this.#permits = new Permits(configs);
    this.#scratch = join(followLinks(home.dir), "scratch");
    this.shell = new Shell(home, publish);
  }

  /** Loaded at the first use. */
  servers(): Promise<Servers> {
    const environmentFor = ({ settings }: Setup): Home["env"] => commandEnvironment(this.#home.env, settings);
    return (this.#servers ??= import("./mcp.ts").then(
      ({ Servers }) => new Servers(this.#home, this.#http, this.#publish, environmentFor),
    ));
  }

  /** All of them, whether or not they are switched on. */
  builtins(setup: Setup): ToolSpec[] {
    return this.#builtins.map((tool) => specOf(tool, setup));
  }

  /** The list never depends on the mode, since a change of tools costs the prompt cache. */
  async open(options: {
    agent: Agent;
    setup: Setup;
    attended: boolean;
    subagent: boolean;
    extra: Tool[];
    /** The session that will use them. */
    session?: Pick<Session, "private">;
  }): Promise<ToolSet> {
    const { agent, setup, attended, subagent, extra, session } = options;
    const { settings, skills } = setup;
    const useless = [
      !attended && "question",
      skills.length === 0 && "skill",
      subagent && "task",
      session?.private && "memory",
      settings.web.search === "off" && "websearch",
    ];
    const isWanted = (name: string): boolean =>
      (agent.tools?.includes(name) ?? true) && isSwitchedOn(settings.tools, name);
    // Once there have been servers, one that has left the config must be stopped.
    const hasServers = this.#servers !== undefined || Object.keys(settings.mcp).length > 0;
    const offer = hasServers ? await (await import("./mcp.ts")).offerOf(await this.servers(), setup, agent) : undefined;
    const own = [...this.#builtins, ...extra.map(adopt)].filter(
      ({ name }) =>
        !useless.includes(name) && isWanted(name === "job" ? "bash" : name) && isSwitchedOn(settings.tools, name),
    );
    const tools = [...own, ...(offer?.listed ?? [])];
    return { specs: tools.map((tool) => specOf(tool, setup)), prepare: (call) => this.#prepare(tools, offer, call) };
  }

  /** Why Full-auto may not start, or null. */
  async sandboxProblem({ settings: { sandbox } }: Setup): Promise<string | null> {
    const problem = sandbox.enabled && sandbox.required ? await this.shell.sandbox.problem() : null;
    if (problem === null) return null;
    const install = process.platform === "linux" ? "Install bubblewrap and allow it user namespaces, or" : "You can";
    return `Full-auto runs commands in a sandbox, and none can start: ${problem}. ${install} go without one: pass --no-sandbox, or set sandbox.required to false.`;
  }

  /** For checks and `!` commands. With `own` it needs no permission, but Full-auto still confines it. */
  async runCheck(
    command: string,
    context: ToolContext,
    { own, timeoutSeconds }: { own: boolean; timeoutSeconds: number },
  ): Promise<{ status: "passed" | "failed" | "refused"; output: string }> {
    const call = this.#call(context);
    const request: Request = { tool: "bash", subject: command, access: { kind: "command", line: command } };
    const decide = async (): Promise<Decision> => {
      if (!own) return this.#permits.decide(request, call);
      const confined = await confinement(call);
      if (typeof confined === "object")
        return { decision: "denied", reason: confined.reason, clearance: null, waived: [] };
      return {
        decision: "allowed",
        reason: "a check, or the user's own command",
        clearance: { readOnly: false, sandboxed: confined, opens: [] },
        waived: [],
      };
    };
    const { status, output } = await this.#audited(request, context, decide, async (clearance) => {
      const outcome = await this.shell.run(command, call, clearance, timeoutSeconds);
      return { status: outcome.passed ? "done" : "error", output: outcome.output };
    });
    return { status: ({ done: "passed", error: "failed", refused: "refused" } as const)[status], output };
  }

  /** Asks now, if need be, about a command that runs later. Null when it is allowed, else why not. */
  async permitCommand(command: string, context: ToolContext): Promise<string | null> {
    const request: Request = { tool: "checks", subject: command, access: { kind: "command", line: command } };
    const decide = (): Promise<Decision> => this.#permits.decide({ ...request, tool: "bash" }, this.#call(context));
    const { status, output } = await this.#audited(request, context, decide, async () => ({
      status: "done",
      output: "",
    }));
    return status === "done" ? null : output;
  }

  stopJobs(sessionId: string): Promise<void> {
    return this.shell.stopJobs([sessionId]);
  }

  /** Drops the jobs, grants, scratch files and saved output of deleted sessions. */
  async forget(sessionIds: string[]): Promise<void> {
    await this.shell.stopJobs(sessionIds);
    for (const id of sessionIds) {
      this.#permits.forget(id);
      await rm(join(this.#scratch, id), { recursive: true, force: true });
    }
  }

  /** Ends every process. */
  async close(): Promise<void> {
    await Promise.all([this.shell.close(), this.#servers?.then((servers) => servers.close())]);
    this.#http.close();
  }

  #call(context: ToolContext): Call {
    const { workspace, setup, agent, rootId } = context;
    const home = this.#home;
    const scratch = join(this.#scratch, rootId);
    return {
      context,
      seen: new Seen(this.#store.db, context.sessionId),
      shell: this.shell,
      policy: () => {
        const { root, origin, readable } = workspace;
        return new Policy({
          home,
          setup,
          root,
          origin,
          readable,
          scratch,
          agent,
          mode: context.mode(),
          grants: this.#permits.grants(rootId),
        });
      },
      permit: async (request) => {
        const decide = (): Promise<Decision> => this.#permits.decide(request, this.#call({ ...context, typed: false }));
        const result = await this.#audited(request, context, decide, async () => success(""));
        return result.status === "done" ? null : result;
      },
      locate: (path) =>
        locate({ home, root: workspace.root }, workspace.translate(path.replace(/^\$SCRATCH\b/, () => scratch))),
    };
  }

  #prepare(tools: Builtin[], offer: Offer | undefined, block: CallBlock): PreparedCall {
    const name = toolName(block.name);
    const invalid = (problem: string): PreparedCall => ({
      tool: name,
      title: "",
      concurrent: true,
      run: (context) =>
        this.#audited(
          { tool: name, subject: "" },
          context,
          () => Promise.reject(new Error(problem)),
          async () => failure(problem),
        ),
    });
    const tool = tools.find((each) => each.name === name) ?? offer?.find(name);
    if (!tool)
      return invalid(
        `There is no tool ${block.name}. Your tools: ${tools.map((each) => each.name).join(", ") || "none"}.`,
      );
    if (block.invalid) return invalid(block.invalid);
    const parsed = tool.input.safeParse(tool.parameters ? block.input : mend(block.input, parametersOf(tool.input)));
    if (!parsed.success) return invalid(`${name} did not run: ${describeIssues(parsed.error)}.`);
    const input = parsed.data as never;
    const { tool: meant, arguments: given } = parsed.data as { tool: string; arguments?: CallBlock["input"] };
    if (name === "mcp" && given && offer?.find(meant)) {
      // The history keeps the call as the model made it. Rules, hooks and the audit see the tool that is meant.
      const inner = this.#prepare(tools, offer, { ...block, name: meant, input: given });
      return { ...inner, tool: name, title: `${meant} ${inner.title}` };
    }
    const subject = tool.title(input);
    const title = whole(subject.trim().slice(0, MAX_TITLE)).replace(/\s*\n[^]*/, " …");
    return {
      tool: name,
      title,
      concurrent: tool.concurrent ?? false,
      run: (context) => this.#run(tool, input, subject, context),
    };
  }

  #run(tool: Builtin, input: never, subject: string, context: ToolContext): Promise<ToolResult> {
    const call = this.#call(context);
    const { workspace } = context;
    const request: Request = { tool: tool.name, subject, access: undefined };
    const decide = async (): Promise<Decision> => {
      request.access = tool.access?.(input, call);
      const decision = await this.#permits.decide(request, call);
      if (!decision.clearance || decision.clearance.readOnly) return decision;
      const root = workspace.root;
      await workspace.prepareToChange();
      // In a fork the same path can lead elsewhere, through a link to the user's dependencies.
      return workspace.root === root ? decision : this.#permits.decide(request, call, decision);
    };
    return this.#audited({ tool: tool.name, subject }, context, decide, async (clearance) => {
      // A call that only reads has no effect to cut off, so after a crash it simply runs again.
      if (!(tool.concurrent && tool.access)) context.started();
      const before = await this.#hooks("pre_tool", request, call, clearance);
      const result = await tool.run(input, call, clearance);
      const changedNothing = request.access?.kind === "write" && result.status !== "done";
      const after = changedNothing ? [] : await this.#hooks("post_tool", request, call, clearance);
      const bounded = new Bounded(
        tool.limit ?? MAX_OUTPUT,
        join(this.#scratch, context.rootId, `output-${newId()}.txt`),
      );
      bounded.add(result.output);
      bounded.close();
      return { ...result, output: [...before, bounded.text(), ...after].join("\n\n") };
    });
  }

  /** Safe and Plan change nothing, so they run no hook's command. Full-auto confines it like any other. */
  async #hooks(
    when: "pre_tool" | "post_tool",
    request: Request,
    call: Call,
    { readOnly }: Clearance,
  ): Promise<string[]> {
    if (!hooksFor(when, request, call).some(({ command }) => command) || call.policy().ceiling("")) return [];
    const sandboxed = await confinement(call);
    if (typeof sandboxed === "object") return [`[The user's hooks did not run: ${sandboxed.reason}.]`];
    return runHooks(when, request, call, { sandboxed, changes: !readOnly });
  }

  async #audited(
    { tool, subject }: Pick<Request, "tool" | "subject">,
    context: ToolContext,
    decide: () => Promise<Decision>,
    work: (clearance: Clearance) => Promise<ToolResult>,
  ): Promise<ToolResult> {
    const { projectId, rootId, sessionId, agent, signal } = context;
    const entry = {
      at: Date.now(),
      projectId,
      rootId,
      sessionId,
      agent: agent.name,
      tool,
      subject: whole(subject.slice(0, MAX_AUDITED)),
    };
    let decided: Decision | undefined;
    let mode = context.mode();
    let result: ToolResult;
    try {
      decided = await decide();
      mode = context.mode();
      signal.throwIfAborted();
      result = decided.clearance ? await work(decided.clearance) : { status: "refused", output: refusalText(decided) };
    } catch (error) {
      result = failure(signal.aborted ? "Stopped before it finished." : whole(messageOf(error).slice(0, MAX_OUTPUT)));
    }
    const { decision = "invalid", reason = result.output.slice(0, MAX_TITLE) } = decided ?? {};
    addAudit(this.#store.db, { ...entry, mode, decision, reason, status: result.status });
    return { ...result, output: result.output.toWellFormed() };
  }
}
