import { describe, expect, test } from "vitest";
import { loadCatalog } from "../../../src-engine/providers/catalog.ts";
import { connectionOf, normalizeUrl } from "../../../src-engine/providers/connection.ts";
import { providerTable, secretVariables } from "../../../src-engine/providers/table.ts";
import { anyReply, openProviders, serve, succeeded } from "./support.ts";

const bearer = { authorization: "Bearer the-key" };
const usage = { stream_options: { include_usage: true } };
const adaptive = {
  thinking: { type: "adaptive", display: "summarized" },
  output_config: { effort: "high" },
  max_tokens: 32_000,
};
const responses = {
  store: false,
  include: ["reasoning.encrypted_content"],
  reasoning: { effort: "high", summary: "auto" },
  max_output_tokens: 32_000,
};
const cached = { ...responses, prompt_cache_key: "session-1" };
const fields = { account_id: "acct", gateway_id: "gate", resource: "res", region: "eu-west-1" };
const gateway = "https://gateway.ai.cloudflare.com/v1/acct/gate";
const gatewayKey = { "cf-aig-authorization": "Bearer the-key" };
const copilot = {
  ...bearer,
  "x-github-api-version": "2026-06-01",
  "x-initiator": "user",
  "openai-intent": "conversation-edits",
};

/** The model, its URL, its headers, and all of the body but the model, the prompt, the tools and `stream`. */
const cases: [string, string, object, object][] = [
  [
    "anthropic/claude-sonnet-5-6",
    "https://api.anthropic.com/v1/messages",
    { "x-api-key": "the-key", "anthropic-version": "2026-10-21" },
    { ...adaptive, cache_control: { type: "ephemeral" } },
  ],
  [
    "anthropic/claude-haiku-4-5",
    "https://api.anthropic.com/v1/messages",
    { "x-api-key": "the-key" },
    { max_tokens: 32_000, thinking: { type: "enabled", budget_tokens: 24_000 }, cache_control: { type: "ephemeral" } },
  ],
  ["openai/gpt-6.2-sol", "https://api.openai.com/v1/responses", bearer, cached],
  ["xai/grok-4.7", "https://api.x.ai/v1/responses", bearer, cached],
  ["azure/gpt-6.2-sol", "https://res.openai.azure.com/openai/v1/responses", { "api-key": "the-key" }, cached],
  [
    "google/gemini-flash-latest",
    "https://generativelanguage.googleapis.com/v1beta/openai/chat/completions",
    bearer,
    { ...usage, temperature: 0.5, reasoning_effort: "high" },
  ],
  [
    "openrouter/anthropic/claude-sonnet-5.6",
    "https://openrouter.ai/api/v1/chat/completions",
    { ...bearer, "x-session-id": "session-1" },
    { ...usage, max_tokens: 32_000, reasoning: { effort: "high" } },
  ],
  [
    "groq/openai/gpt-oss-120b",
    "https://api.groq.com/openai/v1/chat/completions",
    bearer,
    { ...usage, temperature: 0.5, reasoning_effort: "high" },
  ],
  [
    "cerebras/gpt-oss-120b",
    "https://api.cerebras.ai/v1/chat/completions",
    bearer,
    { ...usage, temperature: 0.5, reasoning_effort: "high" },
  ],
  [
    "mistral/mistral-medium-latest",
    "https://api.mistral.ai/v1/chat/completions",
    { ...bearer, "x-affinity": "session-1" },
    { max_tokens: 32_000, temperature: 0.5, reasoning_effort: "high", prompt_cache_key: "session-1" },
  ],
  [
    "deepseek/deepseek-flash",
    "https://api.deepseek.com/chat/completions",
    bearer,
    { ...usage, max_tokens: 32_000, temperature: 0.5, thinking: { type: "enabled" }, reasoning_effort: "high" },
  ],
  [
    "zai/glm-5.4",
    "https://api.z.ai/api/paas/v4/chat/completions",
    bearer,
    {
      ...usage,
      max_tokens: 32_000,
      temperature: 0.5,
      thinking: { type: "enabled", clear_thinking: false },
      reasoning_effort: "high",
      tool_stream: true,
    },
  ],
  [
    "moonshot/kimi-k2.7-code",
    "https://api.moonshot.ai/v1/chat/completions",
    bearer,
    { ...usage, max_tokens: 32_000, thinking: { type: "enabled" } },
  ],
  [
    "together/zai-org/GLM-5.3",
    "https://api.together.ai/v1/chat/completions",
    bearer,
    { ...usage, max_tokens: 32_000, temperature: 0.5, reasoning: { enabled: true } },
  ],
  [
    "bedrock/anthropic.claude-sonnet-5-5",
    "https://bedrock-mantle.eu-west-1.api.aws/anthropic/v1/messages",
    bearer,
    adaptive,
  ],
  [
    "bedrock/global.anthropic.claude-sonnet-5-5",
    "https://bedrock-runtime.eu-west-1.amazonaws.com/model/global.anthropic.claude-sonnet-5-5/invoke-with-response-stream",
    bearer,
    { ...adaptive, anthropic_version: "bedrock-2023-05-31" },
  ],
  ["bedrock/openai.gpt-6.2-sol", "https://bedrock-mantle.eu-west-1.api.aws/openai/v1/responses", bearer, responses],
  [
    "cloudflare/@cf/zai-org/glm-5.3",
    "https://api.cloudflare.com/client/v4/accounts/acct/ai/v1/chat/completions",
    { ...bearer, "x-session-affinity": "session-1" },
    { ...usage, max_tokens: 32_000, temperature: 0.5, reasoning_effort: "high" },
  ],
  [
    "cloudflare-ai-gateway/claude-sonnet-5-5",
    `${gateway}/anthropic/v1/messages`,
    gatewayKey,
    { ...adaptive, cache_control: { type: "ephemeral" } },
  ],
  ["cloudflare-ai-gateway/gpt-6.2-sol", `${gateway}/openai/responses`, gatewayKey, responses],
  [
    "cloudflare-ai-gateway/workers-ai/@cf/zai-org/glm-5.3",
    `${gateway}/compat/chat/completions`,
    gatewayKey,
    { ...usage, max_tokens: 32_000, temperature: 0.5 },
  ],
  ["github-copilot/claude-sonnet-5.5", "https://api.githubcopilot.com/v1/messages", copilot, adaptive],
  ["github-copilot/gpt-6.2-sol", "https://api.githubcopilot.com/responses", copilot, responses],
  [
    "ollama/qwen3",
    "http://127.0.0.1:11434/api/chat",
    bearer,
    { options: { num_ctx: 32_768, temperature: 0.5 }, shift: false, truncate: false, think: true },
  ],
  [
    "lmstudio/qwen3",
    "http://127.0.0.1:1234/v1/chat/completions",
    bearer,
    { ...usage, temperature: 0.5, reasoning_effort: "high" },
  ],
  [
    "llamacpp/qwen3",
    "http://127.0.0.1:9931/v1/chat/completions",
    bearer,
    { ...usage, temperature: 0.5, reasoning_effort: "high", chat_template_kwargs: { enable_thinking: true } },
  ],
  [
    "vllm/qwen3",
    "http://localhost:8000/v1/chat/completions",
    bearer,
    { ...usage, temperature: 0.5, reasoning_effort: "high", chat_template_kwargs: { enable_thinking: true } },
  ],
];

