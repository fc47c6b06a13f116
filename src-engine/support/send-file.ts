import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { lookup } from "mrmime";

/** Answers with the file, or with 404. The caller decides what may be served. */
export async function sendFile(
  response: ServerResponse,
  path: string | null,
  headers: OutgoingHttpHeaders,
): Promise<void> {
  const stats = path ? await stat(path).catch(() => null) : null;
  if (!path || !stats?.isFile()) return void response.writeHead(404, headers).end("Not found.");
  const type = lookup(path) ?? "application/octet-stream";
  const charset = type.startsWith("text/") ? "; charset=utf-8" : "";
  response.writeHead(200, { "content-type": type + charset, "x-content-type-options": "nosniff", ...headers });
  await pipeline(createReadStream(path), response);
}
