// A web server on loopback that keeps what it was asked.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";

export async function webServer(
  handle: (request: IncomingMessage & { body: string }, response: ServerResponse) => unknown,
) {
  const asked: (IncomingMessage & { body: string })[] = [];
  const server = createServer(async (incoming, response) => {
    asked.push(Object.assign(incoming, { body: await text(incoming) }));
    await handle(asked.at(-1)!, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const port = (server.address() as any).port as number;
  const close = async () => {
    server.closeAllConnections();
    await new Promise((resolve) => server.close(resolve));
  };
  return { port, origin: `http://127.0.0.1:${port}`, asked, close, [Symbol.asyncDispose]: close };
}

export const sendJson = (response: ServerResponse, body: unknown, status = 200, headers = {}) =>
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
