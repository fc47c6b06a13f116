// Real Ollama and llama.cpp servers, with a tiny model that calls `write` and then says "The barn is raised."
// BARN_TEST_LOCAL_SERVER names a launcher: `LAUNCHER ollama|llama.cpp PORT [flags]` serves the model `wired` and prints "ready".
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { continued, openProviders, succeeded, user } from "../engine/providers/support.ts";
import { runBarn } from "../support/cli.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { makeYard } from "../support/yard.ts";

const launcher = process.env.BARN_TEST_LOCAL_SERVER;

function realServer(name: string, ...flags: string[]) {
  const server = { origin: "" };
  let stop = async () => {};
  beforeAll(async () => {
    const spare = createServer().listen(0, "127.0.0.1");
    await once(spare, "listening");
    const { port } = spare.address() as any;
    await once(spare.close(), "close");
    const child = spawn(launcher!, [name, String(port), ...flags], {
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const exited = once(child, "exit");
    await Promise.race([
      once(child.stdout, "data"),
      exited.then(() => Promise.reject(new Error(`${name} did not start`))),
    ]);
    server.origin = `http://127.0.0.1:${port}`;
    stop = async () => void (process.kill(-child.pid!), await exited);
  }, 600_000);
  afterAll(() => stop());
  return server;
}

async function yardFor(provider: object, files = {}) {
  const model = await scriptedModel([]);
  const yard = makeYard({
    model,
    files,
    config: { provider: { real: provider }, model: "real/wired", model_fallback: { enabled: false } },
  });
  onTestFinished(() => (yard[Symbol.dispose](), model.close()));
  return {
    ...yard,
    run: (prompt: string, ...flags: string[]) =>
      runBarn(yard, ["run", "-", "--mode", "auto", "--no-sandbox", ...flags], prompt),
  };
}

async function writesHello(provider: object, prompt = "Write hello.txt") {
  const yard = await yardFor(provider);
  expect(await yard.run(prompt)).toMatchObject({ code: 0, stdout: "The barn is raised.\n" });
  expect(yard.read("hello.txt")).toBe("hello\n");
}

/** To this model, these four bytes are two tokens. */
const filler = (tokens: number) => "hay.".repeat(tokens / 2);
const open = (provider: object) => openProviders({ provider: { real: provider }, model: "real/wired" });

describe.skipIf(!launcher)("real llama.cpp (needs BARN_TEST_LOCAL_SERVER)", () => {
  const server = realServer("llama.cpp", "-c", "12288", "-np", "1");

  test.each(["openai", "anthropic", "responses"])("barn run writes hello.txt over %s", (api) =>
    writesHello({ api, base_url: server.origin }),
  );

  test.each(["openai", "anthropic", "responses"])("over 90% of the second request is cached, over %s", async (api) => {
    const barn = await open({ api, base_url: server.origin });
    const history = [user(api + filler(2000))];
    const { usage } = succeeded(await barn.ask({ history: continued(history, await barn.ask({ history })) }));
    expect(usage.cacheRead / (usage.cacheRead + usage.input)).toBeGreaterThan(0.9);
  });

  test("barn connect reports the window and the tool call", async () => {
    const { stdout } = await runBarn(await yardFor({}), ["connect", "--url", server.origin, "--json"]);
    expect(JSON.parse(stdout)).toMatchObject({
      ok: true,
      callsTools: true,
      model: { id: "wired", context: 12_288, contextSource: "server" },
    });
  });

  test.each(["openai", "anthropic", "responses"])("its overflow error gives the true window, over %s", async (api) => {
    const barn = await open({ api, base_url: server.origin, context: 200_000 });
    expect(await barn.ask({ history: [user(filler(13_000))] })).toMatchObject({ kind: "overflow", window: 12_288 });
  });

  test("a chat that outgrows the window is compacted, and goes on", async () => {
    const yard = await yardFor({ base_url: server.origin, context: 200_000 });
    const { session } = JSON.parse((await yard.run(filler(5000), "--json")).stdout.trim().split("\n").at(-1)!);
    const second = await yard.run(filler(6000), "--json", "--session", session);
    expect(second.stdout).toContain('"compaction"');
    expect(second.code).toBe(0);
  });
});

describe.skipIf(!launcher)("real Ollama (needs BARN_TEST_LOCAL_SERVER)", () => {
  const server = realServer("ollama");

  test("with a 12,000-token prompt, barn run still writes hello.txt", () =>
    writesHello({ api: "ollama", base_url: server.origin }, filler(12_000)));

  test.each(["ollama", "openai", "anthropic", "responses"])(
    "a tool call is finished over %s, streamed or not",
    async (api) => {
      for (const stream of [true, false]) {
        const barn = await open({ api, stream, base_url: server.origin });
        const first = succeeded(await barn.ask());
        expect(first.content).toMatchObject([{ name: "write", input: { path: "hello.txt", content: "hello\n" } }]);
        expect(succeeded(await barn.ask({ history: continued([user("Hello")], first) })).content).toMatchObject([
          { text: "The barn is raised." },
        ]);
        if (api === "openai") expect(barn.heard.warnings).toHaveLength(1);
      }
    },
  );

  test("a prompt past the window is refused, not cut", async () => {
    const barn = await open({ api: "ollama", base_url: server.origin, context: 4096 });
    const older = continued([user(filler(5000))], await barn.ask());
    for (const history of [[user(filler(5000))], older])
      expect(await barn.ask({ history })).toMatchObject({ kind: "overflow" });
  });

  test("barn model lists, inspects and removes its models", async () => {
    const yard = await yardFor({ api: "ollama", base_url: server.origin });
    const barn = async (...args: string[]) => runBarn(yard, ["model", ...args]);
    expect((await barn("list", "real")).stdout).toContain("* real/wired");
    expect((await barn("info")).stdout).toMatch(/Calls tools +yes[^]*Size +\d+ MB/);
    expect((await barn("remove", "wired", "--provider", "real")).code).toBe(2);
    expect((await barn("remove", "wired", "--provider", "real", "--force")).code).toBe(0);
    expect((await yard.run("Hello", "--model", "real/wired")).stderr).toContain("barn model pull wired");
  });
});
