const signatures = {
  "image/png": /^\x89PNG\r\n/,
  "image/jpeg": /^\xff\xd8\xff/,
  "image/gif": /^GIF8[79]a/,
  "image/webp": /^RIFF.{4}WEBP/s,
};

/** By its bytes, since a name can lie. */
export function imageMime(bytes: Buffer): string | null {
  const head = bytes.toString("latin1", 0, 12);
  return Object.entries(signatures).find(([, signature]) => signature.test(head))?.[0] ?? null;
}

export async function pdfText(bytes: Buffer): Promise<string> {
  const { extractText } = await import("unpdf");
  return (await extractText(new Uint8Array(bytes))).text.join("\n\n");
}
