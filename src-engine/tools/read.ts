import { createHash } from "node:crypto";
import { createReadStream, readFileSync, statSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import * as z from "zod";
import description from "../../assets/tools/read.md?raw";
import type { Place } from "../permissions/places.ts";
import { splitMark } from "../support/encoding.ts";
import { imageMime, imageProblem, isPdf, pdfText } from "../support/media.ts";
import { defineTool, type Call } from "./builtin.ts";
import { MAX_EDIT_BYTES } from "./change.ts";
import { intendedPath, notFound } from "./missing.ts";
import { whole } from "./output.ts";
import { failure, success, type ToolResult } from "./tool.ts";

const DEFAULT_LINES = 2000;
const MAX_PAGE = 50_000;
const MAX_LINE = 10_000;
const CHUNK_BYTES = 256 * 1024;
const MAX_MEDIA_BYTES = 50_000_000;

/** The numbered lines of one page, from text that arrives in pieces. */
class Page {
  readonly #first: number;
  readonly #limit: number;
  readonly #lines: string[] = [];
  #size = 0;
  #open = "";
  #total = 0;
  #firstCut = Infinity;
  isFull = false;

  constructor(first: number, limit: number) {
    this.#first = first;
    this.#limit = limit;
  }

  add(text: string): void {
    let start = 0;
    for (let end = text.indexOf("\n"); end >= 0; start = end + 1, end = text.indexOf("\n", start)) {
      if (++this.#total >= this.#first && !this.isFull) this.#take(this.#open + text.slice(start, end));
      this.#open = "";
    }
    this.#open = (this.#open + text.slice(start)).slice(0, MAX_LINE + 2);
  }

  #take(raw: string): void {
    const line = raw.endsWith("\r") ? raw.slice(0, -1) : raw;
    const isLong = line.length > MAX_LINE;
    const shown = `${this.#total}\t${isLong ? `${whole(line.slice(0, MAX_LINE))} [The line goes on; see the rest with cut -c.]` : line}`;
    this.#size += shown.length + 1;
    if (this.#size <= MAX_PAGE) this.#lines.push(shown);
    if (isLong) this.#firstCut = Math.min(this.#firstCut, this.#total);
    this.isFull = this.#size > MAX_PAGE || this.#lines.length >= this.#limit;
  }

  /** `through` is the last line that was shown whole, or Infinity at the end of the file. */
  finish(atEnd: boolean): { text: string; through: number } {
    if (this.#open && atEnd) this.add("\n");
    const last = this.#first + this.#lines.length - 1;
    if (this.#total === 0) return { text: "[The file is empty.]", through: Infinity };
    if (this.#lines.length === 0) return { text: `[The file has only ${this.#total} lines.]`, through: 0 };
    const more = !atEnd || last < this.#total;
    const note = more
      ? `\n[Lines ${this.#first}-${last}${atEnd ? ` of ${this.#total}` : ""}. Go on with offset ${last + 1}.]`
      : "";
    return { text: this.#lines.join("\n") + note, through: Math.min(this.#firstCut - 1, more ? last : Infinity) };
  }
}

function isBinary(start: Buffer): boolean {
  const text = new TextDecoder(splitMark(start).encoding).decode(start);
  // oxlint-disable-next-line no-control-regex
  return text.includes("\0") || (text.match(/[\x01-\x06\x0e-\x19]/g)?.length ?? 0) > start.length / 10;
}

async function readMedia({ real, name }: Place, size: number, page: Page, vision: boolean): Promise<ToolResult> {
  if (size > MAX_MEDIA_BYTES) return failure(`${name} is over 50 MB, too large to open.`);
  const bytes = await readFile(real);
  const mime = imageMime(bytes);
  if (!mime) {
    const text = await pdfText(bytes);
    page.add(text);
    return success(text ? page.finish(true).text : `${name} is a PDF with no text in it. It may be a scan.`);
  }
  const problem = vision ? imageProblem(bytes, mime) : "this model cannot see images";
  if (problem) return failure(`${name} is an image that cannot be shown: ${problem}.`);
  return { status: "done", output: `${name} is attached.`, images: [{ mime, data: bytes.toString("base64") }] };
}

async function readText(call: Call, place: Place, size: number, first: number, page: Page): Promise<ToolResult> {
  const { real, name } = place;
  const { signal, vision } = call.context;
  const chunks: Iterable<Buffer> | AsyncIterable<Buffer> =
    size <= CHUNK_BYTES ? [readFileSync(real)] : createReadStream(real, { highWaterMark: CHUNK_BYTES, signal });
  const digest = createHash("sha1");
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of chunks) {
    if (!decoder && (imageMime(chunk) || isPdf(chunk))) return readMedia(place, size, page, vision);
    if (!decoder && isBinary(chunk.subarray(0, 8192))) return failure(`${name} is a binary file of ${size} bytes.`);
    decoder ??= new TextDecoder(splitMark(chunk).encoding);
    digest.update(chunk);
    page.add(decoder.decode(chunk, { stream: true }).replaceAll("\0", "\ufffd"));
    // It cannot be edited, so its hash is of no use.
    if (page.isFull && size > MAX_EDIT_BYTES) return success(page.finish(false).text);
  }
  page.add(decoder?.decode() ?? "");
  const { text, through } = page.finish(true);
  const current = digest.digest("hex");
  const sight = call.seen.get(name);
  const earlier = sight?.hash === current ? sight.lines : 0;
  const lines = first <= earlier + 1 ? Math.max(earlier, through) : earlier;
  if (sight?.hash !== current || lines !== earlier) call.seen.set(name, { hash: current, lines });
  return success(text);
}

export const read = defineTool({
  name: "read",
  description,
  concurrent: true,
  limit: MAX_PAGE + 1000,
  input: z.object({
    path: z.string().min(1),
    offset: z.int().min(0).optional().describe("First line, from 1"),
    limit: z.int().min(0).optional(),
  }),
  title: ({ path }) => path,
  access: ({ path }, call) => ({ kind: "read", path: intendedPath(call, path) }),
  async run({ path, offset, limit }, call) {
    const place = call.locate(intendedPath(call, path));
    const info = statSync(place.real, { throwIfNoEntry: false });
    if (!info) return failure(notFound(call, path));
    const page = new Page(offset || 1, limit || DEFAULT_LINES);
    if (info.isFile()) return readText(call, place, info.size, offset || 1, page);
    if (!info.isDirectory()) return failure(`${place.name} is not a regular file.`);
    const entries = await readdir(place.real, { withFileTypes: true });
    page.add(
      entries
        .map((entry) => entry.name + (entry.isDirectory() ? "/" : ""))
        .sort()
        .join("\n"),
    );
    return success(`${place.name} is a folder${entries.length > 0 ? `:\n${page.finish(true).text}` : ", and empty."}`);
  },
});
