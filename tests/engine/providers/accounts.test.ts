import { statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { providerMethods } from "../../../src-engine/protocol/methods/providers.ts";
import { anyReply, chat, chatSays, openProviders, refusal, serve, succeeded } from "./support.ts";

const attempt = (input) => providerMethods["provider.connect"].input.parse(input);
const callsWrite = chat([{ tool_calls: [{ id: "c", function: { name: "write", arguments: "{}" } }] }]);

const keyed = (models: unknown = { data: [{ id: "deepseek-flash" }, { id: "text-embedding-9" }] }) =>
  serve(({ headers, url }) =>
    headers.authorization !== "Bearer good-key-123"
      ? refusal(401, "Bad key")
      : url === "/v1/models"
        ? { json: models }
        : url.endsWith("completions")
          ? callsWrite
          : undefined,
  );

const ollama = (more = {}) =>
  serve((request) => {
    const tools = request.body?.model === "coder" ? ["tools"] : [];
    return {
      "/api/version": { json: { version: "1" } },
      "/api/tags": {
        json: { models: ["embedder", "chatty", "coder"].map((name) => ({ name: `${name}:latest`, size: 5 })) },
      },
      "/api/show": {
        json: {
          capabilities: request.body?.model === "embedder" ? ["embedding"] : ["completion", ...tools],
          model_info: { "general.architecture": "x", "x.context_length": 16_384 },
        },
      },
      "/api/chat": anyReply(request),
      ...more,
    }[request.url];
  });

describe("first launch", () => {
  test("with nothing, it says what to do", async () => {
    const barn = await openProviders({}, { env: { AWS_ACCESS_KEY_ID: "a", AWS_SECRET_ACCESS_KEY: "b" } });
    expect(await barn.accounts.modelList(await barn.settings())).toEqual({ models: [], default: null });
    await expect(barn.resolve()).rejects.toMatchObject({ code: "no_model" });
    await expect(barn.resolve("openai/gpt-6.2-sol")).rejects.toThrow("Set OPENAI_API_KEY");
    for (const ref of ["constructor/m", "sonnet"])
      await expect(barn.resolve(ref)).rejects.toMatchObject({ code: "config" });
  });

  test("a key in the environment gives that provider's models, with windows and prices", async () => {
    const barn = await openProviders({}, { env: { ANTHROPIC_API_KEY: "k" } });
    const list = await barn.accounts.modelList(await barn.settings());
    expect(new Set(list.models.map(({ provider }) => provider))).toEqual(new Set(["anthropic"]));
    expect(list.models.find(({ ref }) => ref === list.default)).toMatchObject({
      id: "claude-sonnet-5-6",
      context: 1_000_000,
      costIn: 2,
      costOut: 10,
    });
  });

  test("a running Ollama gives its model that can call tools, and titles use the same window", async () => {
    const { origin, requests } = await ollama();
    const barn = await openProviders({ provider: { ollama: { context: 64_000 } } }, { env: { OLLAMA_HOST: origin } });
    expect(await barn.resolve()).toMatchObject({ ref: "ollama/coder", context: 16_384, vision: false });
    expect(succeeded(await barn.ask()).cost).toBe(0);
    await barn.ask({ tools: [], optional: true });
    expect(requests.filter(({ url }) => url === "/api/chat").map(({ body }) => body.options.num_ctx)).toEqual([
      16_384, 16_384,
    ]);
  });
});

describe("the true window", () => {
  test.each([
    ["vllm", { data: [{ id: "m", max_model_len: 12_000 }] }],
    ["llamacpp", { data: [{ id: "file.gguf", meta: { n_ctx: 12_000, n_ctx_train: 99_000 } }] }],
    [
      "lmstudio",
      {
        models: [{ key: "m", max_context_length: 99_000, loaded_instances: [{ config: { context_length: 12_000 } }] }],
      },
    ],
    ["bare-array", [{ id: "m", context_length: 12_000, pricing: { input: 1 } }]],
  ])("comes from %s", async (id, json) => {
    const { origin } = await serve([{ json }]);
    expect((await (await openProviders({ provider: { [id]: { base_url: origin } } })).resolve(`${id}/m`)).context).toBe(
      12_000,
    );
  });

  test("LM Studio is asked once to load a model with room for an agent", async () => {
    const loaded_instances: object[] = [];
    const { origin, requests } = await serve((request) => {
      if (request.url.endsWith("/load")) loaded_instances.push({ config: request.body });
      return request.url.startsWith("/api")
        ? { json: { models: [{ key: "m", max_context_length: 99_000, loaded_instances }] } }
        : anyReply(request);
    });
    const barn = await openProviders({}, { env: { LMSTUDIO_HOST: origin } });
    await Promise.all([barn.ask(), barn.ask(), barn.ask()]);
    expect(requests.filter(({ url }) => url.endsWith("/load")).map(({ body }) => body)).toEqual([
      { model: "m", context_length: 32_768 },
    ]);
  });
});

describe("connecting", () => {
  test("a key is saved only once it works, in a private file, and is never shown", async () => {
    const barn = await openProviders({
      provider: { deepseek: { base_url: (await keyed()).origin, api_key: "stale" } },
    });
    expect(await barn.accounts.connect(attempt({ id: "deepseek", key: "bad" }))).toMatchObject({
      ok: false,
      problem: expect.stringContaining("401"),
    });
    expect(() => barn.file("auth.json")).toThrow("ENOENT");

    const report = await barn.accounts.connect(attempt({ id: "deepseek", key: " good-key-123\n" }));

    expect(report).toMatchObject({
      ok: true,
      problem: null,
      modelCount: 1,
      callsTools: true,
      model: { context: 1_000_000 },
    });
    expect(barn.file("auth.json")).toEqual({ deepseek: { type: "api", key: "good-key-123" } });
    expect(statSync(join(barn.home.dir, "auth.json")).mode & 0o777).toBe(0o600);
    expect(JSON.stringify([report, await barn.accounts.list(), barn.events, barn.file("config.json")])).not.toMatch(
      /good-key|stale/,
    );
    expect(succeeded(await barn.ask()).model.ref).toBe("deepseek/deepseek-flash");
  });

  test("a saved key is not sent to a new address", async () => {
    const other = await keyed();
    const barn = await openProviders({}, { env: { GROQ_API_KEY: "good-key-123" } });
    await expect(barn.accounts.connect(attempt({ id: "groq", url: other.origin }))).rejects.toThrow(
      "Give the key again",
    );
    expect(other.requests).toEqual([]);
  });

  test("an address alone is recognised, and a model that calls no tool is reported", async () => {
    const { origin } = await ollama();
    const barn = await openProviders({}, { env: { OLLAMA_HOST: (await serve(() => undefined)).origin } });
    const report = await barn.accounts.connect(attempt({ url: `${origin}/v1/` }));
    expect(report).toMatchObject({
      ok: true,
      provider: "ollama",
      callsTools: false,
      problem: expect.stringContaining("did not call the tool"),
    });
    expect(barn.file("config.json")).toEqual({ provider: { ollama: { base_url: origin } }, model: "ollama/coder" });
  });

  test("a server that lists nothing works with a model's name", async () => {
    const { origin } = await serve(({ url }) => (url.endsWith("completions") ? chatSays("Hi") : undefined));
    const barn = await openProviders({});
    expect((await barn.accounts.connect(attempt({ id: "gate", url: origin }))).ok).toBe(false);
    expect((await barn.accounts.connect(attempt({ id: "gate", url: origin, model: "m" }))).ok).toBe(true);
    expect((await barn.accounts.modelList(await barn.settings())).models).toMatchObject([
      { ref: "gate/m", costIn: null },
    ]);
  });

  test("a new key does not move a local user to the cloud", async () => {
    const barn = await openProviders({}, { env: { OLLAMA_HOST: (await ollama()).origin } });
    await barn.accounts.connect(attempt({ id: "deepseek", url: (await keyed()).origin, key: "good-key-123" }));
    expect((await barn.resolve()).ref).toBe("ollama/coder");
  });

  test("disconnecting forgets the key, and holds against one in the environment", async () => {
    const files = {
      ".barn/auth.json": { groq: { type: "api", key: "k" }, "host:1": { type: "password", password: "p" } },
    };
    const barn = await openProviders({ model: "groq/openai/gpt-oss-120b" }, { env: { GROQ_API_KEY: "k" }, files });
    await barn.accounts.disconnect("groq");
    expect(Object.keys(barn.file("auth.json"))).toEqual(["host:1"]);
    expect(await barn.accounts.modelList(await barn.settings())).toEqual({ models: [], default: null });
  });

  test("ByteBarn's keys are offered, and copied without replacing ours", async () => {
    const key = (value) => ({ type: "api", key: value });
    const files = {
      ".barn/auth.json": { groq: key("ours") },
      ".bytebarn/auth.json": { groq: key("theirs"), zai: key("z"), xai: { type: "oauth", access: "a" } },
    };
    const barn = await openProviders({}, { files });
    expect((await barn.accounts.list()).importable?.providers).toEqual(["zai"]);
    await barn.accounts.import();
    expect(barn.file("auth.json")).toEqual({ groq: key("ours"), zai: key("z") });
  });

  test("a damaged auth.json is named, not quoted and not overwritten", async () => {
    const barn = await openProviders({}, { files: { ".barn/auth.json": '{"groq": secret-key' } });
    await expect(barn.providers.credentials.set("zai", undefined)).rejects.toThrow(
      /^(?!.*secret).*auth\.json is not a JSON object/,
    );
  });
});

describe("web login", () => {
  async function loginServer(polls: object[]) {
    const server = await serve((request) => {
      if (request.url.endsWith("/code"))
        return {
          json: { device_code: "dev", user_code: "HAY-1", verification_uri: "https://example.com/device", interval: 0 },
        };
      if (request.raw.includes("refresh_token=r1")) return { json: { access_token: "fresh", expires_in: 3600 } };
      const json = request.url.endsWith("/token") && (polls.length > 1 ? polls.shift()! : polls[0]!);
      return json ? { status: "error" in json ? 400 : 200, json } : anyReply(request);
    });
    return {
      ...server,
      ...(await openProviders({ provider: { xai: { login_url: server.origin, base_url: server.origin } } })),
    };
  }

  test("needs a client id, waits for approval, and refreshes once for a whole crew", async () => {
    const barn = await loginServer([
      { error: "authorization_pending" },
      { access_token: "old", refresh_token: "r1", expires_in: 10 },
    ]);
    await expect(barn.accounts.startLogin("xai", undefined)).rejects.toThrow("provider.xai.client_id");
    expect(await barn.accounts.startLogin("xai", "mine")).toEqual({ code: "HAY-1", url: "https://example.com/device" });
    expect(await barn.accounts.finishLogin("xai")).toBe(true);

    await Promise.all([1, 2, 3].map(() => barn.ask({ ref: "xai/grok-4.7" }).then(succeeded)));

    expect(barn.requests.filter(({ raw }) => raw.includes("refresh_token"))).toHaveLength(1);
    expect(barn.requests.at(-1)!.headers.authorization).toBe("Bearer fresh");
    expect(barn.file("auth.json").xai).toMatchObject({ access: "fresh", refresh: "r1" });
  });

  test("can be denied or cancelled", async () => {
    const denied = await loginServer([{ error: "access_denied" }]);
    await denied.accounts.startLogin("xai", "mine");
    await expect(denied.accounts.finishLogin("xai")).rejects.toThrow("refused");
    const waiting = await loginServer([{ error: "authorization_pending" }]);
    await waiting.accounts.startLogin("xai", "mine");
    const finished = waiting.accounts.finishLogin("xai");
    waiting.accounts.cancelLogin("xai");
    expect(await finished).toBe(false);
  });
});

test("a download reports its layers together, and can fail or be cancelled", async () => {
  const lines = (...all) => all.map((line) => `${JSON.stringify(line)}\n`).join("");
  const layers = lines({ digest: "a", total: 10, completed: 10 }, { digest: "b", total: 30, completed: 30 });
  const pulling = async (answer) =>
    openProviders({}, { env: { OLLAMA_HOST: (await ollama({ "/api/pull": answer })).origin } });

  const good = await pulling({ raw: layers + lines({ status: "success" }) });
  expect(await good.accounts.pull("ollama", "coder")).toBe(true);
  expect(good.events.at(-2).progress).toMatchObject({ status: "success", completed: 40, total: 40 });

  await expect(
    (await pulling({ raw: lines({ error: "file does not exist" }) })).accounts.pull("ollama", "x"),
  ).rejects.toThrow("does not exist");
  await expect((await pulling({ raw: layers })).accounts.pull("ollama", "x")).rejects.toThrow("stopped early");

  const slow = await pulling({ raw: layers, ending: "hang" });
  const pull = slow.accounts.pull("ollama", "coder");
  await expect.poll(async () => (await slow.accounts.list()).pulls).toMatchObject([{ total: 40 }]);
  slow.accounts.cancelPull("ollama", "coder");
  expect(await pull).toBe(false);
});
