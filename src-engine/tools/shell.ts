// Runs commands that have been permitted: in the foreground, or as background jobs.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Sandbox, type Confinement } from "../permissions/sandbox.ts";
import { BarnError } from "../protocol/errors.ts";
import type { Publish } from "../protocol/events.ts";
import type { Job } from "../protocol/methods/tools.ts";
import type { Home } from "../support/home.ts";
import { newId } from "../support/ids.ts";
import { slashed } from "../support/paths.ts";
import type { Call, Clearance } from "./builtin.ts";
import { commandEnvironment, findBash, lookingOnly } from "./environment.ts";
import { Screen, whole } from "./output.ts";
import { Processes, type Process } from "./processes.ts";
import { Standby, type Order } from "./standby.ts";

export interface Outcome {
  passed: boolean;
  /** With a last line that says how it ended, unless it ended well. */
  output: string;
}

const PROGRESS_MS = 100;
const PROGRESS_CHARACTERS = 4000;
const MAX_JOBS = 32;
const KEPT_JOBS = 100;
/** Linux takes 128 KiB in one argument, and Windows 32 K in a whole command line. */
const MAX_ARGUMENT = 16_000;
const BLOCKED = /Read-only file system|Device or resource busy|Operation not permitted|\bEROFS\b/;

export class Shell {
  readonly sandbox: Sandbox;
  readonly #home: Home;
  readonly #publish: Publish;
  readonly #processes = new Processes();
  readonly #standby = new Standby(this.#processes);
  readonly #jobs = new Map<string, { job: Job; screen: Screen; process: Process }>();

  constructor(home: Home, publish: Publish) {
    this.#home = home;
    this.#publish = publish;
    this.sandbox = new Sandbox(home);
  }

