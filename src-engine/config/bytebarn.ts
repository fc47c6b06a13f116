// ByteBarn's spellings of the keys that we share.
import { isValues, mapValues, mergeValues, valueAt, type Values } from "./values.ts";

/** What ByteBarn remembers in its config. These are not settings, so nobody needs telling that we skip them. */
const STATE = ["$schema", "onboarded", "last_project", "last_model", "updates", "stage_height", "ui"];

const KNOWN_PROVIDERS = new Set(
  `anthropic openai xai groq openrouter google mistral deepseek zai moonshot together cerebras bedrock cloudflare
   cloudflare-ai-gateway ollama lmstudio github-copilot`.split(/\s+/),
);

const WORDS: Record<string, Record<string, string>> = {
  mode: { full: "auto", "full-auto": "auto" },
  theme: { "follow system": "system", modern: "dark" },
  crew_style: { waifu: "anime" },
};

/** `theirs`: the file is ByteBarn's own, so its defaults apply too. */
export function respell(file: Values, theirs: boolean): Values {
  const { session_mode: sessionMode, waifu, ...values } = file;
  for (const name of STATE) delete values[name];
  values["mode"] ??= sessionMode;
  if (waifu === true) values["crew_style"] ??= "anime";
  for (const [name, words] of Object.entries(WORDS)) {
    const word = values[name];
    if (typeof word === "string") values[name] = valueAt(words, [word.toLowerCase()]) ?? word.toLowerCase();
  }
  if (theirs && isValues(values["provider"])) {
    values["provider"] = mapValues(values["provider"], (provider, id) =>
      isValues(provider) && !KNOWN_PROVIDERS.has(id) ? { api: "anthropic", ...provider } : provider,
    );
  }
  return withoutBlanks(values);
}

/** ByteBarn writes "" and null for a setting that is not set. */
function withoutBlanks(values: Values): Values {
  const set = Object.entries(values).filter(([, value]) => value !== undefined && value !== null && value !== "");
  return mapValues(Object.fromEntries(set), (value, name) =>
    isValues(value) && name !== "env" ? withoutBlanks(value) : value,
  );
}

/**
 * `catalog` describes models without naming their provider. Each goes to the providers that the config uses it with,
 * or else to those that the config gives an address.
 */
export function spreadCatalog({ catalog, ...values }: Values): Values {
  if (!isValues(catalog)) return values;
  const agents = isValues(values["agent"]) ? Object.values(values["agent"]) : [];
  const refs = [values["model"], values["small_model"], ...agents.map((agent) => valueAt(agent, ["model"]))].map(
    String,
  );
  const providers = isValues(values["provider"]) ? values["provider"] : {};
  const custom = Object.keys(providers).filter((id) => valueAt(providers, [id, "base_url"]));
  let spread: Values = {};
  for (const [id, entry] of Object.entries(catalog)) {
    if (!isValues(entry)) continue;
    const { context_window: context, max_output, cost_in, cost_out } = entry;
    const model = withoutBlanks({ context, max_output, cost_in, cost_out });
    const users = refs.filter((ref) => ref.slice(ref.indexOf("/") + 1) === id).map((ref) => ref.split("/")[0] ?? "");
    for (const provider of users.length > 0 ? users : custom) {
      spread = mergeValues(spread, { provider: { [provider]: { models: { [id]: model } } } });
    }
  }
  return mergeValues(spread, values);
}
