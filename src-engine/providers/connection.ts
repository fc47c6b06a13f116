// A provider's row, the user's config, the environment and auth.json, put together.
import type { Credential, Tokens } from "../config/credentials.ts";
import type { ProviderConfig, ProviderSettings } from "../config/provider-settings.ts";
import type { AddressField, WireFormat } from "../protocol/providers.ts";
import type { Environment } from "../support/home.ts";
import { isLoopback } from "./http.ts";
import { type ProviderRow, providerTable, type Quirks, variablePattern } from "./table.ts";

export type Auth =
  | { kind: "none" }
  | { kind: "key"; key: string; source: string }
  | { kind: "login"; tokens: Tokens; source: string }
  | { kind: "aws"; keys: { accessKeyId: string; secretAccessKey: string } | null; source: string };

export interface Connection {
  id: string;
  row: ProviderRow;
  quirks: Quirks;
  config: ProviderConfig;
  /** The user described it; it is not in the table. */
  custom: boolean;
  api: WireFormat;
  /** Empty when there is no usable address. */
  baseUrl: string;
  fields: Partial<Record<AddressField, string>>;
  headers: Record<string, string>;
  auth: Auth;
  local: boolean;
  /** Why it cannot be used, and what to do. */
  problem: string | null;
  /** It can be used, and the user has shown that they mean to. */
  connected: boolean;
}

