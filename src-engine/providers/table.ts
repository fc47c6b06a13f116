// The providers that we know by name. A provider is a row; only a new wire format needs code.
import type { ProviderSettings } from "../config/provider-settings.ts";
import type { AddressField, WireFormat } from "../protocol/providers.ts";

export interface Quirks {
  /** Chat: the name of the output limit. Default: `max_tokens`. */
  limitField?: "max_completion_tokens";
  /** `always`: the default limit is tiny. `rarely`: the limit counts against the rate limit, used or not. */
  sendLimit?: "always" | "rarely";
  /** Chat: how reasoning is asked for. Default: `reasoning_effort`. */
  thinking?: "effort-object" | "enabled-object" | "template";
  /** Chat: the server refuses its own reasoning back. */
  refusesReasoning?: boolean;
  /** Chat: nine-character call ids, no user message right after a result, and no `stream_options`. */
  mistral?: boolean;
  /** Chat: calls need a thought signature, and schemas may not use `const`. */
  gemini?: boolean;
  /** The header that keeps a session on the machine that holds its cache. */
  affinityHeader?: string;
  /** It takes `prompt_cache_key`. */
  cacheKey?: boolean;
  /** Claude is cached by a mark on the last block, where the top-level field is not known to work. */
  cacheMarks?: boolean;
  /** It refuses any temperature but its own. */
  fixedSampling?: boolean;
  /** Messages: it is known to take the current `anthropic-version`. */
  currentVersion?: boolean;
  /** Chat: more fields for a streamed request with tools. */
  toolFields?: Record<string, unknown>;
}

export interface LoginRow {
  origin: string;
  codePath: string;
  tokenPath: string;
  scope: string;
}

export interface ProviderRow {
  label: string;
  api: WireFormat;
  /** `{name}` stands for one of `fields`. */
  baseUrl: string;
  /** An environment variable that overrides the address. */
  urlEnv?: string;
  /** Where older builds of a server listen. */
  olderUrl?: string;
  keyEnv: string[];
  /** Default: `authorization`, or `x-api-key` on Messages. */
  keyHeader?: "authorization" | "api-key" | "cf-aig-authorization";
  headers?: Record<string, string>;
  fields?: { key: AddressField; label: string; env: string[]; default?: string }[];
  /** What follows the address, where one provider serves several wire formats. */
  mounts?: Partial<Record<WireFormat, string>>;
  /** A server that the user runs. It needs no key and costs nothing. `detected`: its port is its own, so we look there. */
  server?: "detected" | "named";
  concurrency?: number;
  /** The model to start with. */
  model?: string;
  /** Where it lists its models, from the address. Default: `/models`. False: nowhere that we know. */
  listing?: string | false;
  login?: LoginRow;
  /** Requests can be signed with AWS credentials. */
  aws?: boolean;
  quirks?: Quirks;
}

const cloudflareKeys = ["CLOUDFLARE_API_KEY", "CLOUDFLARE_API_TOKEN"];
const cloudflareAccount = { key: "account_id" as const, label: "Account ID", env: ["CLOUDFLARE_ACCOUNT_ID"] };

