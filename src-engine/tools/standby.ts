// Setting up bubblewrap is most of a short command's time, so each agent's next sandbox is set up while its last one runs.
import type { Confinement } from "../permissions/sandbox.ts";
import type { Launch, Process, Processes } from "./processes.ts";

/** A shell in a sandbox of its own, waiting for the one command that it will become. */
interface Waiting {
  key: string;
  process: Process;
  listen(output: Launch["output"]): void;
}

export interface Order extends Pick<Launch, "argv" | "cwd" | "env" | "output"> {
  /** Added to `env`, for this command alone. */
  variables: Record<string, string>;
}

const quoted = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`;

/** In braces, so that a shell which gets only part of it runs nothing. */
function script({ argv, variables }: Order): string {
  const exports = Object.entries(variables).map(([name, value]) => `export ${quoted(`${name}=${value}`)}; `);
  return `{ ${exports.join("")}exec ${argv.map(quoted).join(" ")} </dev/null; }\n`;
}

export class Standby {
  readonly #processes: Processes;
  readonly #waiting = new Map<string, Promise<Waiting | null>>();
  readonly #leaving = new Set<Promise<unknown>>();

  constructor(processes: Processes) {
    this.#processes = processes;
  }

  /** Uses the sandbox that waits for this session only if it is the very one that would be set up now. */
  async start(sessionId: string, confinement: Confinement, order: Order): Promise<Process> {
    const key = JSON.stringify([confinement, order.cwd, order.env]);
    const earlier = this.#waiting.get(sessionId);
    this.#waiting.delete(sessionId);
    let waiting = await earlier;
    if (waiting?.key !== key || !waiting.process.input?.writable) {
      this.#sendAway(earlier);
      waiting = await this.#open(key, confinement, order);
    }
    waiting.listen(order.output);
    waiting.process.input?.end(script(order));
    if (!this.#waiting.has(sessionId))
      this.#waiting.set(
        sessionId,
        this.#open(key, confinement, order).catch(() => null),
      );
    return waiting.process;
  }

  /** Call when a session has no more commands to run for now. */
  dismiss(sessionId: string): void {
    this.#sendAway(this.#waiting.get(sessionId));
    this.#waiting.delete(sessionId);
  }

  async close(): Promise<void> {
    for (const sessionId of this.#waiting.keys()) this.dismiss(sessionId);
    await Promise.all(this.#leaving);
  }

  #sendAway(waiting: Promise<Waiting | null> | undefined): void {
    if (!waiting) return;
    const left = waiting.then((found) => found?.process.stop()).finally(() => this.#leaving.delete(left));
    this.#leaving.add(left);
  }

  async #open(key: string, { prefix }: Confinement, { cwd, env }: Order): Promise<Waiting> {
    const early: Buffer[] = [];
    let output: Launch["output"] = (bytes) => void early.push(bytes);
    const process = await this.#processes.start({
      argv: [...prefix, "/bin/sh"],
      cwd,
      env,
      contained: true,
      takesInput: true,
      output: (bytes) => output(bytes),
    });
    return { key, process, listen: (listener) => early.forEach((output = listener)) };
  }
}
