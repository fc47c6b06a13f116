import { appendFile, mkdir, rename, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Configs } from "../config/configs.ts";
import { Credentials } from "../config/credentials.ts";
import { searchServices } from "../protocol/methods/toolbox.ts";
import { secretVariables } from "../providers/table.ts";
import type { Home } from "../support/home.ts";
import type { Bus } from "./bus.ts";

const MAX_BYTES = 5_000_000;
const MAX_ENTRY = 4000;
/** Anything shorter is a placeholder such as "none", and may well be an ordinary word. */
const MIN_KEY = 8;

export interface Log {
  path: string;
  /** For a bug: an error that nothing expected. */
  fault(error: unknown): void;
  /** Resolves once all is written. */
  close(): Promise<void>;
}

async function knownKeys(home: Home, configs: Configs): Promise<string[]> {
  await configs.load(null).catch(() => {});
  const variables = [
    ...secretVariables({ provider: Object.fromEntries(configs.providersSeen) }),
    ...Object.values(searchServices).flatMap(({ keyVariable }) => keyVariable ?? []),
  ];
  const keys = [
    ...variables.map((name) => home.env[name]),
    ...configs.providersSeen
      .values()
      .flatMap(({ api_key, client_secret, headers = {} }) => [api_key, client_secret, ...Object.values(headers)]),
    ...(await new Credentials(home).secrets().catch(() => [])),
  ];
  return (
    keys
      .map((key = "") => key.trim().replace(/^Bearer /, ""))
      .filter((key) => key.length >= MIN_KEY)
      // Events are written as JSON.
      .flatMap((key) => [key, JSON.stringify(key).slice(1, -1)])
      // One key may begin with another.
      .sort((a, b) => b.length - a.length)
  );
}

/** Only faults and events are written. A prompt or a tool's output may quote a key, so each one that we know is taken out. */
export function startLog(home: Home, configs: Configs, subscribe: Bus["subscribe"], debug: boolean): Log {
  const path = join(home.dir, "logs", "barn.log");
  const waiting: string[] = [];
  let written = Promise.resolve();

  async function flush(): Promise<void> {
    const entries = waiting.splice(0);
    const keys = await knownKeys(home, configs);
    const lines = entries.map((entry) =>
      keys.reduce((text, key) => text.replaceAll(key, "[key]"), entry).slice(0, MAX_ENTRY),
    );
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
