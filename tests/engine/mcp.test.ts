import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { chooseDirect, toolId, toolsOf } from "../../src-engine/mcp/listing.ts";
import { openBarn } from "../support/barn.ts";
import { everything, everythingOverHttp, filesystem, groupOf, guardedServer, modern } from "../support/mcp.ts";
import { byPrompt, call as toolCall, callsTool, callsTools, scriptedModel } from "../support/scripted-model.ts";
import { openWorkbench } from "../support/tool-calls.ts";

type Bench = Awaited<ReturnType<typeof openWorkbench>>;
const named = (barn: Bench, name: string) => ({ projectId: barn.projectId, name });
const connect = (barn: Bench, name: string) => barn.call("mcp.connect", named(barn, name));
const listed = async (barn: Bench) => (await barn.call("mcp.list", { projectId: barn.projectId }))[0]!;
const saved = (barn: Bench, file: string) => readFileSync(join(barn.home, file), "utf8");
const SLOW = ["mcp__all__trigger-long-running-operation", { duration: 600, steps: 1 }] as const;
const isRunning = ({ part }) => part.tool === SLOW[0] && part.status === "running";

test("a server's tools are offered from the cache, and it starts at the first call and ends with the engine", async () => {
  // The shell stands for npx, and its `sleep` for a child that would be left behind.
  const wrapped = { command: "sh", args: ["-c", `sleep 600 & "$0" "$@"`, everything.command, ...everything.args] };
  await using barn = await openWorkbench({ config: { mcp: { all: wrapped } } });
  const first = await connect(barn, "all");
  expect(first).toMatchObject({ state: "running", onDemand: false, revision: "2025-11-25" });
  expect(groupOf(first.pid!)).toHaveLength(3);
  await barn.restart();
  expect(groupOf(first.pid!)).toEqual([]);

  await barn.prompt("Hello.");
  expect(barn.model.requests[0]!.tools).toContain("mcp__all__echo");
  expect(await listed(barn)).toMatchObject({ state: "idle", pid: null, tokens: first.tokens });

  expect(await barn.use("mcp__all__echo", { message: "moo" })).toMatchObject({ status: "done", output: "Echo: moo" });
  const { pid } = await listed(barn);
  expect((await barn.use("mcp__all__get-tiny-image", {})).images).toMatchObject([{ mime: "image/png" }]);
  expect((await barn.use("mcp__all__get-sum", { a: "hay" })).status).toBe("error");
  expect((await listed(barn)).pid).toBe(pid);
  expect(new Set(barn.model.requests.map(({ body }) => JSON.stringify(body.tools))).size).toBe(1);
});

test("subagents share one process, which ends when the server leaves the config", async () => {
  const task = (prompt) => toolCall("task", { agent: "general", description: prompt, prompt });
  const echo = (message) => [callsTool("mcp__all__echo", { message })];
  await using model = await scriptedModel(
    byPrompt({ Begin: [callsTools(task("Left"), task("Right"))], Left: echo("l"), Right: echo("r") }),
  );
  const counted = {
    command: "sh",
    args: ["-c", 'echo $$ >> starts; exec "$0" "$@"', everything.command, ...everything.args],
  };
  await using barn = await openBarn({ model, config: { mcp: { all: counted } } });
  await barn.call("mcp.connect", { name: "all" });
  await barn.restart();
  await barn.prompt("Begin.");
  expect(model.requests.flatMap(({ toolResults }) => toolResults)).toEqual(
    expect.arrayContaining(["Echo: l", "Echo: r"]),
  );
  const starts = readFileSync(join(barn.home, "../starts"), "utf8").trim().split("\n");
  expect(starts).toHaveLength(2);
  await barn.call("config.set", { layer: "user", key: ["mcp"] });
  await barn.prompt("Again.");
  await expect.poll(() => groupOf(Number(starts[1]))).toEqual([]);
});

test("a server that is killed in mid-call fails that call, and serves the next", async () => {
  await using barn = await openWorkbench({ config: { mcp: { all: everything } } });
  const { pid } = await connect(barn, "all");
  const call = barn.use(...SLOW);
  await barn.event("part.updated", isRunning);
  await barn.call("tool.test", { ...named(barn, "mcp__all__echo"), input: { message: "beside the slow call" } });
  process.kill(pid!, "SIGKILL");
  expect(await call).toMatchObject({ status: "error", output: expect.stringMatching(/ended in mid-call[^]*SIGKILL/) });
  expect((await listed(barn)).state).toBe("failed");
  expect((await barn.use("mcp__all__echo", { message: "again" })).output).toBe("Echo: again");
});

test("over HTTP, a server's death fails the call at once, and its restart goes unnoticed", async () => {
  await using first = await everythingOverHttp("streamableHttp");
  await using barn = await openWorkbench({ config: { mcp: { all: { url: first.url } } } });
  await connect(barn, "all");
  const call = barn.use(...SLOW);
  await barn.event("part.updated", isRunning);
  await barn.call("tool.test", { ...named(barn, "mcp__all__echo"), input: { message: "beside" } });
  await first.kill();
  expect((await call).output).toContain("ended in mid-call");
  for (const message of ["a new connection", "a session that it does not know"]) {
    await using _again = await everythingOverHttp("streamableHttp", first.port);
    expect((await barn.use("mcp__all__echo", { message })).output).toBe(`Echo: ${message}`);
  }
});

