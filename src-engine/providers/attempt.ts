// Turns what a user typed into the connection that it would make, and what would have to be saved for it.
import type { Credential } from "../config/credentials.ts";
import type { ProviderConfig, ProviderSettings } from "../config/provider-settings.ts";
import { BarnError } from "../protocol/errors.ts";
import type { Input } from "../protocol/methods.ts";
import type { Environment } from "../support/home.ts";
import type { Client } from "./client.ts";
import { type Connection, connectionOf, normalizeUrl, own, providerIds } from "./connection.ts";
import { Failure } from "./failure.ts";
import { identifyServer, listModels } from "./listing.ts";
import { providerTable } from "./table.ts";

export interface Attempt {
  connection: Connection;
  /** Keys of `provider.<id>` to set, or with undefined to remove. */
  changes: ProviderConfig;
  credential: Credential | undefined;
}

interface Context {
  env: Environment;
  client: Client;
  settings: ProviderSettings;
  saved: Map<string, Credential>;
}

function credentialOf({ key, awsKeys }: Input<"provider.connect">): Credential | undefined {
  if (key) return { type: "api", key };
  return awsKeys && { type: "bedrock", client_id: awsKeys.id, client_secret: awsKeys.secret };
}

const originOf = (url: string): string | undefined => URL.parse(url)?.origin.replace("//localhost", "//127.0.0.1");

/** A server that is given by address alone takes the row that fits it, or else a name from its host. */
async function nameServer(
  { env, client, settings }: Context,
  url: string,
  input: Input<"provider.connect">,
): Promise<{ id: string; api?: "ollama" }> {
  const unnamed = connectionOf("server", { base_url: url, api: "openai" }, env, credentialOf(input));
  const { baseUrl } = unnamed;
  const existing = providerIds(settings).find((id) => {
    const other = connectionOf(id, own(settings.provider, id), env, undefined);
    return (!other.row.server || own(settings.provider, id)) && normalizeUrl(other.baseUrl, "openai") === baseUrl;
  });
  if (existing) return { id: existing };
  const kind = input.api ? undefined : await identifyServer(client, unnamed, input.seconds && input.seconds * 1000);
  if (kind && !own(settings.provider, kind)) return { id: kind };
  const { hostname, port } = new URL(baseUrl);
  const stem = [kind ?? hostname.replace(/^(www|api)\./, "").replace("127.0.0.1", "localhost"), port]
    .filter(Boolean)
    .join("-")
    .replace(/\W+/g, "-");
  let id = stem;
  for (let serial = 2; providerIds(settings).includes(id); serial++) id = `${stem}-${serial}`;
  return { id, api: kind === "ollama" ? kind : undefined };
}

export async function attemptOf(context: Context, input: Input<"provider.connect">): Promise<Attempt> {
  const { env, client, settings, saved } = context;
  const { url, fields } = input;
  if (url && !normalizeUrl(url, "openai")) throw new BarnError("usage", `"${url}" is not an http or https address.`);
  const named = input.id
    ? { id: own(settings.provider, input.id) ? input.id : input.id.toLowerCase() }
    : url
      ? await nameServer(context, url, input)
      : undefined;
  if (!named) throw new BarnError("no_model", "No model is connected. Name a provider, or a server's address.");
  const { id } = named;
  const config = own(settings.provider, id);
  if (!config && !providerTable.has(id)) {
    if (!url)
      throw new BarnError(
        "usage",
        `There is no provider "${id}". Give its address, or use one of: ${providerIds(settings).join(", ")}.`,
      );
    if (!/^[\w-]{1,64}$/.test(id) || id === "__proto__")
      throw new BarnError("usage", "A provider's name is made of letters, digits and dashes.");
  }

  const credential = credentialOf(input);
  const before = connectionOf(id, config, env, saved.get(id));
  const api = input.api ?? named.api;
  const changes: ProviderConfig = { ...fields, enabled: undefined, ...(api && { api }) };
  if (url && normalizeUrl(url, api ?? before.api) !== before.baseUrl) {
    changes.base_url = normalizeUrl(url, api ?? before.api);
    if (!credential && before.auth.kind !== "none" && originOf(changes.base_url) !== originOf(before.baseUrl)) {
      throw new BarnError(
        "usage",
        `Give the key again with the new address. The one that ${before.row.label} has now is not sent to another server.`,
      );
    }
  }
  // A key that config names would win over the one just given.
  if (credential)
    Object.assign(
      changes,
      { api_key: undefined, api_key_env: undefined },
      before.row.aws && { client_id: undefined, client_secret: undefined },
    );
  const build = (): Connection => connectionOf(id, { ...config, ...changes }, env, credential ?? saved.get(id));

  const { olderUrl, baseUrl: usualUrl } = before.row;
  if (olderUrl && build().baseUrl === usualUrl) {
    const down = await listModels(client, build()).then(
      () => false,
      (error: unknown) => error instanceof Failure && error.kind === "unreachable",
    );
    const older = { ...build(), baseUrl: olderUrl };
    if (down && (await identifyServer(client, older)) === id) changes.base_url = olderUrl;
  }
  return { connection: build(), changes, credential };
}
