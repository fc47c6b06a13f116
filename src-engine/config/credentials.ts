// auth.json: keys and tokens by provider id, in the format that ByteBarn uses too.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { BarnError } from "../protocol/errors.ts";
import type { Home } from "../support/home.ts";
import { updateFile } from "../support/update-file.ts";

export interface Tokens {
  type: "oauth";
  access: string;
  refresh: string;
  /** Epoch milliseconds, or 0 for never. */
  expires: number;
}

export type Credential =
  | { type: "api"; key: string }
  | Tokens
  | { type: "bedrock"; api_key?: string; client_id?: string; client_secret?: string; region?: string };

/** What is kept for one MCP server. It is good only at the address for which it was saved. */
export interface ServerSecrets {
  url?: string;
  variables?: Record<string, string>;
  oauth?: Record<string, unknown>;
}

type Entries = Record<string, unknown>;

function parse(path: string, text: string | null): Entries {
  if (!text?.trim()) return {};
  try {
    const entries: unknown = JSON.parse(text.trim());
    if (entries && typeof entries === "object" && !Array.isArray(entries)) return entries as Entries;
  } catch {
    // The parser's own message quotes the file, and so the keys.
  }
  throw new BarnError("config", `${path} is not a JSON object. Mend it, or delete it and connect again.`);
}

async function read(path: string): Promise<Entries> {
  const text = await readFile(path, "utf8").catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return null;
    throw new BarnError("config", `Cannot read ${path}: ${error.message}`);
  });
  return parse(path, text);
}

function isCredential(entry: unknown): entry is Credential {
  const { type, key, access } = (entry ?? {}) as Entries;
  return (
    (type === "api" && typeof key === "string") ||
    (type === "oauth" && typeof access === "string") ||
    type === "bedrock"
  );
}

const credentialsIn = (entries: Entries): Map<string, Credential> =>
  new Map(Object.entries(entries).filter((entry): entry is [string, Credential] => isCredential(entry[1])));

function secretsIn(entries: object): string[] {
  return Object.entries(entries).flatMap(([name, value]: [string, unknown]) => {
    if (typeof value === "string") return name === "url" || name === "region" ? [] : [value];
    return value && typeof value === "object" ? secretsIn(value) : [];
  });
}

/** Nothing is cached, as the app and the CLI both write the file. */
export class Credentials {
  readonly #home: Home;
  readonly #path: string;

  constructor(home: Home) {
    this.#home = home;
    this.#path = join(home.dir, "auth.json");
  }

  async all(): Promise<Map<string, Credential>> {
    return credentialsIn(await read(this.#path));
  }

  /** Every key and token in the file: of providers, MCP servers and search services. */
  async secrets(): Promise<string[]> {
    return secretsIn(await read(this.#path));
  }

  /** Undefined removes the entry. */
  set(id: string, credential: Credential | undefined): Promise<void> {
    return this.#change((entries) => ({ ...entries, [id]: credential }));
  }

  async serverSecrets(id: string, url: string | undefined): Promise<ServerSecrets> {
    const saved = (await read(this.#path))[`mcp:${id}`] as ServerSecrets | undefined;
    return saved && saved.url === url ? saved : {};
  }

  /** A change that gives undefined removes the entry. */
  changeServerSecrets(
    id: string,
    url: string | undefined,
    change: (saved: ServerSecrets) => ServerSecrets | undefined,
  ): Promise<void> {
    return this.#change((entries) => {
      const saved = entries[`mcp:${id}`] as ServerSecrets | undefined;
      const changed = change(saved && saved.url === url ? saved : {});
      return { ...entries, [`mcp:${id}`]: changed && { type: "mcp", ...changed, url } };
    });
  }

  async searchKey(service: string): Promise<string | undefined> {
    return ((await read(this.#path))[`search:${service}`] as { key?: string } | undefined)?.key;
  }

  setSearchKey(service: string, key: string): Promise<void> {
    return this.#change((entries) => ({ ...entries, [`search:${service}`]: { type: "search", key } }));
  }

  /** The providers that ByteBarn has keys for and we have not. */
  async importable(): Promise<{ path: string; providers: string[] } | null> {
    const found = await this.#foreign();
    return found && { path: found.path, providers: found.entries.map(([id]) => id) };
  }

  async import(): Promise<string[]> {
    const found = (await this.#foreign())?.entries ?? [];
    if (found.length > 0) await this.#change((entries) => ({ ...Object.fromEntries(found), ...entries }));
    return found.map(([id]) => id);
  }

  async #foreign(): Promise<{ path: string; entries: [string, Credential][] } | null> {
    const { env, userDir } = this.#home;
    const ours = await this.all();
    const named = env["BYTEBARN_HOME"];
    for (const folder of named ? [named] : [join(userDir, ".bytebarn"), join(userDir, ".crew")]) {
      const path = join(folder, "auth.json");
      const theirs = credentialsIn(await read(path).catch(() => ({})));
      // Its logins were granted to other products' client ids, and refreshing one would log ByteBarn out.
      const entries = [...theirs].filter(([id, credential]) => credential.type !== "oauth" && !ours.has(id));
      if (entries.length > 0) return { path, entries };
    }
    return null;
  }

  async #change(change: (entries: Entries) => Entries): Promise<void> {
    const rewrite = (text: string | null): string => `${JSON.stringify(change(parse(this.#path, text)), null, 2)}\n`;
    await updateFile(this.#path, rewrite, { mode: 0o600 });
  }
}
