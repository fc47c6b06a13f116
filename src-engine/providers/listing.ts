// Asks a provider which models it has, and what it knows of them.
import * as z from "zod";
import type { WireFormat } from "../protocol/providers.ts";
import type { Facts, Price } from "./catalog.ts";
import type { Client } from "./client.ts";
import type { Connection } from "./connection.ts";
import { Failure, isRecord } from "./failure.ts";
import { listOllama, localWindow } from "./ollama.ts";

/** Servers disagree on what a field holds, and one odd field must not hide a model. */
const maybe = <T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<T>> => schema.optional().catch(undefined);
const size = maybe(z.int().positive());
const word = maybe(z.string());
const words = maybe(z.array(z.string()));
const flag = maybe(z.boolean());
const perToken = maybe(
  z
    .string()
    .transform((dollars) => Number(dollars) * 1e6)
    .pipe(z.number().min(0)),
);

const entrySchema = z.object({
  id: word,
  key: word,
  name: word,
  type: word,
  owned_by: word,
  context_length: size,
  context_window: size,
  max_model_len: size,
  max_context_length: size,
  max_input_tokens: size,
  max_tokens: size,
  meta: maybe(z.object({ n_ctx: size })),
  loaded_instances: maybe(z.array(z.object({ config: z.object({ context_length: size }) }))),
  pricing: maybe(
    z.object({ prompt: perToken, completion: perToken, input_cache_read: perToken, input_cache_write: perToken }),
  ),
  architecture: maybe(z.object({ input_modalities: words })),
  supported_parameters: words,
  supported_endpoints: words,
  model_picker_enabled: flag,
  policy: maybe(z.object({ state: word })),
  capabilities: maybe(
    z.object({ vision: flag, limits: maybe(z.object({ max_prompt_tokens: size, max_output_tokens: size })) }),
  ),
});
type Entry = z.output<typeof entrySchema>;

const notForChat =
  /embed|rerank|whisper|\btts\b|dall-e|moderation|transcribe|realtime|\b(image|imagen|audio|veo|sora)\b/i;
const endpoints: [string, WireFormat][] = [
  ["/v1/messages", "anthropic"],
  ["/responses", "responses"],
];

function priceOf({ pricing }: Entry): Price | undefined {
  if (pricing?.prompt === undefined || pricing.completion === undefined) return undefined;
  const { prompt: input, completion: output } = pricing;
  return {
    input,
    output,
    cacheRead: pricing.input_cache_read ?? input,
    cacheWrite: pricing.input_cache_write ?? input,
  };
}

function factsOf(entry: Entry, config: Connection["config"]): Facts {
  const { capabilities, loaded_instances: loaded } = entry;
  const stated = entry.context_length ?? entry.context_window ?? entry.max_input_tokens ?? entry.max_context_length;
  const unloaded = loaded?.length === 0;
  const inForce =
    loaded?.[0]?.config.context_length ??
    entry.meta?.n_ctx ??
    entry.max_model_len ??
    capabilities?.limits?.max_prompt_tokens;
  return {
    context: inForce ?? (unloaded ? Math.min(stated ?? Infinity, config.context ?? localWindow) : stated),
    maxOutput: capabilities?.limits?.max_output_tokens ?? entry.max_tokens,
    vision: capabilities?.vision ?? entry.architecture?.input_modalities?.includes("image"),
    tools: entry.supported_parameters?.includes("tools"),
    api: endpoints.find(([path]) => entry.supported_endpoints?.includes(path))?.[1],
    price: priceOf(entry),
    unloaded,
  };
}

function entriesOf(reply: unknown): Entry[] {
  const list = isRecord(reply) ? (reply["data"] ?? reply["result"] ?? reply["models"]) : reply;
  if (!Array.isArray(list)) throw new Failure("fatal", "its list of models is not a list. Check the address");
  return list.flatMap((entry) => entrySchema.safeParse(entry).data ?? []);
}

/** Throws a Failure. An empty map means that the provider has no models, or no way to list them. */
export async function listModels(client: Client, connection: Connection, idleMs?: number): Promise<Map<string, Facts>> {
  const { id, row, api, config } = connection;
  if (api === "ollama") return listOllama(client, connection, idleMs);
  if (row.listing === false) return new Map();
  const ask = async (path: string): Promise<Entry[]> => entriesOf(await client.json(connection, path, { idleMs }));
  const usual = (): Promise<Entry[]> =>
    ask((api === row.api && row.listing) || (api === "anthropic" ? "/v1/models" : "/models"));
  // Only LM Studio's own API tells the window, and its older versions lack that API.
  const older = (error: unknown): Promise<Entry[]> =>
    error instanceof Failure && error.kind === "fatal" ? usual() : Promise.reject(error);
  const entries = await (id === "lmstudio" ? ask("/../api/v1/models").catch(older) : usual());
  const models = new Map<string, Facts>();
  for (const entry of entries) {
    // Workers AI calls its models by `name`, and keeps a serial number in `id`.
    const name = (entry.name?.startsWith("@") ? entry.name : (entry.id ?? entry.key))?.replace(
      row.quirks?.gemini ? /^models\// : /^$/,
      "",
    );
    const hidden = entry.model_picker_enabled === false || entry.policy?.state === "disabled";
    if (name && !hidden && !notForChat.test(`${name} ${entry.type}`)) models.set(name, factsOf(entry, config));
  }
  return models;
}

/** The row that fits the server at an address, if one does. */
export async function identifyServer(
  client: Client,
  connection: Connection,
  idleMs?: number,
): Promise<string | undefined> {
  const ask = (path: string): Promise<unknown> => client.json(connection, path, { idleMs }).catch(() => undefined);
  const [version, studio, models] = await Promise.all([
    ask("/../api/version"),
    ask("/../api/v1/models"),
    ask("/models"),
  ]);
  const first = (reply: unknown): Entry | undefined => {
    const list = isRecord(reply) ? (reply["data"] ?? reply["models"]) : undefined;
    return Array.isArray(list) ? entrySchema.safeParse(list[0]).data : undefined;
  };
  if (first(studio)?.loaded_instances) return "lmstudio";
  if (isRecord(version) && version["version"] && isRecord(await ask("/../api/tags"))) return "ollama";
  return ["llamacpp", "vllm"].find((id) => id === first(models)?.owned_by);
}
