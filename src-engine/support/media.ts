// Images and PDFs, known by their bytes and never by their names.

/** Providers reject an image over 5 MB in base64, or over 8,000 pixels a side, and then every later request. */
const MAX_IMAGE_BYTES = 3_750_000;
const MAX_IMAGE_SIDE = 8000;

export function imageMime(bytes: Buffer): string | null {
  const start = bytes.toString("latin1", 0, 16);
  if (start.startsWith("\x89PNG\r\n\x1a\n")) return "image/png";
  if (start.startsWith("\xff\xd8\xff")) return "image/jpeg";
  if (/^GIF8[79]a/.test(start)) return "image/gif";
  return /^RIFF[^]{4}WEBP/.test(start) ? "image/webp" : null;
}

function jpegSide(bytes: Buffer): number {
  for (let at = 2; at + 9 < bytes.length && bytes[at] === 0xff; at += 2 + bytes.readUInt16BE(at + 2)) {
    if ([0xc0, 0xc1, 0xc2].includes(bytes[at + 1] ?? 0))
      return Math.max(bytes.readUInt16BE(at + 5), bytes.readUInt16BE(at + 7));
  }
  return 0;
}

/** Why a provider would reject this image, if it would. */
export function imageProblem(bytes: Buffer, mime: string): string | null {
  if (bytes.length > MAX_IMAGE_BYTES) return "it is over 3.75 MB";
  const isWhole: Record<string, () => boolean> = {
    "image/png": () => bytes.includes("IEND", 24),
    "image/jpeg": () => bytes.includes(Buffer.from([0xff, 0xd9])),
    "image/gif": () => bytes.includes(0x3b, 13),
    "image/webp": () => bytes.readUInt32LE(4) + 8 <= bytes.length,
  };
  if (!isWhole[mime]?.()) return "it is cut short";
  const side = mime === "image/png" ? Math.max(bytes.readUInt32BE(16), bytes.readUInt32BE(20)) : jpegSide(bytes);
  return side > MAX_IMAGE_SIDE ? "it is over 8,000 pixels on a side" : null;
}

export function isPdf(bytes: Buffer): boolean {
  return bytes.toString("latin1", 0, 5) === "%PDF-";
}

export async function pdfText(bytes: Buffer): Promise<string> {
  const { extractText, getDocumentProxy } = await import("unpdf");
  const document = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  try {
    const { text: pages } = await extractText(document);
    return pages.flatMap((page, at) => (page.trim() ? `[Page ${at + 1}]\n${page}` : [])).join("\n\n");
  } finally {
    await document.loadingTask.destroy();
  }
}