/** Sends every request to a server of the test's own, and notes where it was bound. */
async function divert(provider: object, env: object = {}) {
  const server = await serve((request) =>
    request.method === "POST" && !request.url.endsWith("/show") ? anyReply(request) : undefined,
  );
  const barn = await openProviders({ provider }, { env: { OLLAMA_HOST: "", LMSTUDIO_HOST: "", ...env } });
  const { http } = barn.providers.client;
  const open = http.open.bind(http);
  const urls: string[] = [];
  http.open = (request) => (
    urls.push(request.url),
    open({ ...request, url: server.origin + new URL(request.url).pathname })
  );
  return { ...barn, ...server, urls };
}

test.each(cases)("%s", async (ref, url, headers, body) => {
  const barn = await divert(
    { [ref.split("/")[0]!]: { api_key: "the-key", ...fields } },
    { OPENAI_API_KEY: "another-vendor" },
  );

  succeeded(await barn.ask({ ref, thinking: "high", temperature: 0.5 }));

  const sent = barn.requests.at(-1)!;
  const { model: _m, stream: _s, messages, input, system: _y, instructions: _i, tools, ...rest } = sent.body;
  expect(barn.urls.at(-1)).toBe(url);
  expect(sent.headers).toMatchObject(headers);
  expect(Object.values(sent.headers).filter((value) => /the-key|another-vendor/.test(value))).toHaveLength(1);
  expect(rest).toEqual(body);
  expect(JSON.stringify([messages ?? input, tools])).toMatch(/Hello.*Writes a file/);
});

