// Starts commands, and sees to it that none outlives its call, its job or the engine.
import { execFile, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { closeSync, constants, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { promisify } from "node:util";
import type { Environment } from "../support/home.ts";
import { newId } from "../support/ids.ts";
import { Reaper, REPORT_AND_RUN, signalAll, within } from "../support/reaper.ts";

export interface Launch {
  argv: string[];
  cwd: string;
  env: Environment;
  /** Its sandbox ends all that it started when it ends. */
  contained?: boolean;
  takesInput?: boolean;
  output(bytes: Buffer): void;
}

export interface Process {
  /** Settles once its output has ended too. The code is null after a signal. */
  ended: Promise<{ code: number | null; signal: string | null }>;
  stop(): Promise<void>;
  /** Its standard input, if it takes any. No longer writable once it has exited. */
  input?: Writable | null;
}

const GRACE_MS = 1500;
const DRAIN_MS = 250;
const READING = constants.O_RDONLY | constants.O_NONBLOCK;
const run = promisify(execFile);

/** Also finds the descendants that have left the process group. */
async function descendants(pid: number): Promise<number[]> {
  const { stdout } = await run("ps", ["-A", "-o", "pid=,ppid="]).catch(() => ({ stdout: "" }));
  const rows = stdout
    .trim()
    .split("\n")
    .map((row) => row.trim().split(/\s+/).map(Number));
  const found = new Set([pid]);
  for (const parent of found) for (const [child, ppid] of rows) if (child && ppid === parent) found.add(child);
  return [...found];
}

export class Processes {
  readonly #live = new Set<Process>();

  readonly #idlePipes: number[] = [];
  readonly #reaper = new Reaper();

  async start({ argv, cwd, env, contained = false, takesInput, output }: Launch): Promise<Process> {
    const reaper = process.platform === "win32" ? null : this.#reaper.input();
    const [program = "", ...args] = reaper ? [...REPORT_AND_RUN, ...argv] : argv;
    const pipe = await this.#takePipe();
    const reader =
      pipe === null ? null : new Socket({ fd: openSync(`/proc/self/fd/${pipe}`, READING), writable: false });
    const writer = pipe === null ? "pipe" : openSync(`/proc/self/fd/${pipe}`, constants.O_WRONLY);
    let child: ChildProcess;
    try {
      // A session of its own has no terminal, so a password prompt fails at once.
      const detached = process.platform !== "win32";
      child = spawn(program, args, {
        cwd,
        env,
        detached,
        windowsHide: true,
        stdio: [takesInput ? "pipe" : "ignore", writer, writer, reaper ?? "ignore"],
      });
      if (child.pid === undefined) await once(child, "spawn");
    } catch (error) {
      reader?.destroy();
      if (pipe !== null) closeSync(pipe);
      throw error;
    } finally {
      if (writer !== "pipe") closeSync(writer);
    }
    const pid = child.pid as number;

    const streams = [reader, child.stdout, child.stderr].filter((stream): stream is Readable => stream !== null);
    const drained = Promise.allSettled(streams.map((stream) => once(stream.on("data", output), "close")));
    const exited = once(child, "exit") as Promise<[number | null, string | null]>;

    const ended = exited.then(async ([code, signal]) => {
      if (reaper) {
        // A filter such as `> >(tee log)` gets a moment to finish. Whatever else is left ends with the command.
        await within(DRAIN_MS, drained);
        signalAll([-pid], "SIGKILL");
        reaper.write(`- ${pid}\n`);
      }
      const reusable = await within(DRAIN_MS, drained);
      for (const stream of streams) stream.destroy();
      if (pipe !== null && reusable) this.#idlePipes.push(pipe);
      else if (pipe !== null) closeSync(pipe);
      this.#live.delete(started);
      return { code, signal };
    });
    const stop = async (): Promise<void> => {
      if (child.exitCode === null && child.signalCode === null) await this.#endTree(pid, contained, exited);
      await ended;
    };
    // A process that leaves before it has read its input tells why by its exit.
    const started = { ended, stop, input: child.stdin?.on("error", () => {}) };
    this.#live.add(started);
    return started;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#live].map((live) => live.stop()));
    this.#reaper.close();
    for (const pipe of this.#idlePipes.splice(0)) closeSync(pipe);
  }

  async #endTree(pid: number, contained: boolean, exited: Promise<unknown>): Promise<void> {
    if (process.platform === "win32") {
      return void (await run("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true }).catch(() => {}));
    }
    const tree = [-pid, ...(contained ? [] : await descendants(pid))];
    signalAll(tree, "SIGTERM");
    await within(GRACE_MS, exited);
    signalAll(tree, "SIGKILL");
  }

  /**
   * Node's own pipes are sockets, which Linux will not open by name, so `echo > /dev/stderr` would fail. A FIFO can be
   * opened, and keeps both streams in order. Making one costs a process, so they are reused.
   */
  async #takePipe(): Promise<number | null> {
    if (process.platform !== "linux") return null;
    const idle = this.#idlePipes.pop();
    if (idle !== undefined) return idle;
    const path = join(tmpdir(), `barn-${newId()}`);
    try {
      await run("mkfifo", ["-m", "600", path]);
      return openSync(path, READING);
    } catch {
      return null;
    } finally {
      rmSync(path, { force: true });
    }
  }
}
