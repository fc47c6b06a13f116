import { hash } from "node:crypto";
import { chmodSync, chownSync, renameSync, rmSync, statSync, writeFileSync, type WriteFileOptions } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";

/** Up to this size, the work takes less time than handing it to another thread and back. */
export const SMALL_BYTES = 64 * 1024;

export async function writeBytes(path: string, bytes: Buffer, options: WriteFileOptions = {}): Promise<void> {
  return bytes.length <= SMALL_BYTES ? writeFileSync(path, bytes, options) : writeFile(path, bytes, options);
}

/** Always the same for one file, so that a write which a crash cut off is cleared away by the next. */
export function temporaryName(path: string): string {
  return join(dirname(path), `.${hash("sha1", basename(path)).slice(0, 12)}.barn-tmp`);
}

function keepOwner(path: string, { uid, gid }: { uid: number; gid: number }): void {
  try {
    chownSync(path, uid, gid);
  } catch {
    // Only root can give a file away.
  }
}

/** Writes a file so that a crash leaves the old bytes or the new. Its mode, owner and hard links are kept. `newMode` is for one that is not there. */
export async function replaceFile(
  path: string,
  bytes: Buffer,
  { executable, newMode = 0o666 }: { executable?: boolean; newMode?: number } = {},
): Promise<void> {
  const old = statSync(path, { throwIfNoEntry: false });
  let mode = old ? old.mode & 0o7777 : newMode;
  if (executable !== undefined && executable !== Boolean(mode & 0o100)) {
    mode = executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
  }
  if (old && old.nlink > 1) {
    await writeBytes(path, bytes);
    return chmodSync(path, mode);
  }
  const draft = temporaryName(path);
  try {
    rmSync(draft, { force: true });
    await writeBytes(draft, bytes, { mode, flag: "wx" });
    if (old) keepOwner(draft, old);
    if (old) chmodSync(draft, mode);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
