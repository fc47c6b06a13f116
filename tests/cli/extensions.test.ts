import { once } from "node:events";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runBarn, spawnBarn } from "../support/cli.ts";
import { everything, groupOf, guardedServer } from "../support/mcp.ts";
import { callsTool, never, scriptedModel, type Script } from "../support/scripted-model.ts";
import { keys, openTerminal } from "../support/terminal.ts";
import { webServer } from "../support/web.ts";
import { makeYard } from "../support/yard.ts";

async function prepare(script: Script = []) {
  const model = await scriptedModel(script);
  const yard = makeYard({ model, files: { "hay.txt": "hay\n" }, config: { permission: { bash: { deny: ["rm *"] } } } });
  const barn = (line: string, ...more: string[]) => runBarn(yard, [...line.split(" "), ...more]);
  const out = async (line: string, ...more: string[]) => (await barn(line, ...more)).stdout;
  return { ...yard, model, barn, out, [Symbol.asyncDispose]: () => model.close().then(yard[Symbol.dispose]) };
}

test("barn tools lists, explains, tries and switches", async () => {
  await using yard = await prepare();
  await using site = await webServer((_, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end("<h1>Hay"),
  );
  const { barn, out } = yard;
  expect(await out("tools info read")).toContain('"offset"');
  expect(await out("tools test webfetch --params", JSON.stringify({ url: site.origin }))).toContain("# Hay");
  await barn("tools test edit --params", '{"path":"hay.txt","old_string":"hay","new_string":"straw"}');
  expect(await barn("tools test bash --params", '{"command":"rm hay.txt"}')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Refused"),
  });
  expect(yard.files()).toEqual({ "hay.txt": "straw\n" });
  expect((await barn("tools test read --params nonsense")).code).toBe(2);
  expect(await out("session list --json")).toBe("[]\n");

  await barn("tools disable bash");
  expect(await out("tools list")).toMatch(/^bash +off/m);
  await barn("run hello");
  await barn("tools enable bash --local");
  await barn("run hello");
  expect(yard.model.requests.map(({ tools }) => tools.includes("bash"))).toEqual([false, true]);
});

test("barn mcp adds a server, and none of it outlives a barn that is killed", async () => {
  const { promise: called, resolve } = Promise.withResolvers();
  await using yard = await prepare([
    callsTool("mcp__all__echo", { message: "moo" }),
    ({ toolResults }) => (resolve(toolResults), { hold: never }),
  ]);
  const { barn, out } = yard;
  const script = `echo $$ > ${yard.scratch}/pid; sleep 600 & "$0" "$@"`;
  expect(await out("mcp add all -- sh -c", script, everything.command, ...everything.args)).toMatch(
    /all works: \d+ tools/,
  );
  expect(await out("tools")).toMatch(/^mcp__all__echo +on/m);

  const { child, ended } = spawnBarn(yard, ["run", "--mode", "auto", "Echo."]);
  expect(await called).toEqual(["Echo: moo"]);
  const pid = Number(readFileSync(join(yard.scratch, "pid"), "utf8"));
  expect(groupOf(pid)).toHaveLength(3);
  child.kill("SIGKILL");
  await ended;
  await expect.poll(() => groupOf(pid)).toEqual([]);

  await barn("mcp disable all");
  expect(await out("mcp list")).toMatch(/^all +off/);
  await barn("mcp remove all");
  expect(await out("mcp list --json")).toBe("[]\n");
});

test("barn mcp takes a token from standard input, and logs in", async () => {
  await using yard = await prepare();
  await using server = await guardedServer("good-token");
  expect((await runBarn(yard, ["mcp", "add", "keyed", server.url, "--token"], "good-token\n")).stdout).toContain(
    "works: 1 tool",
  );
  expect(await yard.barn("mcp add farm", server.url)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("barn mcp login farm"),
  });
  const { child, output, ended } = spawnBarn(yard, ["mcp", "login", "farm"]);
  await once(child.stderr, "data");
  await fetch(/http\S+/.exec(output.stderr)![0]);
  expect((await ended).code).toBe(0);
  expect(await yard.out("mcp test farm")).toContain("mcp__farm__whoami");
});

test("notes, reference docs, skills, hooks and search are managed from barn", async () => {
  await using yard = await prepare();
  const { barn, out } = yard;
  await barn("memory save deploy Never on a Friday");
  expect((await barn("memory save deploy Whenever")).stderr).toContain("exists already");
  expect(await out("memory search friday")).toBe("deploy.md  Never on a Friday\n");
  await barn("memory delete deploy");
  expect((await barn("memory show deploy")).code).toBe(2);

  yard.write("../manual/a.md", "");
  await barn("reference add ../manual");
  expect(await out("reference")).toBe(`manual  ${yard.scratch}/manual\n`);

  await barn("skill save bale --description Baling Tie it twice");
  await barn("run", "/skill bale now");
  expect(yard.model.requests[0]!.prompts[0]).toContain("Tie it twice");

  await barn("hook add before --tool read --deny Private");
  expect((await barn('tools test read --params {"path":"hay.txt"}')).stderr).toContain("Private");
  await barn("hook remove 1");
  expect(await out("hook list --json")).toBe("[]\n");

  expect((await barn("web use brave")).stderr).toContain("needs a key");
  await runBarn(yard, ["web", "use", "brave", "--key", "--url", yard.model.origin], "the-key");
  expect(await out("web show")).toBe(`Brave Search at ${yard.model.origin}, with a key.\n`);
});

test("the terminal chat lists tools, and completes a skill's name", async () => {
  await using yard = await prepare([{ text: "Baled." }]);
  yard.write("~/skills/bale.md", "Tie it twice.");
  await using tty = openTerminal(yard);
  await tty.see("mock/m");
  tty.type("/tools", keys.enter);
  await tty.see(/webfetch +on/);
  tty.type("/skill ba");
  await tty.see(/bale +Tie it twice/);
  tty.type(keys.tab);
  await tty.see("/skill bale");
  tty.type("now", keys.enter);
  await tty.see("Baled.");
  expect(yard.model.requests[0]!.prompts[0]).toMatch(/Tie it twice[^]*now$/);
});

test("a server is added by a path from the current folder", async () => {
  await using yard = await prepare();
  yard.write("server.mjs", `import "${new URL("../support/modern-server.mjs", import.meta.url)}";`);
  yard.write("start", 'exec node "$@"');
  chmodSync(`${yard.project}/start`, 0o755);
  expect(await yard.out("mcp add mine -- ./start server.mjs")).toContain("mine works");
});