test("the older HTTP transport works, and a silent call is cancelled", async () => {
  await using server = await everythingOverHttp("sse");
  await using barn = await openWorkbench({ config: { mcp: { all: { type: "sse", url: server.url, timeout: 0.2 } } } });
  expect((await connect(barn, "all")).state).toBe("running");
  expect((await barn.use(...SLOW)).output).toContain("silent for 0.2 s");
});

test("a project's .mcp.json waits for trust, and what its server writes can be undone", async () => {
  const files = {
    ".mcp.json": `\ufeff${JSON.stringify({ mcpServers: { files: { type: "stdio", ...filesystem(".") } } })}\r\n`,
  };
  await using barn = await openWorkbench({ files });
  const { projectId } = barn;
  await expect(connect(barn, "files")).rejects.toThrow("trust");
  await barn.call("trust.grant", { projectId, ids: (await barn.call("trust.get", { projectId })).map(({ id }) => id) });
  expect(await connect(barn, "files")).toMatchObject({ state: "running", source: "project" });

  await barn.use("mcp__files__write_file", { path: join(barn.project, "hay.txt"), content: "hay" });
  expect(barn.read("hay.txt")).toBe("hay");
  const { runs } = await barn.call("session.get", { sessionId: barn.sessionId });
  await barn.call("review.revert", { runId: runs.at(-1)!.id });
  expect(existsSync(join(barn.project, "hay.txt"))).toBe(false);
  await expect(barn.call("mcp.remove", named(barn, "files"))).rejects.toThrow("edit that one by hand");
});

test("MCP tools ask, stop at Safe and Plan, and obey rules and switches", async () => {
  const asked: any[] = [];
  await using barn = await openWorkbench({
    mode: "ask",
    config: { mcp: { all: everything }, permission: { "mcp__all__get-env": "deny" } },
    answer: (question) => (asked.push(question), { kind: "allow", scope: "session" }),
  });
  await connect(barn, "all");
  await barn.use("mcp__all__echo", { message: "one" });
  await barn.use("mcp__all__echo", { message: "two" });
  expect(asked).toMatchObject([
    { title: "Call echo on all", command: 'echo {"message":"one"}', rules: ["mcp__all__echo: *"] },
  ]);
  expect((await barn.use("mcp__all__get-env", {})).status).toBe("refused");

  await barn.call("tool.switch", { ...named(barn, "mcp__all__get-sum"), enabled: false });
  expect((await barn.use("mcp__all__get-sum", { a: 1, b: 2 })).output).toContain("There is no tool");
  await barn.call("session.update", { sessionId: barn.sessionId, mode: "safe" });
  expect((await barn.use("mcp__all__echo", { message: "three" })).status).toBe("refused");

  const { pid } = await listed(barn);
  await barn.call("mcp.switch", { ...named(barn, "all"), enabled: false });
  await barn.prompt("Hello.");
  expect([groupOf(pid!), barn.model.requests.at(-1)!.tools.filter((name) => name.startsWith("mcp"))]).toEqual([[], []]);
});

test("past the budget, schemas come on demand, and such a call still meets its own rule", async () => {
  const mcp = { a: filesystem("."), b: filesystem("."), c: filesystem(".") };
  await using barn = await openWorkbench({ config: { mcp, permission: { mcp__c__write_file: "deny" } } });
  await Promise.all(Object.keys(mcp).map((name) => connect(barn, name)));
  const schema = await barn.use("mcp", { tool: "mcp__c__list_directory" });
  expect(schema.output).toContain('"path"');
  expect(barn.model.requests[0]!.tools.filter((name) => name.startsWith("mcp__c"))).toEqual([]);
  expect(await barn.use("mcp", { tool: "mcp__c__list_directory", arguments: { path: "." } })).toMatchObject({
    tool: "mcp",
    output: expect.stringContaining(".barn"),
  });
  expect((await barn.use("mcp", { tool: "mcp__c__write_file", arguments: { path: "x", content: "" } })).status).toBe(
    "refused",
  );
  expect((await barn.call("mcp.list", {})).at(-1)).toMatchObject({ name: "c", onDemand: true });
});

test("a dead server and a silent one hold up nothing", async () => {
  const mcp = { dead: { command: "no-such-program" }, silent: { command: "sleep", args: ["600"] } };
  await using barn = await openWorkbench({ config: { mcp } });
  void connect(barn, "silent").catch(() => {});
  expect(await connect(barn, "dead")).toMatchObject({ state: "failed", problem: expect.stringContaining("not found") });
  expect((await barn.bash("echo hay")).output).toBe("hay");
  expect((await barn.use("mcp", { tool: "dead" })).output).toContain("did not start");
  expect((await barn.call("mcp.list", {})).at(-1)!.state).toBe("starting");
});

