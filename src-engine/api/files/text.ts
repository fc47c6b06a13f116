// Reading and saving for the editor.
import { hash as digest, randomUUID } from "node:crypto";
import { access, chmod, constants, mkdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { BarnError } from "../../protocol/errors.ts";
import type { FileText } from "../../protocol/methods/files.ts";
import { decodeText, encodeLike } from "../../support/encoding.ts";
import { followLinks, nullIfMissing } from "../../support/paths.ts";
import { Serial } from "../../support/serial.ts";

const MAX_BYTES = 5_000_000;
const saves = new Serial();

const hashOf = (bytes: Buffer): string => digest("sha256", bytes);

async function readBytes(path: string): Promise<Buffer | null> {
  const stats = await stat(path).catch(nullIfMissing);
  if (!stats) return null;
  if (!stats.isFile()) throw new BarnError("usage", `${path} is not a file.`);
  if (stats.size > MAX_BYTES)
    throw new BarnError("usage", `${basename(path)} is over 5 MB, too large for this editor.`);
  return readFile(path);
}

export async function readText(path: string): Promise<FileText> {
  const bytes = await readBytes(path);
  if (!bytes) throw new BarnError("usage", `There is no file ${path}.`);
  const text = decodeText(bytes);
  // Saving would damage any byte that does not come back from the text.
  if (text.includes("\0") || !encodeLike(bytes, text).equals(bytes))
    throw new BarnError("usage", `${basename(path)} is not Unicode text, so it cannot be edited here.`);
  return { text, hash: hashOf(bytes) };
}

/** Gives the new hash, or null if the file no longer has the expected one. */
export function saveText(path: string, text: string, expected: string | null): Promise<string | null> {
  const target = followLinks(path);
  return saves.run(target, async () => {
    const isExpected = (bytes: Buffer | null): boolean => (bytes && hashOf(bytes)) === expected;
    const before = await readBytes(target);
    if (!isExpected(before)) return null;
    const bytes = before ? encodeLike(before, text) : Buffer.from(text);
    const stats = before && (await stat(target));
    if (stats) await access(target, constants.W_OK);
    else await mkdir(dirname(target), { recursive: true });

    const draft = join(dirname(target), `.barn-${randomUUID()}.tmp`);
    try {
      await writeFile(draft, bytes, { mode: stats?.mode, flush: true });
      if (stats) await chmod(draft, stats.mode);
      // The flush can take long enough for somebody else to save.
      if (!isExpected(await readBytes(target))) return null;
      // A rename would part the file from its other hard links.
      await (stats && stats.nlink > 1 ? writeFile(target, bytes) : rename(draft, target));
      return hashOf(bytes);
    } finally {
      await rm(draft, { force: true });
    }
  });
}
