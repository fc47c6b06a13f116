import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { httpFailure } from "../../../src-engine/providers/failure.ts";
import {
  anyReply,
  chat,
  chatSays,
  chunk,
  continued,
  openMine,
  openProviders,
  refusal,
  serve,
  succeeded,
  user,
} from "./support.ts";

test.each([
  [400, "prompt is too long: 210000 tokens > 200000 maximum", "overflow", 200_000],
  [400, "This model's maximum context length is 32,768 tokens.", "overflow", 32_768],
  [400, "request (9000 tokens) exceeds the available context size (8192 tokens)", "overflow", 8192],
  [
    400,
    "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
    "overflow",
    1_048_576,
  ],
  [400, "prompt token count of 140000 exceeds the limit of 128000", "overflow", 128_000],
  [400, "Prompt contains 40000 tokens, too large for model with 32768 maximum context length", "overflow", 32_768],
  [400, "Your input exceeds the context window of this model.", "overflow"],
  [400, "the prompt is longer than the context length currently available", "overflow"],
  [400, "ThrottlingException: Too many tokens, please wait", "transient"],
  [400, "Your credit balance is too low", "quota"],
  [403, "Your team has used all available credits", "quota"],
  [413, "Request too large for model on tokens per minute (TPM): rate_limit_exceeded", "quota"],
  [429, "You exceeded your current quota: RESOURCE_EXHAUSTED", "transient"],
  [429, "enforced_spend_limit_reached", "quota"],
  [400, "tool_use_failed", "transient"],
  [400, "API key not valid. Please pass a valid API key.", "auth"],
  [529, "Overloaded", "transient"],
  [404, "model not found", "fatal"],
] as [number, string, string, number?][])("%i %s is %s", (status, message, kind, window?) => {
  expect(httpFailure(status, JSON.stringify({ error: { message } }))).toMatchObject({
    kind,
    message,
    details: { window },
  });
});

test("a wait is read from headers and from words, and a message from any nesting", () => {
  const wait = (text, headers = {}) => httpFailure(429, text, headers).details.waitMs;
  expect([
    wait("", { "retry-after": "3" }),
    wait("", { "retry-after-ms": "250" }),
    wait("try again in 915ms."),
    wait("Try again in 1m4.5s"),
    wait("retry after 2 seconds"),
    wait("no"),
  ]).toEqual([3000, 250, 915, 64_500, 2000, undefined]);
  const bodies = [
    { message: "Hay" },
    { error: "Hay" },
    [{ error: { message: "Hay" } }],
    { errors: [{ message: "Hay" }] },
  ].map((body) => JSON.stringify(body));
  expect([...bodies, "<html><title>Hay</title>"].map((body) => httpFailure(500, body).message)).toEqual(
    Array(5).fill("Hay"),
  );
});

describe("retrying", () => {
  const half = chunk({ content: "Hal" });

  test.each([
    ["a rate limit", refusal(429, "Slow down")],
    ["a dropped socket", { events: [half], ending: "cut" as const }],
    ["a stream that ends early", { events: [half] }],
    ["an error in the stream", { events: [half, { error: { code: 502, message: "Try again in 1ms" } }] }],
    [
      "an unreadable call, whatever words it holds",
      {
        status: 400,
        json: { error: { code: "tool_use_failed", failed_generation: 'throw Error("Insufficient funds' } },
      },
    ],
    ["silence", { events: [half], ending: "hang" as const }],
    ["an empty reply", chat([{ content: " " }])],
  ])("gets past %s", async (name, failure) => {
    const barn = await openMine([failure, chatSays("Whole")], name === "silence" ? { timeout: 0.5 } : {});
    expect(succeeded(await barn.ask()).content).toMatchObject([{ text: "Whole" }]);
    expect(barn.heard).toMatchObject({ text: "Whole", retries: [{ attempt: 1 }] });
  });

  test.each([
    [refusal(401, "Bad key secret-key-1"), "mine answered 401: Bad key [key]. Check the key from config.json.", 1],
    [refusal(402, "Pay"), "add credit", 1],
    [refusal(429, "Later", { "retry-after": "7200" }), "120 minutes", 1],
    [{ status: 307, headers: { location: "/elsewhere" } }, "moved to /elsewhere", 1],
    [{ raw: "<html></html>" }, "web page", 1],
    [chat([], "content_filter"), "declined", 1],
    [chat([]), "empty replies", 3],
    [refusal(500, "Broken"), "Gave up after 8 tries", 8],
  ])("fails with a reason: %j", async (answer, words, count) => {
    const barn = await openMine([answer]);
    expect(await barn.ask()).toEqual({ ok: false, kind: "fatal", message: expect.stringContaining(words) });
    expect(barn.requests).toHaveLength(count);
  });

  test("a cloud that has answered in this chat is waited for when the network drops", async () => {
    const barn = await openMine([chatSays("ok")], { local: false });
    const history = continued([user("Hello")], await barn.ask());
    barn.server.closeAllConnections();
    barn.server.close();

    const stop = new AbortController();
    const reply = barn.ask({ history, signal: stop.signal });
    await expect.poll(() => barn.heard.retries.length, { timeout: 10_000 }).toBeGreaterThan(2);
    stop.abort();
    expect(await reply).toMatchObject({ kind: "aborted" });
  });

  test("Stop ends a stream and a wait", async () => {
    for (const answer of [{ events: [half], ending: "hang" as const }, refusal(429, "Wait", { "retry-after": "80" })]) {
      const barn = await openMine([answer]);
      const stop = new AbortController();
      const reply = barn.ask({ signal: stop.signal });
      await expect.poll(() => barn.heard.text || barn.heard.retries.length).toBeTruthy();
      stop.abort();
      expect(await reply).toMatchObject({ kind: "aborted" });
    }
  });

  test("a refused field is dropped, and stays dropped", async () => {
    const barn = await openMine(({ body }) => {
      const field = ["temperature", "stream_options", "max_tokens"].find((name) => name in body);
      return field ? refusal(400, `Unsupported parameter: '${field}'`) : chatSays("ok");
    });
    for (const _ of [1, 2]) succeeded(await barn.ask({ temperature: 0.2, maxOutput: 50 }));
    expect(barn.requests).toHaveLength(5);
    expect(barn.requests[4]!.body.max_completion_tokens).toBe(50);
  });

  test("a refused image is left out, and the user is told", async () => {
    const barn = await openMine(({ raw }) =>
      raw.includes("image_url") ? refusal(500, "image input is not supported") : chatSays("ok"),
    );
    succeeded(
      await barn.ask({ history: [{ role: "user", content: [{ type: "image", mime: "image/png", data: "AA==" }] }] }),
    );
    expect(barn.heard.warnings).toEqual([expect.stringContaining("refused an image")]);
  });

  test("Ollama behind its OpenAI API draws one warning", async () => {
    const barn = await openMine([
      { events: [{ ...chunk({ content: "ok" }, "stop"), system_fingerprint: "fp_ollama" }] },
    ]);
    for (const _ of [1, 2]) await barn.ask();
    expect(barn.heard.warnings).toEqual([expect.stringContaining("silently drops")]);
  });
});

