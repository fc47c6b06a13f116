// The window's page and the engine's protocol, over HTTP on loopback.
import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { WebSocketServer } from "ws";
import type { WebSocket } from "ws";
import type { Engine } from "../../src-engine/engine.ts";
import type { CallFrame } from "../../src-engine/protocol/client.ts";
import { BarnError, messageOf } from "../../src-engine/protocol/errors.ts";
import { sendFile } from "../../src-engine/support/send-file.ts";

/** Room for a prompt with several of the largest attachments. */
const MAX_FRAME_BYTES = 256_000_000;
const INVALID_DATA = 1007;

const headers = {
  "content-security-policy": "frame-ancestors 'none'",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
};

/**
 * The path below the token, or null if the request may not pass. The token is in the path and not in a cookie, which a
 * browser would also send to every dev server on this machine.
 */
function admittedPath({ url = "", headers: { host, origin } }: IncomingMessage, token: string): string | null {
  // Any port: a tunnel may forward another one here.
  if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host ?? "") || (origin !== undefined && origin !== `http://${host}`))
    return null;
  const pathname = URL.parse(url, "http://host")?.pathname ?? "";
  const wanted = Buffer.from(`/${token}/`);
  const given = Buffer.from(pathname).subarray(0, wanted.length);
  return given.length === wanted.length && timingSafeEqual(given, wanted) ? pathname.slice(wanted.length) : null;
}

function attachSocket(engine: Engine, socket: WebSocket): void {
  const detach = engine.attach({
    send: (frame) => socket.send(JSON.stringify(frame)),
    listen(listener) {
      const forward = (data: Buffer): void => {
        try {
          listener(JSON.parse(data.toString()) as CallFrame);
        } catch {
          socket.close(INVALID_DATA, "A frame must be JSON.");
        }
      };
      socket.on("message", forward);
      return () => socket.off("message", forward);
    },
  });
  socket.on("close", detach).on("error", () => socket.terminate());
}

export async function startServer(engine: Engine, port: number): Promise<{ url: string; close(): void }> {
  const root = join(import.meta.dirname, "../renderer");
  if (!existsSync(root)) throw new BarnError("failed", "The interface has not been built. Run `npm run build` first.");
  const token = randomBytes(24).toString("hex");
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_FRAME_BYTES });

  const server = createServer((request, response) => {
    const path = admittedPath(request, token);
    if (path === null)
      return void response.writeHead(403, headers).end("Open the whole address that barn serve printed.");
    // The URL parser has resolved every `..`, and nothing is decoded after it.
    sendFile(response, join(root, path || "index.html"), headers).catch(() => response.destroy());
  });
  server.on("upgrade", (request, socket, head) => {
    socket.on("error", () => socket.destroy());
    if (admittedPath(request, token) !== "engine") return void socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    sockets.handleUpgrade(request, socket, head, (opened) => attachSocket(engine, opened));
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: unknown) => {
    throw new BarnError("usage", `Cannot listen on port ${port} (${messageOf(error)}). Choose another with --port.`);
  });

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/`,
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
    },
  };
}
