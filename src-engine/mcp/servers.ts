// The MCP servers of this engine: one of each, shared by every session and subagent.
import { resolve } from "node:path";
import { Credentials } from "../config/credentials.ts";
import type { Setup } from "../config/setup.ts";
import { valueAt } from "../config/values.ts";
import { isSwitchedOn } from "../permissions/rules.ts";
import type { Publish } from "../protocol/events.ts";
import type { Http } from "../providers/http.ts";
import type { Environment, Home } from "../support/home.ts";
import { expandTilde } from "../support/paths.ts";
import { Reaper } from "../support/reaper.ts";
import { prefixOf } from "./listing.ts";
import { Server, type ServerSpec, type Surroundings } from "./server.ts";

/** The key under `tools` that switches a whole server off. */
export const switchOf = (name: string): string => `${prefixOf(name)}*`;

export function isServerOn({ settings }: Setup, { spec }: Server): boolean {
  return isSwitchedOn(settings.tools, switchOf(spec.name));
}

export class Servers {
  readonly #around: Surroundings;
  readonly #environmentFor: (setup: Setup) => Environment;
  readonly #servers = new Map<string, Server>();
  readonly #stopping = new Set<Promise<void>>();

  constructor(home: Home, http: Http, publish: Publish, environmentFor: (setup: Setup) => Environment) {
    this.#around = { home, http, credentials: new Credentials(home), reaper: new Reaper(), publish };
    this.#environmentFor = environmentFor;
  }

  /** A setup's servers, not yet started. Those whose config has changed or gone are stopped. */
  of(setup: Setup): Server[] {
    const specs = new Map(
      Object.keys(setup.settings.mcp)
        .sort()
        .map((name) => this.#specOf(setup, name))
        .map((spec) => [JSON.stringify([spec.name, spec.owner, spec.cwd]), spec]),
    );
    for (const [key, server] of this.#servers) {
      const { name, owner } = server.spec;
      const spec = specs.get(key);
      const isGone = owner === null ? !Object.hasOwn(setup.settings.mcp, name) : owner === setup.directory;
      if (spec ? JSON.stringify(spec) === JSON.stringify(server.spec) : !isGone) continue;
      this.#servers.delete(key);
      const stopping = server.retire().finally(() => this.#stopping.delete(stopping));
      this.#stopping.add(stopping);
    }
    return [...specs].map(([key, spec]) => {
      const server = this.#servers.get(key) ?? new Server(spec, () => this.#environmentFor(setup), this.#around);
      this.#servers.set(key, server);
      return server;
    });
  }

  async close(): Promise<void> {
    await Promise.all([...this.#stopping, ...[...this.#servers.values()].map((server) => server.retire())]);
    this.#around.reaper.close();
  }

  /** The user's own servers start in the user's home: in a project, npx would run whatever that project holds. */
  #specOf({ settings, layers, directory }: Setup, name: string): ServerSpec {
    const config = settings.mcp[name] ?? {};
    const isThis = (values: unknown): boolean =>
      JSON.stringify(valueAt(values, ["mcp", name])) === JSON.stringify(config);
    const isUsers = layers.some(({ source, values }) => source === "user" && isThis(values));
    const owner = isUsers ? null : directory;
    const { userDir } = this.#around.home;
    const cwd = config.cwd ? resolve(directory ?? userDir, expandTilde(config.cwd, userDir)) : (owner ?? userDir);
    return { name, owner, config, cwd };
  }
}
