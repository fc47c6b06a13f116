// The keys of config.json that choose and describe models.
import * as z from "zod";

const modelSchema = z.object({
  context: z.int().positive().optional().describe("The context window, in tokens."),
  max_output: z.int().positive().optional().describe("The longest reply, in tokens."),
  cost_in: z.number().min(0).optional().describe("Dollars per million input tokens."),
  cost_out: z.number().min(0).optional().describe("Dollars per million output tokens."),
});

const providerSchema = z.object({
  api: z.enum(["openai", "responses", "anthropic", "ollama"]).optional().describe("The wire format."),
  base_url: z.string().optional(),
  api_key: z.string().optional(),
  api_key_env: z.string().optional().describe("The environment variable that holds the key."),
  concurrency: z.int().positive().optional().describe("The most requests at once."),
  models: z.record(z.string(), modelSchema).optional(),
});

export const providerSettingsShape = {
  provider: z.record(z.string(), providerSchema).default({}),
  model: z.string().optional().describe("The default model, as provider/id."),
  small_model: z.string().optional().describe("The model for titles and summaries. Default: the session's."),
  model_fallback: z.object({ enabled: z.boolean().default(true), after: z.int().positive().default(2) }).prefault({}),
};

export type ProviderSettings = z.output<z.ZodObject<typeof providerSettingsShape>>;
