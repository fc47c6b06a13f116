// A server on standard input and output. The library's own transport signals only the first process, and so orphans
// whatever npx starts; this one ends the whole group.
import { execFile, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { ReadBuffer, serializeMessage, type JSONRPCMessage, type Transport } from "@modelcontextprotocol/client";
import spawn from "cross-spawn";
import type { Environment } from "../support/home.ts";
import { REPORT_AND_RUN, signalAll, within, type Reaper } from "../support/reaper.ts";

export interface Launch {
  argv: string[];
  cwd: string;
  env: Environment;
  reaper: Reaper;
  log(text: string): void;
}

const LEAVE_MS = 200;
const GRACE_MS = 1500;
const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;

export class ProcessTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly #launch: Launch;
  #child: ChildProcess | undefined;
  #ended: Promise<unknown> = Promise.resolve();

  constructor(launch: Launch) {
    this.#launch = launch;
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  async start(): Promise<void> {
    const { argv, cwd, env, log } = this.#launch;
    const reaper = process.platform === "win32" ? null : this.#launch.reaper.input();
    const [program = "", ...args] = reaper ? [...REPORT_AND_RUN, ...argv] : argv;
    const child = (this.#child = spawn(program, args, {
      cwd,
      env,
      detached: reaper !== null,
      windowsHide: true,
      stdio: ["pipe", "pipe", "pipe", reaper ?? "ignore"],
    }));
    child.on("error", (error) => log(`${error.message}\n`));
    if (child.pid === undefined) await once(child, "spawn");
    const pid = child.pid as number;

    const buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_BYTES });
    child.stdin?.on("error", () => {});
    child.stderr?.setEncoding("utf8").on("data", log);
    child.stdout?.on("data", (bytes: Buffer) => this.#receive(buffer, bytes));
    const drained = new Promise((resolve) => child.once("close", resolve));
    this.#ended = new Promise((resolve) => child.once("exit", resolve)).then(async () => {
      if (reaper) signalAll([-pid], "SIGKILL");
      reaper?.write(`- ${pid}\n`);
      await within(LEAVE_MS, drained);
      for (const stream of [child.stdout, child.stderr]) stream?.destroy();
      log(`[It ended ${child.signalCode ? `by ${child.signalCode}` : `with code ${child.exitCode}`}.]\n`);
      this.onclose?.();
    });
  }

  #receive(buffer: ReadBuffer, bytes: Buffer): void {
    try {
      buffer.append(bytes);
    } catch {
      this.#launch.log("[It sent a message of over 64 MiB.]\n");
      return void this.close();
    }
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch {
        this.#launch.log("[It printed a line that is no MCP message.]\n");
      }
    }
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#child?.stdin?.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    const { pid } = this;
    this.#child?.stdin?.end();
    if (pid === undefined || (await within(LEAVE_MS, this.#ended))) return;
    if (process.platform === "win32")
      execFile("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true }, () => {});
    else signalAll([-pid], "SIGTERM");
    if (!(await within(GRACE_MS, this.#ended))) signalAll([-pid], "SIGKILL");
    await this.#ended;
  }
}
