// What a prompt brings with it: dropped or pasted files, and those that it names as @path.
import { readdir, readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { clip } from "../agent/history.ts";
import { isSecretFile } from "../config/secret-files.ts";
import { MAX_ATTACHMENT_BYTES, type AttachmentPart } from "../protocol/chat.ts";
import { BarnError, messageOf } from "../protocol/errors.ts";
import type { Attachment } from "../protocol/methods/sessions.ts";
import { decodeText } from "../support/encoding.ts";
import { newId } from "../support/ids.ts";
import { imageMime, pdfText } from "../support/media.ts";
import { followLinks, isInside } from "../support/paths.ts";

const MAX_CHARACTERS = 200_000;
const MAX_MENTIONS = 20;
/** The strictest provider takes 5 MB of base64. */
const MAX_IMAGE_BYTES = 3_750_000;

async function partOf(name: string, bytes: Buffer): Promise<AttachmentPart> {
  const part = { type: "attachment", id: newId(), name } as const;
  const mime = imageMime(bytes);
  if (mime && bytes.length > MAX_IMAGE_BYTES)
    throw new BarnError("usage", `${name} is over 3.75 MB, which is more than models take. Scale it down.`);
  if (mime) return { ...part, mime, data: bytes.toString("base64") };
  if (bytes.toString("latin1", 0, 5) === "%PDF-") {
    const text = await pdfText(bytes).catch((error: unknown) => {
      throw new BarnError("usage", `${name} could not be read as a PDF: ${messageOf(error)}`);
    });
    return { ...part, mime: "application/pdf", data: bytes.toString("base64"), text: clip(text, MAX_CHARACTERS) };
  }
  const text = decodeText(bytes);
  if (text.includes("\0"))
    throw new BarnError("usage", `${name} is not text, a PDF, or a PNG, JPEG, GIF or WebP image.`);
  return { ...part, mime: "text/plain", text: clip(text, MAX_CHARACTERS) };
}

/** A prompt may be somebody else's text, piped in, so a mention reaches no secret and nothing outside the project. */
async function mentioned(directory: string, name: string): Promise<AttachmentPart | null> {
  const path = followLinks(resolve(directory, name));
  const stats = isInside(directory, path) && !isSecretFile(path) ? await stat(path).catch(() => null) : null;
  if (stats?.isDirectory()) {
    const entries = await readdir(path, { withFileTypes: true });
    return partOf(name, Buffer.from(entries.map((entry) => entry.name + (entry.isDirectory() ? "/" : "")).join("\n")));
  }
  // The name stays in the prompt, so the agent can still look at a file that cannot be attached.
  return stats?.isFile() && stats.size <= MAX_ATTACHMENT_BYTES
    ? partOf(name, await readFile(path)).catch(() => null)
    : null;
}

/** `kept` is what an earlier version of the prompt had attached. */
export async function attachmentParts(
  directory: string,
  text: string,
  files: Attachment[],
  kept: AttachmentPart[],
): Promise<AttachmentPart[]> {
  const parts = new Map<string, AttachmentPart>();
  const mentions = text.matchAll(/(?<![^\s(])@(?:"([^"\n]{1,500})"|([^\s"]{1,500}))/g).take(10 * MAX_MENTIONS);
  for (const [, quoted, bare = ""] of mentions) {
    if (parts.size === MAX_MENTIONS) break;
    const trimmed = bare.replace(/[.,;:!?)]+$/, "");
    const part =
      (await mentioned(directory, quoted ?? bare)) ??
      (trimmed && trimmed !== bare ? await mentioned(directory, trimmed) : null);
    if (part) parts.set(part.name, part);
  }
  const given = await Promise.all(files.map(({ name, data }) => partOf(name, Buffer.from(data, "base64"))));
  return [
    ...kept.filter(({ name }) => !parts.has(name)).map((part) => ({ ...part, id: newId() })),
    ...given,
    ...parts.values(),
  ];
}