test("a server of the newest revision works, and its secret stays in auth.json", async () => {
  await using barn = await openWorkbench();
  const target = [modern.command, ...modern.args, "--api-key", "second-secret", "postgres://me:third-secret@db/x"];
  await barn.call("mcp.add", { name: "new", target, env: { API_TOKEN: "first-secret" } });
  const server = await connect(barn, "new");
  expect(server.revision).toBe("2026-07-28");
  const { id } = server.tools.find(({ name }) => name === "hay.count")!;
  expect((await barn.use(id, {})).output).toBe("hay.count [secret]");
  const log = await barn.call("mcp.log", named(barn, "new"));
  expect(log).toContain("Started with [secret]");
  expect(saved(barn, "config.json") + JSON.stringify([server, barn.events])).not.toContain("-secret");
  expect(saved(barn, "auth.json").match(/-secret/g)).toHaveLength(3);
  await barn.call("mcp.remove", named(barn, "new"));
  expect([saved(barn, "auth.json").trim(), groupOf(server.pid!)]).toEqual(["{}", []]);
});

test("a server's log hides an address with a password in it, and keeps plain settings", async () => {
  await using barn = await openWorkbench();
  const env = {
    DATABASE_URL: "postgres://me:hunter22@db/x",
    GITHUB_PAT: "ghp_abcdefgh",
    MAX_TOKENS: "100000",
    GIT_AUTHOR_NAME: "Farmer",
  };
  const script = `echo $${Object.keys(env).join(" $")} >&2`;
  await barn.call("mcp.add", { name: "db", target: ["sh", "-c", script], env });
  expect((await connect(barn, "db")).problem).toContain("[secret] [secret] 100000 Farmer");
});

test("a bearer token goes to its own server, and not to one that takes its name", async () => {
  await using own = await guardedServer("good-token");
  await using other = await guardedServer();
  await using barn = await openWorkbench({ engine: { trust: true } });
  await barn.call("mcp.add", { name: "farm", target: [own.url], headers: { Authorization: "Bearer stale-token" } });
  expect((await connect(barn, "farm")).problem).toContain("refuses the token");
  await barn.call("mcp.setSecrets", { name: "farm", secrets: { AUTHORIZATION: "good-token" } });
  await connect(barn, "farm");
  expect((await barn.use("mcp__farm__whoami", {})).output).toBe("a farmer");

  await barn.call("config.set", {
    projectId: barn.projectId,
    layer: "project",
    key: ["mcp", "farm"],
    value: { url: other.url },
  });
  await connect(barn, "farm");
  expect(other.asked.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test("a login by OAuth is kept, and refreshed when its token runs out", async () => {
  await using server = await guardedServer();
  await using barn = await openWorkbench({ config: { mcp: { farm: { url: server.url } } } });
  expect((await connect(barn, "farm")).state).toBe("login");
  const { url } = await barn.call("mcp.startLogin", named(barn, "farm"));
  expect((await fetch(`${new URL(url).searchParams.get("redirect_uri")}?code=x&state=wrong`)).status).toBe(404);
  await fetch(url);
  expect((await barn.call("mcp.finishLogin", named(barn, "farm"))).state).toBe("running");
  await barn.restart();
  server.valid.clear();
  expect((await barn.use("mcp__farm__whoami", {})).output).toBe("a farmer");
  expect(saved(barn, "auth.json")).toContain("refresh-2");
});

test("every recipe can be added, with its secret out of the config", async () => {
  await using barn = await openWorkbench();
  const recipes = await barn.call("mcp.recipes", {});
  for (const { name, input } of recipes)
    await barn.call("mcp.addRecipe", { ...named(barn, name), value: input?.secret ? "a-secret" : "docs" });
  expect((await barn.call("mcp.list", {})).map(({ state }) => state)).toEqual(Array(12).fill("idle"));
  expect(saved(barn, "config.json")).not.toContain("a-secret");
  expect(saved(barn, "config.json")).toContain(join(barn.project, "docs"));
});

test("any two tools get names that providers take, and that differ", () => {
  const name = fc.string({ unit: "grapheme", minLength: 1, maxLength: 90, size: "max" });
  fc.assert(
    fc.property(name, name, name, (server, a, b) => {
      expect(toolId(server, a)).toMatch(/^[\w-]{1,64}$/);
      expect(toolId(server, a) === toolId(server, b)).toBe(a === b);
    }),
    { seed: 9 },
  );
});

test("a schema that would fail the whole request is kept out of it", () => {
  const tools = toolsOf("s", [
    { name: "plain", inputSchema: { type: "object" } },
    { name: "either", inputSchema: { type: "object", anyOf: [] } },
    { name: "list", inputSchema: { type: "object", properties: { ids: { type: "array" } } } },
  ]);
  expect([...chooseDirect([tools])].map(({ name }) => name)).toEqual(["plain"]);
});
