// Edits on bytes. A file is handled as a string with one character for each byte, or for each unit in UTF-16, so what
// an edit does not name is never decoded and comes back the same.
import { isUtf8 } from "node:buffer";
import { BarnError } from "../protocol/errors.ts";
import { splitMark } from "../support/encoding.ts";
import { nearest } from "./nearest.ts";

interface Units {
  units: string;
  /** Whether characters beyond ASCII have known bytes in it. */
  unicode: boolean;
  fromText(text: string): string;
  toText(units: string): string;
  toBytes(units: string): Buffer;
}

function open(bytes: Buffer): Units {
  const { encoding, mark, body } = splitMark(bytes);
  if (encoding === "utf-8") {
    return {
      units: body.toString("latin1"),
      unicode: mark.length > 0 || isUtf8(body),
      fromText: (text) => Buffer.from(text).toString("latin1"),
      toText: (units) => Buffer.from(units, "latin1").toString(),
      toBytes: (units) => Buffer.concat([mark, Buffer.from(units, "latin1")]),
    };
  }
  const even = body.length - (body.length % 2);
  const ordered = (pairs: Buffer): Buffer => (encoding === "utf-16be" ? pairs.swap16() : pairs);
  return {
    units: ordered(Buffer.from(body.subarray(0, even))).toString("utf16le"),
    unicode: true,
    fromText: (text) => text,
    toText: (units) => units,
    toBytes: (units) => Buffer.concat([mark, ordered(Buffer.from(units, "utf16le")), body.subarray(even)]),
  };
}

/** Comparing this many characters at once is far quicker than one by one. */
const STRIDE = 4096;

const toLf = (text: string): string => text.replaceAll("\r\n", "\n");
const count = (text: string, part: string): number => text.split(part).length - 1;
const refuse = (message: string): BarnError => new BarnError("failed", message);

function checkEncodable(file: Units, units: string): void {
  if (file.unicode || !/[\x80-\xff]/.test(units)) return;
  throw refuse(
    "The file is not UTF-8, so other characters than ASCII would corrupt it. Edit only its ASCII text, or convert it first.",
  );
}

/** How much two texts share at the start, and then at the end. */
export function sharedEnds(a: string, b: string): [number, number] {
  const most = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start + STRIDE <= most && a.slice(start, start + STRIDE) === b.slice(start, start + STRIDE)) start += STRIDE;
  while (start < most && a[start] === b[start]) start++;
  const strideBefore = (text: string): string => text.slice(text.length - end - STRIDE, text.length - end);
  while (start + end + STRIDE <= most && strideBefore(a) === strideBefore(b)) end += STRIDE;
  while (start + end < most && a[a.length - 1 - end] === b[b.length - 1 - end]) end++;
  return [start, end];
}

/** Gives each line of `text` the ending that the same line has in `replaced`, else that of the line in its place. */
function withEndings(text: string, replaced: string, usual: string): string {
  if (!text.includes("\n")) return text;
  const old = replaced
    .split("\n")
    .slice(0, -1)
    .map((line) => (line.endsWith("\r") ? [line.slice(0, -1), "\r\n"] : [line, "\n"]) as [string, string]);
  const byLine = new Map(old);
  const lines = text.split("\n");
  const last = lines.pop();
  const ending = (line: string, at: number): string =>
    old[at]?.[0] === line ? old[at][1] : (byLine.get(line) ?? old[at]?.[1] ?? usual);
  return lines.map((line, at) => line + ending(line, at)).join("") + last;
}

function positions(text: string, part: string, step: number): number[] {
  const found: number[] = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + step)) found.push(at);
  return found;
}

/** Replaces `oldText`, whatever the file's line endings. It throws, with what the model needs for a retry, rather than guess. */
export function replaceText(
  bytes: Buffer,
  oldText: string,
  newText: string,
  all: boolean,
): { bytes: Buffer; count: number } {
  const file = open(bytes);
  const { units } = file;
  const [from, to] = [oldText, newText].map((text) => file.fromText(toLf(text))) as [string, string];
  if (from === to) throw refuse("old_string and new_string are the same, so there is nothing to change.");
  const plain = toLf(units);
  const found = positions(plain, from, all ? from.length : 1);
  if (found.length === 0) throw refuse(nearest(file.toText(plain), toLf(oldText), toLf(newText)));
  if (found.length > 1 && !all) {
    const lines = found.slice(0, 10).map((at) => count(plain.slice(0, at), "\n") + 1);
    throw refuse(
      `old_string matches ${found.length} times (lines ${lines.join(", ")}). Include more of the text around it, or set replace_all.`,
    );
  }

  const [start, end] = sharedEnds(from, to);
  const added = to.slice(start, to.length - end);
  checkEncodable(file, added);
  // Maps a position in `plain` to one in `units`. Positions only grow.
  let [skipped, nextCrlf] = [0, units.indexOf("\r\n")];
  const original = (at: number): number => {
    for (; nextCrlf >= 0 && nextCrlf - skipped < at; nextCrlf = units.indexOf("\r\n", nextCrlf + 2)) skipped++;
    return at + skipped;
  };
  let [result, done, lineEnd] = ["", 0, -1];
  for (const at of found) {
    const [first, last] = [original(at + start), original(at + from.length - end)];
    if (lineEnd < first) lineEnd = units.includes("\n", first) ? units.indexOf("\n", first) : units.length;
    const sample = lineEnd < units.length ? lineEnd : added.includes("\n") ? units.lastIndexOf("\n") : 0;
    result +=
      units.slice(done, first) +
      withEndings(added, units.slice(first, last), units[sample - 1] === "\r" ? "\r\n" : "\n");
    done = last;
  }
  return { bytes: file.toBytes(result + units.slice(done)), count: found.length };
}

/** New content for a whole file, with the mark, encoding and line endings of the old, which the model never saw. */
export function rewriteText(bytes: Buffer, content: string): Buffer {
  const file = open(bytes);
  const units = file.fromText(splitMark(bytes).mark.length > 0 ? content.replace(/^\ufeff/, "") : content);
  checkEncodable(file, units);
  const crlf = count(file.units, "\r\n");
  if (crlf === 0) return file.toBytes(units);
  return file.toBytes(withEndings(toLf(units), file.units, crlf * 2 >= count(file.units, "\n") ? "\r\n" : "\n"));
}