describe("fallback", () => {
  async function failing(local: boolean, model_fallback = {}, answer = refusal(503, "Down")) {
    const [down, up] = [await serve([answer]), await serve(anyReply)];
    const priced = (cost_out) => ({ context: 9000, cost_in: 1, cost_out });
    const provider = {
      first: { base_url: down.origin, local, models: { m: priced(10), twin: priced(10) } },
      second: {
        base_url: up.origin,
        local: false,
        models: { cheap: priced(1), near: priced(12), tiny: { ...priced(10), context: 10 } },
      },
    };
    const barn = await openProviders({ provider, model: "first/m", model_fallback });
    return { ...barn, down, up, reply: await barn.ask() };
  }

  test("after two failures, the closest in price at another provider takes over", async () => {
    const { reply, heard, down } = await failing(false);
    expect([succeeded(reply).model.ref, heard.fallbacks, down.requests.length]).toEqual([
      "second/near",
      ["second/near"],
      2,
    ]);
  });

  test("a local chat goes to the cloud only if the user has said so", async () => {
    for (const settings of [{}, { models: ["second/near"] }])
      expect((await failing(true, settings)).up.requests).toEqual([]);
    expect((await failing(true, { to_cloud: true })).heard.fallbacks).toEqual(["second/near"]);
  });

  test("it can be turned off or directed, and a bad key does not trigger it", async () => {
    expect((await failing(false, { enabled: false })).heard.fallbacks).toEqual([]);
    expect((await failing(false, { models: ["second/cheap"] })).heard.fallbacks).toEqual(["second/cheap"]);
    expect((await failing(false, {}, refusal(401, "No"))).heard.fallbacks).toEqual([]);
  });
});

test("requests queue at the concurrency limit, and one that is stopped leaves the queue", async () => {
  const gate = Promise.withResolvers<void>();
  let [running, most] = [0, 0];
  const barn = await openMine(
    async () => {
      most = Math.max(most, ++running);
      await gate.promise;
      running--;
      return chatSays("ok");
    },
    { concurrency: 2 },
  );
  const stop = new AbortController();
  const replies = [1, 2, 3, 4, 5].map((n) => barn.ask(n === 3 ? { signal: stop.signal } : {}));
  await expect.poll(() => running).toBe(2);
  stop.abort();
  expect(await replies[2]).toMatchObject({ kind: "aborted" });
  gate.resolve();
  expect((await Promise.all(replies)).filter(({ ok }) => ok)).toHaveLength(4);
  expect(most).toBe(2);
});

test("a proxy carries remote requests, and loopback goes direct", async () => {
  const [proxy, direct] = [await serve(anyReply), await serve(anyReply)];
  const provider = {
    far: { base_url: "http://models.invalid", context: 9000 },
    near: { base_url: direct.origin, context: 9000 },
  };
  const barn = await openProviders({ provider }, { env: { HTTP_PROXY: proxy.origin } });
  for (const ref of ["far/m", "near/m"]) succeeded(await barn.ask({ ref }));
  expect(proxy.requests.map(({ url }) => url)).toEqual(["http://models.invalid/v1/chat/completions"]);
  expect(direct.requests).toHaveLength(1);
});

test("a company's certificate is refused until it is named", async () => {
  const { home } = await openProviders({});
  const [key, cert] = [join(home.dir, "key.pem"), join(home.dir, "cert.pem")];
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=Barn -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
  const reply = JSON.stringify({ choices: [{ message: { content: "ok" } }] });
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, response) =>
    response.end(reply),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const config = {
    provider: { mine: { base_url: `https://127.0.0.1:${(server.address() as any).port}`, context: 9000 } },
    model: "mine/m",
  };

  expect(await (await openProviders(config)).ask()).toMatchObject({
    kind: "fatal",
    message: expect.stringContaining("NODE_EXTRA_CA_CERTS"),
  });
  succeeded(await (await openProviders(config, { env: { NODE_EXTRA_CA_CERTS: cert } })).ask());
});

test("a server that is not running is named", async () => {
  const { origin, server } = await serve([]);
  await once(server.close(), "close");
  const barn = await openProviders({ model: "ollama/m" }, { env: { OLLAMA_HOST: origin } });
  expect(await barn.ask({ optional: true })).toMatchObject({
    message: expect.stringMatching(/nothing answers at .*Is Ollama running\?/),
  });
});
