// Ollama's own API for the models that it holds.
import * as z from "zod";
import type { InstalledModel, PullProgress } from "../protocol/providers.ts";
import type { Facts } from "./catalog.ts";
import type { Client } from "./client.ts";
import { type Connection, endpoint } from "./connection.ts";
import { Failure, streamFailure } from "./failure.ts";
import { readText } from "./http.ts";
import { readLines } from "./wire/framing.ts";

/** What we ask a local server for, unless config says otherwise: room for an agent's work, within an ordinary GPU. */
export const localWindow = 32_768;

const tagsSchema = z.object({
  models: z
    .array(
      z.object({
        name: z.string(),
        size: z.number().default(0),
        size_vram: z.number().default(0),
        remote_host: z.string().optional(),
        details: z
          .object({ parameter_size: z.string().default(""), quantization_level: z.string().default("") })
          .prefault({}),
      }),
    )
    .nullable(),
});
const showSchema = z.object({
  capabilities: z.array(z.string()).optional(),
  parameters: z.string().default(""),
  remote_host: z.string().optional(),
  model_info: z.record(z.string(), z.unknown()).nullish(),
});
const pullSchema = z.object({
  status: z.string().default(""),
  error: z.string().optional(),
  digest: z.string().optional(),
  total: z.number().default(0),
  completed: z.number().default(0),
});

function parse<T extends z.ZodType>(schema: T, reply: unknown): z.output<T> {
  const result = schema.safeParse(reply);
  if (!result.success) throw new Failure("fatal", "the server does not answer as Ollama does. Check the address");
  return result.data;
}

/** Null for a model that cannot chat. */
export async function showOllama(
  client: Client,
  connection: Connection,
  model: string,
  idleMs?: number,
): Promise<Facts | null> {
  const shown = parse(showSchema, await client.json(connection, "/api/show", { body: { model }, idleMs }));
  const { capabilities: can, model_info: info } = shown;
  if (can && !can.includes("completion")) return null;
  const trained = Number(info?.[`${String(info["general.architecture"])}.context_length`]) || Infinity;
  const remote = Boolean(shown.remote_host);
  const modelfile = Number(/^num_ctx\s+(\d+)/m.exec(shown.parameters)?.[1] ?? 0);
  const wanted = connection.config.models?.[model]?.context ?? connection.config.context;
  const usual = (remote || !connection.local) && trained < Infinity ? trained : Math.max(modelfile, localWindow);
  return {
    context: Math.min(trained, wanted ?? usual),
    vision: can?.includes("vision"),
    tools: can?.includes("tools"),
    reasoning:
      can && (can.includes("thinking") ? { efforts: /gpt-oss/.test(model) ? ["low", "medium", "high"] : [] } : null),
    remote,
  };
}

export async function listOllama(client: Client, connection: Connection, idleMs?: number): Promise<Map<string, Facts>> {
  const tags = parse(tagsSchema, await client.json(connection, "/api/tags", { idleMs })).models ?? [];
  const shown = await Promise.all(
    tags.map(async ({ name, remote_host }): Promise<[string, Facts][]> => {
      const id = name.replace(/:latest$/, "");
      const facts = await showOllama(client, connection, id, idleMs).catch(() => ({}));
      return facts ? [[id, { ...facts, remote: Boolean(remote_host) }]] : [];
    }),
  );
  return new Map(shown.flat());
}

export async function installedModels(client: Client, connection: Connection): Promise<InstalledModel[]> {
  const ask = async (path: string) => parse(tagsSchema, await client.json(connection, path)).models ?? [];
  const [installed, running] = await Promise.all([ask("/api/tags"), ask("/api/ps").catch(() => [])]);
  return installed.map(({ name, size, details }) => {
    const loaded = running.find((model) => model.name === name);
    const gpuShare = loaded?.size ? loaded.size_vram / loaded.size : null;
    return {
      id: name.replace(/:latest$/, ""),
      bytes: size,
      parameters: details.parameter_size,
      quantization: details.quantization_level,
      gpuShare,
    };
  });
}

export async function pullModel(
  client: Client,
  connection: Connection,
  model: string,
  signal: AbortSignal,
  report: (progress: PullProgress) => void,
): Promise<void> {
  const request = {
    url: endpoint(connection.baseUrl, "/api/pull"),
    body: Buffer.from(JSON.stringify({ model })),
    signal,
    idleMs: 600_000,
  };
  const layers = new Map<string, { total: number; completed: number }>();
  let done = false;
  await readLines(await client.open(connection, "ollama", request), (event) => {
    const line = parse(pullSchema, event);
    if (line.error) throw new Failure("fatal", streamFailure(line.error).message);
    if (line.digest) layers.set(line.digest, line);
    const sum = (key: "total" | "completed"): number =>
      [...layers.values()].reduce((bytes, layer) => bytes + layer[key], 0);
    report({
      provider: connection.id,
      model,
      status: line.digest ? "downloading" : line.status,
      completed: sum("completed"),
      total: sum("total"),
    });
    return (done = line.status === "success");
  });
  if (!done) throw new Failure("transient", "the download stopped early. Pull again to go on from there");
}

export async function removeModel(client: Client, connection: Connection, model: string): Promise<void> {
  const request = {
    url: endpoint(connection.baseUrl, "/api/delete"),
    method: "DELETE",
    body: Buffer.from(JSON.stringify({ model })),
    idleMs: 60_000,
  };
  await readText(await client.open(connection, "ollama", request));
}