test("the cases cover the table, and each usual model is in the catalog", async () => {
  expect(new Set(cases.map(([ref]) => ref.split("/")[0]))).toEqual(new Set(providerTable.keys()));
  const catalog = await loadCatalog();
  expect([...providerTable].filter(([id, { model }]) => model && !catalog.get(id)?.has(model))).toEqual([]);
});

test("Bedrock signs with the AWS credentials in the environment", async () => {
  const barn = await divert(
    { bedrock: {} },
    { AWS_ACCESS_KEY_ID: "AKID", AWS_SECRET_ACCESS_KEY: "shh", AWS_SESSION_TOKEN: "tok", AWS_REGION: "us-west-2" },
  );
  succeeded(await barn.ask({ ref: "bedrock/anthropic.claude-sonnet-5-5" }));
  expect(barn.requests[0]!.headers.authorization).toMatch(
    /^AWS4-HMAC-SHA256 Credential=AKID\/\d{8}\/us-west-2\/bedrock-mantle\/aws4_request, .*Signature=[\da-f]{64}$/,
  );
  expect(barn.requests[0]!.headers["x-amz-security-token"]).toBe("tok");
});

describe("addresses", () => {
  test.each([
    ["localhost:8000", "openai", "http://localhost:8000/v1"],
    [" https://host.example/api/v4/chat/completions/ ", "openai", "https://host.example/api/v4"],
    ["api.example.com", "openai", "https://api.example.com/v1"],
    ["https://host.example/v1/", "anthropic", "https://host.example"],
    ["0.0.0.0", "ollama", "http://127.0.0.1:11434"],
    [":5000", "ollama", "http://127.0.0.1:5000"],
    ["http://gpu:11434/v1", "ollama", "http://gpu:11434"],
    ["file:///etc/hosts", "openai", ""],
  ] as const)("%s", (typed, api, address) => expect(normalizeUrl(typed, api)).toBe(address));

  test("only the user's own machines count as local", () => {
    const local = (base_url) => connectionOf("mine", { base_url }, {}, undefined).local;
    expect(["localhost:1", "192.168.1.9:1", "gpu:1", "gpu.local", "[::1]:1"].filter((host) => !local(host))).toEqual(
      [],
    );
    expect(["10.example.com", "8.8.8.8", "ollama.com", "[2001:db8::1]"].filter(local)).toEqual([]);
  });

  test("ByteBarn's entry for Ollama gets the native API", () => {
    const connection = connectionOf("ollama", { api: "openai", base_url: "http://localhost:11434/v1" }, {}, undefined);
    expect(connection).toMatchObject({ api: "ollama", baseUrl: "http://localhost:11434" });
  });
});

test("variables that config reads keys from are secret", () => {
  const provider = {
    a: { api_key_env: "MINE" },
    b: { api_key: "${OTHER}", headers: { "X-Token": "${THIRD}", "X-User": "${USER}" } },
  };
  const names = secretVariables({ provider, model_fallback: { enabled: true, after: 2 } });
  expect(names).toEqual(expect.arrayContaining(["MINE", "OTHER", "THIRD", "ANTHROPIC_API_KEY", "ZHIPU_API_KEY"]));
  expect(names).not.toContain("USER");
});
