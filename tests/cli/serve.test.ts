import { once } from "node:events";
import { get } from "node:http";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { runBarn } from "../support/cli.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { startServe } from "../support/window.ts";
import { makeYard } from "../support/yard.ts";

test("barn serve admits only its own address, token and origin, and outlives a bad frame", async () => {
  await using model = await scriptedModel([]);
  using yard = makeYard({ model });
  await using server = await startServe(yard, ["--project", "."]);
  const { hostname, port, pathname, origin } = new URL(server.url);
  const status = (path, headers = {}) =>
    new Promise((resolve) =>
      get({ hostname, port, path, headers }, (response) => resolve(response.resume().statusCode)),
    );
  const connect = async (url, options = {}) => {
    const socket = new WebSocket(`${url}engine`, options);
    await once(socket, "open");
    return socket;
  };

  expect(hostname).toBe("127.0.0.1");
  expect(await status(pathname)).toBe(200);
  expect(await status("/")).toBe(403);
  expect(await status(pathname, { host: `elsewhere.invalid:${port}` })).toBe(403);
  expect(await status(`${pathname}../cli/barn.js`)).toBe(403);
  expect(await status(`${pathname}..%2fcli/barn.js`)).toBe(404);
  await expect(connect(`${origin}/`, { origin })).rejects.toThrow("403");
  await expect(connect(server.url, { origin: model.origin })).rejects.toThrow("403");

  const careless = await connect(server.url, { origin });
  careless.send("{");
  await once(careless, "close");
  const socket = await connect(server.url, { origin });
  socket.send(JSON.stringify({ id: 1, method: "project.list", params: {} }));
  expect(JSON.parse((await once(socket, "message"))[0])).toMatchObject({ id: 1, result: [{ path: yard.project }] });

  expect(await runBarn(yard, ["serve", "--port", port])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--port"),
  });
  expect((await server.stop()).code).toBe(0);
});
