// The demo: a real goal on a sample project. Only the model is scripted, by a small server on loopback.
import { once } from "node:events";
import { mkdir, mkdtemp, realpath, writeFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import script from "../../assets/demo/script.json";
import { Configs } from "../config/configs.ts";
import { newId } from "../support/ids.ts";
import type { Prompt } from "./runs.ts";

interface Line {
  reasoning?: string;
  text?: string;
  calls?: { name: string; input: unknown }[];
}

const SAMPLE = "../../assets/demo/project/";
const files = import.meta.glob<string>("../../assets/demo/project/**", {
  query: "?raw",
  import: "default",
  eager: true,
});
const lines: Record<string, Line[]> = script;

/** Slow enough to watch. */
const PAUSE_MS = 1100;
const WORD_MS = 18;

async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { messages } = (await json(request)) as { messages: { role: string; content: unknown }[] };
  const prompt = String(messages.find(({ role }) => role === "user")?.content);
  const step = messages.filter(({ role }) => role === "assistant").length;
  const line = Object.entries(lines).find(([start]) => prompt.startsWith(start))?.[1][step] ?? {
    text: "The demo's script has no more lines.",
  };
  const send = (delta: object, finish_reason: string | null = null): boolean =>
    response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`);

  response.writeHead(200, { "content-type": "text/event-stream" });
  await delay(PAUSE_MS);
  for (const [field, text = ""] of [
    ["reasoning", line.reasoning],
    ["content", line.text],
  ] as const) {
    for (const word of text.match(/\S+\s*/g) ?? []) {
      send({ [field]: word });
      await delay(WORD_MS);
    }
  }
  const calls = line.calls?.map(({ name, input }, index) => ({
    index,
    id: newId(),
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  }));
  send({ tool_calls: calls }, calls ? "tool_calls" : "stop");
  response.end("data: [DONE]\n\n");
}

export async function prepareDemo(): Promise<{ directory: string; title: string; prompt: Prompt; close(): void }> {
  const scratch = await realpath(await mkdtemp(join(tmpdir(), "barn-demo-")));
  const directory = join(scratch, "demo-farm");
  for (const [source, text] of Object.entries(files)) {
    const path = join(directory, source.slice(SAMPLE.length));
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text.replaceAll("\r\n", "\n"));
  }

  const server = createServer((request, response) => void answer(request, response).catch(() => response.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const base_url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const provider = {
    demo: {
      api: "openai",
      base_url,
      concurrency: 8,
      models: { scripted: { context: 200_000, cost_in: 0, cost_out: 0 } },
    },
  };
  // An empty home folder, so that none of the user's models, checks or agents gets into the demo.
  const overrides = {
    provider,
    model: "demo/scripted",
    model_fallback: { enabled: false },
    sandbox: { required: false },
  };
  const configs = new Configs(
    { dir: join(scratch, "home"), userDir: scratch, env: {} },
    { trust: false, watch: false, overrides },
    () => {},
  );

  return {
    directory,
    title: "Demo: add a --verbose flag",
    prompt: {
      text: "/goal add a --verbose flag to the CLI and test it",
      preface:
        "This is a demo. The model's replies are scripted; the engine, tools, merges and checks are real, on a throwaway project.",
      conditions: { setup: await configs.load(directory) },
    },
    close: () => server.close().closeAllConnections(),
  };
}
