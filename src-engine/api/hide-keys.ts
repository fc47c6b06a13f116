// For text that people pass on. A prompt or a tool's output may quote a key.
import type { Configs } from "../config/configs.ts";
import { Credentials } from "../config/credentials.ts";
import { searchServices } from "../protocol/methods/toolbox.ts";
import { secretVariables } from "../providers/table.ts";
import type { Home } from "../support/home.ts";

/** Anything shorter is a placeholder such as "none", and may well be an ordinary word. */
const MIN_KEY = 8;

async function knownKeys(home: Home, configs: Configs): Promise<string[]> {
  await configs.load(null).catch(() => {});
  const variables = [
    ...secretVariables({ provider: Object.fromEntries(configs.providersSeen) }),
    ...Object.values(searchServices).flatMap(({ keyVariable }) => keyVariable ?? []),
  ];
  const keys = [
    ...variables.map((name) => home.env[name]),
    ...configs.providersSeen
      .values()
      .flatMap(({ api_key, client_secret, headers = {} }) => [api_key, client_secret, ...Object.values(headers)]),
    ...(await new Credentials(home).secrets().catch(() => [])),
  ];
  return (
    keys
      .map((key = "") => key.trim().replace(/^Bearer /, ""))
      .filter((key) => key.length >= MIN_KEY)
      // The text may be JSON.
      .flatMap((key) => [key, JSON.stringify(key).slice(1, -1)])
      // One key may begin with another.
      .sort((a, b) => b.length - a.length)
  );
}

/** Gives a function that takes out each key that is known now. */
export async function keyHider(home: Home, configs: Configs): Promise<(text: string) => string> {
  const keys = await knownKeys(home, configs);
  return (text) => keys.reduce((rest, key) => rest.replaceAll(key, "[key]"), text);
}
