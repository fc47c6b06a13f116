// A byte order mark names the encoding. Without one, bytes are shown as UTF-8 and no character set is guessed.

export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

const marks: [Encoding, Buffer][] = [
  ["utf-8", Buffer.from([0xef, 0xbb, 0xbf])],
  ["utf-16le", Buffer.from([0xff, 0xfe])],
  ["utf-16be", Buffer.from([0xfe, 0xff])],
];

export function splitMark(bytes: Buffer): { encoding: Encoding; mark: Buffer; body: Buffer } {
  const [encoding, mark] = marks.find(([, start]) => start.equals(bytes.subarray(0, start.length))) ?? [
    "utf-8",
    Buffer.alloc(0),
  ];
  return { encoding, mark, body: bytes.subarray(mark.length) };
}

export function decodeText(bytes: Buffer): string {
  return new TextDecoder(splitMark(bytes).encoding).decode(bytes);
}

/** `text` in the encoding of `original`, behind the same mark. */
export function encodeLike(original: Buffer, text: string): Buffer {
  const { encoding, mark } = splitMark(original);
  const body = Buffer.from(text, encoding === "utf-8" ? "utf8" : "utf16le");
  return Buffer.concat([mark, encoding === "utf-16be" ? body.swap16() : body]);
}
