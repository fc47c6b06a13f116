import { appendFileSync, mkdirSync, renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Home } from "../support/home.ts";
import type { Bus } from "./bus.ts";

const MAX_BYTES = 5_000_000;
const MAX_ENTRY = 4000;

export interface Log {
  path: string;
  /** For a bug: an error that nothing expected. */
  fault(error: unknown): void;
}

/** Only faults and events are written. Neither holds a key, since no key ever reaches a view. */
export function startLog(home: Home, subscribe: Bus["subscribe"], debug: boolean): Log {
  const path = join(home.dir, "logs", "barn.log");

  function write(text: string): void {
    try {
      mkdirSync(dirname(path), { recursive: true });
      if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES) renameSync(path, `${path}.1`);
      appendFileSync(path, `${new Date().toISOString()} ${process.pid} ${text.slice(0, MAX_ENTRY)}\n`, { mode: 0o600 });
    } catch {
      // A log that cannot be written must not stop the work that it describes.
    }
  }

  if (debug) subscribe((event) => event.type !== "part.delta" && write(JSON.stringify(event)));
  return { path, fault: (error) => write(error instanceof Error ? (error.stack ?? error.message) : String(error)) };
}
