import type { Client } from "../src-engine/protocol/client.ts";
import type { Params } from "../src-engine/protocol/methods.ts";

/** A part with dots in it is quoted: `provider.mine.models."qwen2.5".context`. */
export function splitKey(key: string): string[] {
  return [...key.matchAll(/"([^"]+)"|[^.]+/g)].map((match) => match[1] ?? match[0]);
}

export function parseValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** What looks like JSON is set as JSON, unless the setting takes text, as an account id of digits does. */
export async function setKey(engine: Client, where: Omit<Params<"config.set">, "value">, text: string): Promise<void> {
  const value = parseValue(text);
  await engine.call("config.set", { ...where, value }).catch((error: unknown) => {
    if (typeof value !== "number" && typeof value !== "boolean") throw error;
    return engine.call("config.set", { ...where, value: text }).catch(() => Promise.reject(error));
  });
}
