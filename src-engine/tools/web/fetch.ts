// Fetches one page. Each hop's addresses are looked up once, permitted, and then the only ones that are dialled.
import { lookup, type LookupAddress } from "node:dns";
import type { IncomingMessage } from "node:http";
import type { LookupFunction } from "node:net";
import { pipeline, type Readable } from "node:stream";
import { setImmediate as breathe } from "node:timers/promises";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { isPrivateHost } from "../../permissions/addresses.ts";
import type { Http } from "../../providers/http.ts";
import { imageMime, imageProblem, isPdf, pdfText } from "../../support/media.ts";
import type { Call } from "../builtin.ts";
import { failure, success, type ToolResult } from "../tool.ts";
import { webAddress } from "./address.ts";
import { PageReader } from "./markdown.ts";

const MAX_BYTES = 10_000_000;
const MAX_REDIRECTS = 5;
const TIMEOUT_MS = 30_000;
const SLICE = 16_384;
const HEADERS = {
  accept: "text/markdown, text/html;q=0.9, */*;q=0.8",
  "accept-encoding": "gzip, br",
  "user-agent": "Mozilla/5.0 (compatible; Barnraiser)",
};

/** Empty if the name is not known here. A proxy may still know it. */
function addressesOf({ hostname }: URL): Promise<LookupAddress[]> {
  return new Promise((resolve) =>
    lookup(hostname.replace(/^\[|\]$/g, ""), { all: true }, (error, found) => resolve(error ? [] : found)),
  );
}

function pinned({ hostname }: URL, addresses: LookupAddress[]): LookupFunction {
  return (name, options, done) => {
    const [first] = addresses;
    if (name !== hostname) lookup(name, options, done);
    else if (!first) done(Object.assign(new Error(`${name} is not known`), { code: "ENOTFOUND" }), "");
    else if (options.all) done(null, addresses);
    else done(null, first.address, first.family);
  };
}

/** At most `MAX_BYTES`, counted after decompression. */
async function bodyOf(response: IncomingMessage): Promise<{ bytes: Buffer; isCut: boolean }> {
  const encoding = response.headers["content-encoding"] ?? "";
  const inflater = encoding === "br" ? createBrotliDecompress() : /gzip|deflate/.test(encoding) && createUnzip();
  const stream: Readable = inflater ? pipeline(response, inflater, () => {}) : response;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    if ((size += chunk.length) > MAX_BYTES) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, MAX_BYTES)), isCut: size > MAX_BYTES };
}

function decode(bytes: Buffer, type: string): string {
  const declared =
    /charset=["']?([\w-]+)/i.exec(type) ?? /<meta[^>]+charset=["']?([\w-]+)/i.exec(bytes.toString("latin1", 0, 1024));
  try {
    return new TextDecoder(declared?.[1]).decode(bytes);
  } catch {
    return bytes.toString();
  }
}

async function toMarkdown(html: string, url: URL): Promise<string> {
  const reader = new PageReader(url);
  for (let at = 0; at < html.length; at += SLICE) {
    reader.write(html.slice(at, at + SLICE));
    await breathe();
  }
  return reader.end();
}

async function present(response: IncomingMessage, url: URL, raw: boolean, vision: boolean): Promise<ToolResult> {
  const { bytes, isCut } = await bodyOf(response);
  const type = response.headers["content-type"] ?? "";
  const mime = imageMime(bytes);
  if (mime) {
    const problem = vision ? imageProblem(bytes, mime) : "this model cannot see images";
    if (problem) return failure(`${url} is an image that cannot be shown: ${problem}.`);
    return { ...success(`${url} is attached.`), images: [{ mime, data: bytes.toString("base64") }] };
  }
  if (isPdf(bytes))
    return isCut ? failure(`${url} is a PDF of over 10 MB.`) : success(`Source: ${url}\n\n${await pdfText(bytes)}`);
  const source = decode(bytes, type);
  if (source.slice(0, 8000).includes("\0")) return failure(`${url} is not text (${type || "no type given"}).`);
  const text = /html/i.test(type) && !raw ? await toMarkdown(source, url) : source;
  const status = response.statusCode ?? 0;
  if (status >= 300) {
    const meaning = { 401: ": it wants a login", 403: ": it blocks this request", 429: ": it limits our rate" }[status];
    return failure(`${url} answered ${status}${meaning ?? ""}.\n${text.slice(0, 500)}`.trim());
  }
  const empty = "[The page has no text. It may need JavaScript.]";
  return success(`Source: ${url}\n\n${text.trim() || empty}${isCut ? "\n\n[Cut off at 10 MB.]" : ""}`);
}

export async function fetchPage(http: Http, first: URL, raw: boolean, call: Call): Promise<ToolResult> {
  /** The hosts that are permitted, and whether that was as private ones. */
  const cleared = new Map([[first.host, isPrivateHost(first.hostname)]]);
  const permit = async (url: URL, isPrivate: boolean): Promise<ToolResult | null> => {
    const settled = cleared.has(url.host) && (cleared.get(url.host) || !isPrivate);
    if (!settled) cleared.set(url.host, isPrivate);
    return call.permit({ tool: "webfetch", subject: url.href, access: { kind: "page", url, isPrivate, settled } });
  };
  // Time spent on a question does not count.
  let left = TIMEOUT_MS;
  for (let url = first, hop = 0; hop <= MAX_REDIRECTS; hop++) {
    // Even a look-up tells the name's owner something, so it waits for permission.
    let refusal = hop > 0 ? await permit(url, isPrivateHost(url.hostname)) : null;
    if (refusal) return { ...refusal, output: `${first} redirects to ${url}. ${refusal.output}` };
    const addresses = await addressesOf(url);
    if (!cleared.get(url.host) && addresses.some(({ address }) => isPrivateHost(address)))
      refusal = await permit(url, true);
    if (refusal) return refusal;

    const [startedAt, timeout] = [Date.now(), AbortSignal.timeout(Math.max(0, left))];
    const signal = AbortSignal.any([call.context.signal, timeout]);
    try {
      const lookUp = pinned(url, addresses);
      const response = await http.send({
        url: url.href,
        headers: HEADERS,
        signal,
        idleMs: 2 * TIMEOUT_MS,
        lookup: lookUp,
      });
      const { statusCode = 0, headers } = response;
      if (statusCode < 300 || statusCode >= 400 || !headers.location)
        return await present(response, url, raw, call.context.vision);
      response.destroy();
      url = webAddress(headers.location, url);
    } catch (error) {
      if (timeout.aborted) return failure(`${url} did not finish within ${TIMEOUT_MS / 1000} s.`);
      throw error;
    }
    left -= Date.now() - startedAt;
  }
  return failure(`${first} redirects more than ${MAX_REDIRECTS} times.`);
}
