// The keys of config.json that choose and describe models.
import * as z from "zod";
import { wireFormats } from "../protocol/providers.ts";

const count = z.int().positive().optional();
const dollars = z.number().min(0).optional();
const text = z.string().optional();
const flag = z.boolean().optional();

const modelSchema = z.object({
  context: count.describe("The context window, in tokens."),
  max_output: count.describe("The longest reply, in tokens."),
  cost_in: dollars.describe("Dollars per million input tokens."),
  cost_out: dollars.describe("Dollars per million output tokens."),
  cost_cache_read: dollars.describe("Dollars per million tokens read from the cache."),
  cost_cache_write: dollars.describe("Dollars per million tokens written to the cache."),
  vision: flag.describe("Whether the model can see images."),
  tools: flag.describe("Whether the model can call tools."),
});

const providerSchema = z.object({
  api: z.enum(wireFormats).optional().describe("The wire format."),
  base_url: text.describe("The server's address. ${NAME} stands for an environment variable."),
  api_key: text,
  api_key_env: text.describe("The environment variable that holds the key."),
  headers: z.record(z.string(), z.string()).optional().describe("Sent with every request. ${NAME} is expanded."),
  enabled: flag.describe("False leaves the provider out, even when it has a key."),
  local: flag.describe("Whether prompts stay on your own machines. Default: judged from the address."),
  concurrency: count.describe("The most requests at once."),
  context: count.describe("The context window of each model that sets none of its own."),
  stream: flag.describe("False asks for each reply in one piece."),
  parallel_tool_calls: flag.describe("False allows one tool call a reply."),
  timeout: z.number().positive().max(86_400).optional().describe("Seconds of silence before a request is given up."),
  region: text.describe("Bedrock: the AWS region."),
  profile: text.describe("Bedrock: the AWS profile."),
  account_id: text.describe("Cloudflare: the account."),
  gateway_id: text.describe("Cloudflare AI Gateway: the gateway."),
  resource: text.describe("Azure OpenAI: the resource's name."),
  client_id: text.describe("xAI and GitHub Copilot: your OAuth client id. Bedrock: the access key id."),
  client_secret: text.describe("Bedrock: the secret access key."),
  login_url: text.describe("xAI and GitHub Copilot: the login server, as for GitHub Enterprise."),
  models: z.record(z.string(), modelSchema).optional(),
});

export const providerSettingsShape = {
  provider: z.record(z.string(), providerSchema).default({}),
  model: text.describe("The default model, as provider/id."),
  small_model: text.describe("The model for titles and summaries. Default: the session's."),
  max_tokens: count.describe("The longest reply from any model, in tokens."),
  model_fallback: z
    .object({
      enabled: z.boolean().default(true),
      after: z.int().positive().default(2).describe("Failures in a row before another model takes over."),
      to_cloud: flag.describe("True lets a chat on a local model fall back to a cloud one."),
      models: z.array(z.string()).optional().describe("Stand-ins, in order. Default: the closest in price."),
    })
    .prefault({}),
};

export type ProviderConfig = z.output<typeof providerSchema>;
export type ProviderSettings = z.output<z.ZodObject<typeof providerSettingsShape>>;