/** Looks up a name that the user chose, which may be `constructor`. */
export function own<T>(record: Record<string, T> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** Those that the user has set up come before those that only have a key in the environment. */
export function providerIds(settings: ProviderSettings): string[] {
  return [...new Set([...Object.keys(settings.provider), ...providerTable.keys()])];
}

const privateHost =
  /^(10\.|192\.168\.|172\.(1[6-9]|2\d|3[01])\.|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7])\.)[\d.]+$|^\[f[cd]|^[^.:]+$|\.(local|lan|internal|home\.arpa|ts\.net)$/;

/** Takes an address as people paste it: with no scheme, a trailing slash, or an endpoint's whole path. Empty if it is none. */
export function normalizeUrl(text: string, api: WireFormat): string {
  const typed = text.trim();
  const bare = !typed.includes("://");
  const url = URL.parse(bare ? `http://${typed.replace(/^:/, "127.0.0.1:")}` : typed);
  if (!url || !/^https?:$/.test(url.protocol)) return "";
  if (bare && !url.port) {
    if (api === "ollama") url.port = "11434";
    else if (!isLoopback(url.hostname) && !privateHost.test(url.hostname)) url.protocol = "https:";
  }
  // OLLAMA_HOST often holds the address that the server binds to.
  if (url.hostname === "0.0.0.0") url.hostname = "127.0.0.1";
  const path = url.pathname.replace(/(\/(chat\/completions|responses|messages|models|api\/chat))?\/*$/, "");
  url.pathname =
    api === "anthropic"
      ? path.replace(/\/v1$/, "")
      : api === "ollama"
        ? path.replace(/\/(v1|api)$/, "")
        : path || "/v1";
  return url.href.replace(/\/(?=$|\?[^/]*$)/, "");
}

/** Adds a path to an address, keeping any query that either has. */
export function endpoint(baseUrl: string, path: string): string {
  const [base, query] = baseUrl.split("?");
  return `${base}${path}${query ? `${path.includes("?") ? "&" : "?"}${query}` : ""}`;
}

function findAuth(row: ProviderRow, config: ProviderConfig, env: Environment, saved: Credential | undefined): Auth {
  const key = (value: string | undefined, source: string): Auth | undefined =>
    value?.trim() ? { kind: "key", key: value.trim(), source } : undefined;
  const variable = (name: string | undefined): Auth | undefined => (name ? key(env[name], `$${name}`) : undefined);
  const awsKeys = (from: { client_id?: string; client_secret?: string }, source: string): Auth | undefined =>
    row.aws && from.client_id && from.client_secret
      ? { kind: "aws", keys: { accessKeyId: from.client_id, secretAccessKey: from.client_secret }, source }
      : undefined;
  return (
    key(config.api_key && expand(config.api_key, env), "config.json") ??
    awsKeys(config, "config.json") ??
    variable(config.api_key_env) ??
    (saved?.type === "api" ? key(saved.key, "auth.json") : undefined) ??
    (saved?.type === "bedrock" ? (key(saved.api_key, "auth.json") ?? awsKeys(saved, "auth.json")) : undefined) ??
    (saved?.type === "oauth" ? { kind: "login", tokens: saved, source: "web login" } : undefined) ??
    row.keyEnv.map(variable).find(Boolean) ??
    (row.aws ? { kind: "aws", keys: null, source: "the AWS credential chain" } : { kind: "none" })
  );
}

function expand(text: string, env: Environment): string {
  return text.replace(variablePattern, (_, name: string) => env[name] ?? "");
}

function apiOf(row: ProviderRow, config: ProviderConfig, address: string): WireFormat {
  const moved = address.replace(/\/+$/, "") !== row.baseUrl;
  // ByteBarn's files say `openai` for these too. Over it, Ollama cuts prompts, and OpenAI refuses tools with reasoning.
  if (config.api === "openai" && (row.api === "ollama" || (row.api === "responses" && !moved))) return row.api;
  return config.api ?? row.api;
}

export function connectionOf(
  id: string,
  entry: ProviderConfig | undefined,
  env: Environment,
  saved: Credential | undefined,
): Connection {
  const config = entry ?? {};
  const known = providerTable.get(id);
  const row = known ?? {
    label: id,
    api: /anthropic/i.test(config.base_url ?? "") ? "anthropic" : "openai",
    baseUrl: "",
    keyEnv: [],
  };
  const fields: Connection["fields"] = {};
  for (const field of row.fields ?? []) {
    const savedRegion = field.key === "region" && saved?.type === "bedrock" ? saved.region : undefined;
    fields[field.key] = [config[field.key], savedRegion, ...field.env.map((name) => env[name]), field.default]
      .find(Boolean)
      ?.trim();
  }
  const given = config.base_url ? expand(config.base_url, env) : row.urlEnv && env[row.urlEnv];
  const address = given || row.baseUrl.replace(/\{(\w+)\}/g, (_, key: AddressField) => fields[key] ?? "");
  const api = apiOf(row, config, address);
  const unset = [...(config.base_url ?? "").matchAll(variablePattern)].find(([, name = ""]) => !env[name]);
  const lacking = given ? undefined : row.fields?.find(({ key }) => !/^[\w-]+$/.test(fields[key] ?? ""));
  const tidy = (): string =>
    row.mounts
      ? normalizeUrl(address, "anthropic").replace(/\/(compat|anthropic|openai)$/, "")
      : normalizeUrl(address, api);
  const baseUrl = unset || lacking ? "" : given ? tidy() : address;
  const hostname = baseUrl && new URL(baseUrl).hostname;
  const local =
    config.local ?? ((!known || Boolean(row.server)) && (isLoopback(hostname) || privateHost.test(hostname)));
  const auth = findAuth(row, config, env, saved);
  const variable = config.api_key_env || row.keyEnv[0];
  const needsKey = auth.kind === "none" && !config.headers && (known ? !row.server && !given : Boolean(variable));

  let problem: string | null = null;
  if (config.enabled === false) problem = `${row.label} is disconnected. Run "barn provider add ${id}" to connect it.`;
  else if (needsKey)
    problem = `${row.label} has no key. ${variable ? `Set ${variable}, or run` : "Run"} "barn provider ${variable ? "add" : "login"} ${id}".`;
  else if (unset) problem = `provider.${id}.base_url needs the environment variable ${unset[1]}.`;
  else if (lacking) problem = `${row.label} needs provider.${id}.${lacking.key}: letters, digits and dashes.`;
  else if (!baseUrl) problem = `provider.${id}.base_url must be an http or https address.`;

  // People keep AWS credentials, and run servers, for other ends than ours.
  const chosen = row.server
    ? Boolean(entry ?? saved ?? given)
    : auth.kind === "none" || (auth.kind === "aws" && !auth.keys)
      ? Boolean(entry)
      : true;
  const named = Object.entries(config.headers ?? {}).map(([name, value]) => [name.toLowerCase(), expand(value, env)]);
  const headers = { ...row.headers, ...Object.fromEntries(named) };
  return {
    id,
    row,
    quirks: row.quirks ?? {},
    config,
    custom: !known,
    api,
    baseUrl,
    fields,
    headers,
    auth,
    local,
    problem,
    connected: chosen && !problem,
  };
}

/** Servers quote the key that they refused. */
export function redact(text: string, { auth, headers, row }: Connection): string {
  const secrets = [
    ...(auth.kind === "key" ? [auth.key] : auth.kind === "login" ? [auth.tokens.access, auth.tokens.refresh] : []),
    ...Object.entries(headers).flatMap(([name, value]) => (row.headers?.[name] ? [] : value.replace(/^Bearer /, ""))),
  ];
  const masked = secrets.reduce(
    (rest, secret) => (secret?.length >= 8 ? rest.replaceAll(secret, "[key]") : rest),
    text,
  );
  return masked.replace(/(?<=:\/\/)[^/\s@]+@/g, "");
}
