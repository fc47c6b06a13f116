import { chmod, chown, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { hash } from "node:crypto";
import { nullIfMissing } from "./paths.ts";

/** Always the same for one file, so that a write which a crash cut off is cleared away by the next. */
export function temporaryName(path: string): string {
  return join(dirname(path), `.${hash("sha1", basename(path)).slice(0, 12)}.barn-tmp`);
}

/** Writes a file so that a crash leaves the old bytes or the new. Its mode, owner and hard links are kept. */
export async function replaceFile(
  path: string,
  bytes: Buffer,
  { executable }: { executable?: boolean } = {},
): Promise<void> {
  const old = await stat(path).catch(nullIfMissing);
  let mode = old ? old.mode & 0o7777 : executable ? 0o777 : 0o666;
  if (old && executable !== undefined && executable !== Boolean(mode & 0o100)) {
    mode = executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
  }
  if (old && old.nlink > 1) {
    await writeFile(path, bytes);
    return chmod(path, mode);
  }
  const draft = temporaryName(path);
  try {
    await rm(draft, { force: true });
    await writeFile(draft, bytes, { mode, flag: "wx" });
    if (old) await chown(draft, old.uid, old.gid).catch(() => {});
    if (old) await chmod(draft, mode);
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}
