import { appendFile, mkdir, rename, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Configs } from "../config/configs.ts";
import type { Home } from "../support/home.ts";
import type { Bus } from "./bus.ts";
import { keyHider } from "./hide-keys.ts";

const MAX_BYTES = 5_000_000;
const MAX_ENTRY = 4000;

export interface Log {
  path: string;
  /** For a bug: an error that nothing expected. */
  fault(error: unknown): void;
  /** Resolves once all is written. */
  close(): Promise<void>;
}

/** Only faults and events are written, with every known key taken out. */
export function startLog(home: Home, configs: Configs, subscribe: Bus["subscribe"], debug: boolean): Log {
  const path = join(home.dir, "logs", "barn.log");
  const waiting: string[] = [];
  let written = Promise.resolve();

  async function flush(): Promise<void> {
    const entries = waiting.splice(0);
    const hide = await keyHider(home, configs);
    const lines = entries.map((entry) => hide(entry).slice(0, MAX_ENTRY));
    await mkdir(dirname(path), { recursive: true });
    if (((await stat(path).catch(() => null))?.size ?? 0) > MAX_BYTES) await rename(path, `${path}.1`);
    await appendFile(path, `${lines.join("\n")}\n`, { mode: 0o600 });
  }

  function write(text: string): void {
    if (waiting.push(`${new Date().toISOString()} ${process.pid} ${text}`) > 1) return;
    // A log that cannot be written must not stop the work that it describes.
    written = written.then(flush).catch(() => {});
  }

  if (debug) subscribe((event) => event.type !== "part.delta" && write(JSON.stringify(event)));
  return {
    path,
    fault: (error) => write(error instanceof Error ? (error.stack ?? error.message) : String(error)),
    close: () => written,
  };
}
