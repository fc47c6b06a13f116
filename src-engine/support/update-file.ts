import { randomUUID } from "node:crypto";
import { chmod, mkdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { decodeText, encodeLike } from "./encoding.ts";
import { errorCode, followLinks, nullIfMissing } from "./paths.ts";
import { Serial } from "./serial.ts";

/** A lock is held for a few milliseconds, so one this old was left by a crash. */
const STALE_MS = 10_000;
const updates = new Serial();

async function lock(path: string): Promise<void> {
  for (;;) {
    try {
      return await writeFile(path, "", { flag: "wx" });
    } catch (error) {
      if (errorCode(error) !== "EEXIST") throw error;
    }
    const held = await stat(path).catch(nullIfMissing);
    if (held && Math.abs(Date.now() - held.mtimeMs) > STALE_MS) await rm(path, { force: true });
    else await delay(5 + Math.random() * 10);
  }
}

/**
 * Rewrites a small text file that other processes may be rewriting too. `change` gets null if there is no file, and
 * nothing is written if it throws. A link stays a link, and the encoding and mode are kept.
 */
export function updateFile(
  path: string,
  change: (text: string | null) => string,
  options: { mode?: number } = {},
): Promise<void> {
  const target = followLinks(resolve(path));
  return updates.run(target, async () => {
    await mkdir(dirname(target), { recursive: true });
    await lock(`${target}.lock`);
    const draft = `${target}.${randomUUID()}.tmp`;
    try {
      const before = await readFile(target).catch(nullIfMissing);
      const text = change(before && decodeText(before));
      const mode = options.mode ?? (before ? (await stat(target)).mode & 0o777 : undefined);
      await writeFile(draft, before ? encodeLike(before, text) : text, { mode, flush: true });
      if (mode !== undefined) await chmod(draft, mode);
      await rename(draft, target);
    } finally {
      await rm(draft, { force: true });
      await rm(`${target}.lock`, { force: true });
    }
  });
}