  #launch(sessionId: string, confinement: Confinement | null, order: Order): Promise<Process> {
    if (confinement && process.platform === "linux") return this.#standby.start(sessionId, confinement, order);
    const { argv, cwd, env, variables, output } = order;
    const prefix = confinement?.prefix ?? [];
    return this.#processes.start({ argv: [...prefix, ...argv], cwd, env: { ...env, ...variables }, output });
  }

  async #start(
    line: string,
    call: Call,
    clearance: Clearance,
    show: (tail: string) => void,
  ): Promise<{ screen: Screen; process: Process }> {
    const { context } = call;
    const grounds = call.policy().at;
    const { root, scratch, setup } = grounds;
    if (!existsSync(root)) throw new BarnError("failed", `The project's folder, ${root}, no longer exists.`);
    mkdirSync(scratch, { recursive: true, mode: 0o700 });
    let source = context.workspace.translate(line);
    // Git Bash would make a file called nul, which Explorer cannot delete.
    if (process.platform === "win32") source = source.replace(/(>\s*)nul(?=$|[\s;&|)])/gi, "$1/dev/null");
    let script = ["-c", source];
    if (source.length > MAX_ARGUMENT) {
      script = [join(scratch, `command-${newId()}.sh`)];
      writeFileSync(script[0] as string, source, { flag: "wx" });
    }
    const confinement = clearance.sandboxed ? await this.sandbox.confine(grounds, clearance.opens) : null;
    const env = { ...commandEnvironment(this.#home.env, setup.settings), PWD: root, SCRATCH: slashed(scratch) };
    const screen = new Screen(join(scratch, `output-${newId()}.txt`));
    let timer: NodeJS.Timeout | undefined;
    const report = (): void => {
      timer = undefined;
      show(whole(screen.text().slice(-PROGRESS_CHARACTERS)));
    };
    context.signal.throwIfAborted();
    const started = await this.#launch(context.sessionId, confinement, {
      argv: [findBash(this.#home.env), "--norc", ...script],
      cwd: root,
      env,
      variables: { ...clearance.variables, ...(clearance.readOnly && lookingOnly(env)) },
      output(bytes) {
        screen.write(bytes);
        timer ??= setTimeout(report, PROGRESS_MS);
      },
    });
    const ended = started.ended.finally(() => {
      clearTimeout(timer);
      screen.close();
    });
    return { screen, process: { ended, stop: () => Promise.all([started.stop(), ended]).then(() => {}) } };
  }

  async run(line: string, call: Call, clearance: Clearance, timeoutSeconds: number): Promise<Outcome> {
    const { signal, progress } = call.context;
    const { screen, process } = await this.#start(line, call, clearance, progress);
    let cutOff: string | undefined;
    const cut = (why: string): void => {
      cutOff ??= why;
      void process.stop();
    };
    const onAbort = (): void => cut("Stopped before it finished.");
    const timer = setTimeout(cut, timeoutSeconds * 1000, `Timed out after ${timeoutSeconds} s, and was stopped.`);
    signal.addEventListener("abort", onAbort);
    if (signal.aborted) onAbort();
    const end = await process.ended;
    clearTimeout(timer);
    signal.removeEventListener("abort", onAbort);

    const text = screen.text().trimEnd();
    const passed = end.code === 0 && !cutOff;
    const notes = [
      !passed && (cutOff ?? (end.signal ? `Ended by ${end.signal}.` : `Exit code ${end.code}.`)),
      !passed &&
        clearance.sandboxed &&
        BLOCKED.test(text) &&
        "The sandbox may have blocked it. With unsandboxed: true, bash asks the user.",
    ];
    return { passed, output: [text, ...notes.filter(Boolean).map((note) => `[${note}]`)].filter(Boolean).join("\n") };
  }

  async startJob(command: string, call: Call, clearance: Clearance): Promise<{ job: Job; ended: Promise<unknown> }> {
    const finished = this.jobs().filter(({ status }) => status !== "running");
    if (this.#jobs.size - finished.length >= MAX_JOBS)
      throw new BarnError("failed", `${MAX_JOBS} jobs are running. Stop one first.`);
    for (const { id } of finished.slice(0, -KEPT_JOBS)) this.#jobs.delete(id);
    const { projectId, sessionId, rootId } = call.context;
    const id = `job-${newId().slice(-6)}`;
    const started = await this.#start(command, call, clearance, (tail) =>
      this.#publish({ type: "job.output", jobId: id, tail }),
    );
    const job: Job = {
      id,
      projectId,
      sessionId,
      rootId,
      command,
      status: "running",
      exitCode: null,
      startedAt: Date.now(),
    };
    this.#jobs.set(id, { job, ...started });
    this.#publish({ type: "job.updated", job: { ...job } });
    const ended = started.process.ended.then(({ code }) => {
      if (job.status === "running") Object.assign(job, { status: "exited", exitCode: code });
      this.#publish({ type: "job.output", jobId: id, tail: whole(started.screen.text().slice(-PROGRESS_CHARACTERS)) });
      this.#publish({ type: "job.updated", job: { ...job } });
    });
    return { job, ended };
  }

  jobs(): Job[] {
    return [...this.#jobs.values()].map(({ job }) => ({ ...job }));
  }

  jobOutput(id: string): string {
    return this.#entry(id).screen.text();
  }

  async stopJob(id: string): Promise<void> {
    const { job, process } = this.#entry(id);
    if (job.status === "running") job.status = "stopped";
    await process.stop();
  }

  /** Call when a session's run ends. Its jobs go on. */
  rest(sessionId: string): void {
    this.#standby.dismiss(sessionId);
  }

  async stopJobs(sessionIds: string[]): Promise<void> {
    for (const id of sessionIds) this.rest(id);
    await Promise.all(
      this.jobs()
        .filter(({ sessionId }) => sessionIds.includes(sessionId))
        .map(({ id }) => this.stopJob(id)),
    );
  }

  async close(): Promise<void> {
    await this.#standby.close();
    await this.#processes.close();
  }

  #entry(id: string): { job: Job; screen: Screen; process: Process } {
    const entry = this.#jobs.get(id);
    if (!entry) throw new BarnError("usage", `There is no job ${id}.`);
    return entry;
  }
}