/** In the order in which they are offered, and in which a default is chosen. */
const rows: Record<string, ProviderRow> = {
  anthropic: {
    label: "Anthropic",
    api: "anthropic",
    baseUrl: "https://api.anthropic.com",
    urlEnv: "ANTHROPIC_BASE_URL",
    keyEnv: ["ANTHROPIC_API_KEY"],
    model: "claude-sonnet-5-6",
    listing: "/v1/models?limit=1000",
    quirks: { currentVersion: true },
  },
  openai: {
    label: "OpenAI",
    api: "responses",
    baseUrl: "https://api.openai.com/v1",
    urlEnv: "OPENAI_BASE_URL",
    keyEnv: ["OPENAI_API_KEY"],
    model: "gpt-6.2-sol",
    quirks: { limitField: "max_completion_tokens", cacheKey: true },
  },
  google: {
    label: "Google Gemini",
    api: "openai",
    baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai",
    keyEnv: ["GEMINI_API_KEY"],
    model: "gemini-flash-latest",
    quirks: { gemini: true, sendLimit: "rarely" },
  },
  xai: {
    label: "xAI",
    api: "responses",
    baseUrl: "https://api.x.ai/v1",
    keyEnv: ["XAI_API_KEY"],
    model: "grok-4.7",
    login: {
      origin: "https://auth.x.ai",
      codePath: "/oauth2/device/code",
      tokenPath: "/oauth2/token",
      scope: "openid profile email offline_access grok-cli:access api:access",
    },
    quirks: { cacheKey: true },
  },
  openrouter: {
    label: "OpenRouter",
    api: "openai",
    baseUrl: "https://openrouter.ai/api/v1",
    keyEnv: ["OPENROUTER_API_KEY"],
    model: "anthropic/claude-sonnet-5.6",
    quirks: { thinking: "effort-object", affinityHeader: "x-session-id", cacheMarks: true },
  },
  deepseek: {
    label: "DeepSeek",
    api: "openai",
    baseUrl: "https://api.deepseek.com",
    keyEnv: ["DEEPSEEK_API_KEY"],
    model: "deepseek-flash",
  },
  mistral: {
    label: "Mistral",
    api: "openai",
    baseUrl: "https://api.mistral.ai/v1",
    keyEnv: ["MISTRAL_API_KEY"],
    model: "mistral-medium-latest",
    quirks: { mistral: true, cacheKey: true, affinityHeader: "x-affinity" },
  },
  zai: {
    label: "Z.ai",
    api: "openai",
    baseUrl: "https://api.z.ai/api/paas/v4",
    keyEnv: ["ZAI_API_KEY", "ZHIPU_API_KEY"],
    model: "glm-5.4",
    quirks: { toolFields: { tool_stream: true } },
  },
  moonshot: {
    label: "Moonshot",
    api: "openai",
    baseUrl: "https://api.moonshot.ai/v1",
    keyEnv: ["MOONSHOT_API_KEY"],
    model: "kimi-k2.7-code",
    quirks: { fixedSampling: true },
  },
  groq: {
    label: "Groq",
    api: "openai",
    baseUrl: "https://api.groq.com/openai/v1",
    keyEnv: ["GROQ_API_KEY"],
    model: "openai/gpt-oss-120b",
    quirks: { limitField: "max_completion_tokens", sendLimit: "rarely", refusesReasoning: true },
  },
  together: {
    label: "Together",
    api: "openai",
    baseUrl: "https://api.together.ai/v1",
    keyEnv: ["TOGETHER_API_KEY"],
    model: "zai-org/GLM-5.3",
    quirks: { thinking: "enabled-object" },
  },
  cerebras: {
    label: "Cerebras",
    api: "openai",
    baseUrl: "https://api.cerebras.ai/v1",
    keyEnv: ["CEREBRAS_API_KEY"],
    model: "gpt-oss-120b",
    quirks: { limitField: "max_completion_tokens", sendLimit: "rarely" },
  },
  "github-copilot": {
    label: "GitHub Copilot",
    api: "openai",
    baseUrl: "https://api.githubcopilot.com",
    keyEnv: [],
    keyHeader: "authorization",
    headers: { "x-github-api-version": "2026-06-01", "openai-intent": "conversation-edits" },
    model: "claude-sonnet-5.5",
    login: {
      origin: "https://github.com",
      codePath: "/login/device/code",
      tokenPath: "/login/oauth/access_token",
      scope: "read:user",
    },
    quirks: { cacheMarks: true },
  },
  azure: {
    label: "Azure OpenAI",
    api: "responses",
    baseUrl: "https://{resource}.openai.azure.com/openai/v1",
    keyEnv: ["AZURE_OPENAI_API_KEY"],
    keyHeader: "api-key",
    fields: [{ key: "resource", label: "Resource name", env: ["AZURE_OPENAI_RESOURCE_NAME"] }],
    listing: false,
    quirks: { limitField: "max_completion_tokens", cacheKey: true },
  },
  bedrock: {
    label: "AWS Bedrock",
    api: "anthropic",
    baseUrl: "https://bedrock-mantle.{region}.api.aws",
    keyEnv: ["AWS_BEARER_TOKEN_BEDROCK"],
    keyHeader: "authorization",
    fields: [{ key: "region", label: "Region", env: ["AWS_REGION", "AWS_DEFAULT_REGION"], default: "us-east-1" }],
    mounts: { anthropic: "/anthropic", responses: "/openai/v1", openai: "/openai/v1" },
    model: "global.anthropic.claude-sonnet-5-5",
    listing: false,
    aws: true,
    quirks: { cacheMarks: true, currentVersion: true },
  },
  cloudflare: {
    label: "Cloudflare Workers AI",
    api: "openai",
    baseUrl: "https://api.cloudflare.com/client/v4/accounts/{account_id}/ai/v1",
    keyEnv: cloudflareKeys,
    fields: [cloudflareAccount],
    model: "@cf/zai-org/glm-5.3",
    listing: "/../models/search?task=Text%20Generation&per_page=100",
    quirks: { sendLimit: "always", affinityHeader: "x-session-affinity" },
  },
  "cloudflare-ai-gateway": {
    label: "Cloudflare AI Gateway",
    api: "openai",
    baseUrl: "https://gateway.ai.cloudflare.com/v1/{account_id}/{gateway_id}",
    keyEnv: cloudflareKeys,
    keyHeader: "cf-aig-authorization",
    fields: [cloudflareAccount, { key: "gateway_id", label: "Gateway ID", env: ["CLOUDFLARE_GATEWAY_ID"] }],
    mounts: { openai: "/compat", responses: "/openai", anthropic: "/anthropic" },
    model: "claude-sonnet-5-5",
    listing: false,
    quirks: { sendLimit: "always" },
  },
  ollama: {
    label: "Ollama",
    api: "ollama",
    baseUrl: "http://127.0.0.1:11434",
    urlEnv: "OLLAMA_HOST",
    keyEnv: ["OLLAMA_API_KEY"],
    server: "detected",
    concurrency: 2,
  },
  lmstudio: {
    label: "LM Studio",
    api: "openai",
    baseUrl: "http://127.0.0.1:1234/v1",
    urlEnv: "LMSTUDIO_HOST",
    keyEnv: [],
    server: "detected",
    concurrency: 2,
  },
  llamacpp: {
    label: "llama.cpp",
    api: "openai",
    baseUrl: "http://127.0.0.1:9931/v1",
    olderUrl: "http://127.0.0.1:8080/v1",
    keyEnv: [],
    server: "named",
    concurrency: 2,
    quirks: { thinking: "template" },
  },
  vllm: {
    label: "vLLM",
    api: "openai",
    baseUrl: "http://localhost:8000/v1",
    keyEnv: [],
    server: "named",
    quirks: { thinking: "template" },
  },
};

export const providerTable: ReadonlyMap<string, ProviderRow> = new Map(Object.entries(rows));

/** `${NAME}` in an address, a key or a header. */
export const variablePattern = /\$\{(\w+)\}/g;

/** Every environment variable that may hold a provider's key. The AWS chain is left out: it is the user's for much else. */
export function secretVariables(settings: Pick<ProviderSettings, "provider">): string[] {
  const names = new Set(["ANTHROPIC_AUTH_TOKEN", ...Object.values(rows).flatMap((row) => row.keyEnv)]);
  for (const { api_key_env, api_key = "", headers = {} } of Object.values(settings.provider)) {
    if (api_key_env) names.add(api_key_env);
    const secrets = Object.entries(headers).flatMap(([name, value]) =>
      /auth|key|token|secret/i.test(name) ? value : [],
    );
    for (const [, name] of [api_key, ...secrets].join(" ").matchAll(variablePattern)) if (name) names.add(name);
  }
  return [...names];
}
