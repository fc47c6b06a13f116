import { MAX_ATTACHMENT_BYTES } from "../../src-engine/protocol/chat.ts";
import type { Attachment } from "../../src-engine/protocol/methods/sessions.ts";

const MAX_IMAGE_BYTES = 100_000_000;
/** The tightest limits among providers: Anthropic scales past this edge, and refuses over 5 MB of base64. */
const MAX_EDGE = 1568;
const MAX_SENT_IMAGE_BYTES = 3_700_000;
const SENT_AS_THEY_ARE = ["image/png", "image/jpeg", "image/webp", "image/gif"];

async function fitImage(file: File): Promise<Blob> {
  const image = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} cannot be read as an image. Save it as PNG or JPEG.`);
  });
  const scale = Math.min(1, MAX_EDGE / Math.max(image.width, image.height));
  if (scale === 1 && file.size <= MAX_SENT_IMAGE_BYTES && SENT_AS_THEY_ARE.includes(file.type)) return file;

  const canvas = new OffscreenCanvas(
    Math.max(1, Math.round(image.width * scale)),
    Math.max(1, Math.round(image.height * scale)),
  );
  const context = canvas.getContext("2d")!;
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  // PNG keeps the text of a screenshot sharp.
  const png = file.type === "image/jpeg" ? null : await canvas.convertToBlob();
  return png && png.size <= MAX_SENT_IMAGE_BYTES ? png : canvas.convertToBlob({ type: "image/jpeg", quality: 0.88 });
}

export async function readAttachment(file: File): Promise<Attachment> {
  const isImage = file.type.startsWith("image/") && file.type !== "image/svg+xml";
  const limit = isImage ? MAX_IMAGE_BYTES : MAX_ATTACHMENT_BYTES;
  if (file.size > limit) throw new Error(`${file.name} is too large to attach: the limit is ${limit / 1e6} MB.`);
  const blob = isImage ? await fitImage(file) : file;
  // Systems give source files odd types, such as video for `.ts`.
  const mime = isImage || file.type === "application/pdf" ? blob.type : "text/plain";
  return { name: file.name, mime, data: new Uint8Array(await blob.arrayBuffer()).toBase64() };
}
