// MCP servers for tests: the two reference servers from npm, and one of the newest revision behind a login.
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { sendJson, webServer } from "./web.ts";

const entry = (name: string) =>
  fileURLToPath(new URL(`../../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`, import.meta.url));

export const everything = { command: process.execPath, args: [entry("everything"), "stdio"] };
export const filesystem = (folder: string) => ({ command: process.execPath, args: [entry("filesystem"), folder] });
export const modern = {
  command: process.execPath,
  args: [fileURLToPath(new URL("modern-server.mjs", import.meta.url))],
};

/** The live processes of a process group. */
export const groupOf = (pid: number) =>
  execFileSync("ps", ["-A", "-o", "pgid=,stat=,args="], { encoding: "utf8" })
    .split("\n")
    .filter((row) => new RegExp(`^\\s*${pid}\\s+[^Z\\s]`).test(row));

export async function everythingOverHttp(transport: "streamableHttp" | "sse", chosen?: number) {
  const spare = await webServer(() => {});
  await spare.close();
  const port = chosen ?? spare.port;
  const child = spawn(process.execPath, [entry("everything"), transport], { env: { PORT: String(port) } });
  child.stdout.resume();
  await new Promise((resolve) =>
    child.stderr.on("data", (text) => String(text).includes(`port ${port}`) && resolve(null)),
  );
  const exited = once(child, "exit");
  const kill = async () => void (child.kill("SIGKILL"), await exited);
  return {
    port,
    url: `http://127.0.0.1:${port}/${transport === "sse" ? "sse" : "mcp"}`,
    kill,
    [Symbol.asyncDispose]: kill,
  };
}

/** It takes the bearer tokens in `valid`, and is its own OAuth server, which approves every login. */
export async function guardedServer(...given: string[]) {
  const valid = new Set(given);
  let [challenge, serial] = ["", 0];
  const handler = createMcpHandler(
    () => {
      const made = new McpServer({ name: "guarded", version: "1" });
      made.registerTool("whoami", { description: "Says who you are." }, () => ({
        content: [{ type: "text", text: "a farmer" }],
      }));
      return made;
    },
    { legacy: "reject" },
  );
  const server = await webServer(async ({ url, method, headers, body }, response) => {
    const { origin } = server;
    const { pathname, searchParams: query } = new URL(url!, origin);
    if (pathname === "/resource")
      return sendJson(response, { resource: `${origin}/mcp`, authorization_servers: [origin] });
    if (pathname === "/.well-known/oauth-authorization-server") {
      return sendJson(response, {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
      });
    }
    if (pathname === "/register") return sendJson(response, { ...JSON.parse(body), client_id: "client" }, 201);
    if (pathname === "/authorize") {
      challenge = query.get("code_challenge")!;
      const back = new URLSearchParams({ code: "code", state: query.get("state")!, iss: origin });
      return response.writeHead(302, { location: `${query.get("redirect_uri")}?${back}` }).end();
    }
    if (pathname === "/token") {
      const form = new URLSearchParams(body);
      const proof = createHash("sha256")
        .update(form.get("code_verifier") ?? "")
        .digest("base64url");
      if (proof !== challenge && form.get("refresh_token") !== `refresh-${serial}`)
        return sendJson(response, { error: "invalid_grant" }, 400);
      valid.add(`access-${++serial}`);
      return sendJson(response, {
        access_token: `access-${serial}`,
        refresh_token: `refresh-${serial}`,
        token_type: "Bearer",
      });
    }
    if (!valid.has(headers.authorization?.replace("Bearer ", "") ?? ""))
      return sendJson(response, {}, 401, { "www-authenticate": `Bearer resource_metadata="${origin}/resource"` });
    const reply = await handler.fetch(
      new Request(origin + url, { method, headers: headers as any, body: body || undefined }),
    );
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    for await (const chunk of reply.body ?? []) response.write(chunk);
    response.end();
  });
  return { ...server, url: `${server.origin}/mcp`, valid };
}
