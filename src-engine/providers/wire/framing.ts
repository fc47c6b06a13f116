// Cuts a response into JSON events. A handler returns true after the last one.
import type { IncomingMessage } from "node:http";
import { createParser } from "eventsource-parser";
import { Failure, isRecord, streamFailure, tryJson } from "../failure.ts";
import { consume } from "../http.ts";

type Handler = (event: unknown) => boolean | void;

/** Ends a Chat Completions stream. */
export const doneMark = "[DONE]";

function parseEvent(data: string): unknown {
  const event = tryJson(data);
  // Skipping it could take a piece out of the middle of a file that is being written.
  if (event === undefined) throw new Failure("transient", `a piece of the reply is not JSON: ${data.slice(0, 80)}`);
  return event;
}

/** Events are too many to check against a schema, so a field of the wrong type shows only when it is used. */
function deliver(handle: Handler, data: string): boolean {
  try {
    return handle(parseEvent(data)) === true;
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new Failure("transient", `a piece of the reply is not in this API's format: ${data.slice(0, 200)}`);
  }
}

function sseFeed(handle: Handler): (chunk: string) => boolean {
  let done = false;
  const parser = createParser({
    onEvent({ event: name, data }) {
      if (done || name === "ping" || !data.trim()) return;
      if (name === "error") {
        const body = tryJson(data) ?? data;
        throw streamFailure((isRecord(body) && body["error"]) || body);
      }
      if (data.startsWith(doneMark)) done = handle(doneMark) === true;
      else if (!/^\s*(ping|keep-?alive)/i.test(data)) done = deliver(handle, data);
    },
    // llama.cpp has sent errors in a field of their own.
    onError({ field, value = "" }) {
      if (field === "error") throw streamFailure(tryJson(value) ?? value);
    },
  });
  return (chunk) => (parser.feed(chunk), done);
}

/** Server-sent events, or one JSON reply: servers ignore `stream`, and mislabel what they send. */
export async function readEvents(response: IncomingMessage, handle: Handler): Promise<void> {
  const feed = sseFeed(handle);
  let whole = "";
  let streaming: boolean | undefined;
  await consume<string>(response.setEncoding("utf8"), (chunk) => {
    if (streaming) return feed(chunk);
    whole += chunk;
    if (streaming === undefined && chunk.trim()) streaming = !/^\s*[{[<]/.test(whole);
    return streaming && feed(whole.trimStart());
  });
  if (streaming) feed("\n\n");
  else if (/^\s*</.test(whole))
    throw new Failure("fatal", "the address gives a web page, not a model's API. Check base_url");
  else if (streaming === false) deliver(handle, whole.trim());
}

/** One JSON value a line. */
export async function readLines(response: IncomingMessage, handle: Handler): Promise<void> {
  let rest = "";
  const take = (line: string): boolean => line.trim() !== "" && deliver(handle, line);
  await consume<string>(response.setEncoding("utf8"), (chunk) => {
    const lines = chunk.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    return lines.some(take);
  });
  take(rest);
}

/** AWS event-stream frames: two lengths and a checksum, headers, a JSON payload, and another checksum. */
export async function readFrames(response: IncomingMessage, handle: Handler): Promise<void> {
  let rest: Buffer = Buffer.alloc(0);
  await consume<Buffer>(response, (chunk) => {
    rest = Buffer.concat([rest, chunk]);
    while (rest.length >= 12 && rest.length >= rest.readUInt32BE(0)) {
      const [size, payloadAt] = [rest.readUInt32BE(0), 12 + rest.readUInt32BE(4)];
      const payload = parseEvent(rest.toString("utf8", payloadAt, size - 4));
      if (!isRecord(payload) || typeof payload["bytes"] !== "string") {
        throw streamFailure({
          code: rest.subarray(12, payloadAt).includes("validationException") ? 400 : 500,
          error: payload,
        });
      }
      if (deliver(handle, Buffer.from(payload["bytes"], "base64").toString())) return true;
      rest = rest.subarray(size);
    }
    return false;
  });
}
