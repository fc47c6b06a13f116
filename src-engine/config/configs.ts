import { join, resolve } from "node:path";
import { BarnError } from "../protocol/errors.ts";
import type { Publish } from "../protocol/events.ts";
import type { Home } from "../support/home.ts";
import { followLinks, isInside } from "../support/paths.ts";
import { updateFile } from "../support/update-file.ts";
import { appendToConfig, dropFromConfig, patchConfig } from "./config-file.ts";
import { loadSetup, type LoadOptions } from "./load.ts";
import type { ProviderConfig } from "./provider-settings.ts";
import { Reader } from "./reader.ts";
import { ownFolder } from "./roots.ts";
import type { Setup } from "./setup.ts";
import { requestId, updateTrust } from "./trust.ts";
import type { Values } from "./values.ts";
import { Watcher } from "./watcher.ts";

/** One save by an editor is several events. */
const SETTLE_MS = 50;

/** The setup of each project, kept until one of its files changes. In each method, a null directory is the user's layer. */
export class Configs {
  /** Every provider that a file has described since the start, trusted or not. Logs and exports hide their keys. */
  readonly providersSeen = new Map<string, ProviderConfig>();
  readonly #home: Home;
  readonly #options: LoadOptions;
  readonly #publish: Publish;
  readonly #setups = new Map<string | null, Promise<Setup>>();
  readonly #watch: boolean;
  #watcher: Watcher | null = null;
  #settling: NodeJS.Timeout | undefined;

  constructor(home: Home, options: LoadOptions & { watch: boolean }, publish: Publish) {
    this.#home = home;
    this.#options = options;
    this.#watch = options.watch;
    this.#publish = publish;
  }

  load(directory: string | null): Promise<Setup> {
    const known = this.#setups.get(directory);
    if (known) return known;
    if (this.#watch) this.#watcher ??= new Watcher(() => this.#changedOnDisk());
    const real = directory === null ? null : followLinks(resolve(directory));
    const setup = loadSetup(new Reader(this.#watcher), this.#home, real, this.#options);
    this.#setups.set(directory, setup);
    setup.then(
      ({ layers }) => this.#noteProviders(layers),
      () => this.#setups.delete(directory),
    );
    return setup;
  }

  /** A file in the folder of ours that holds this layer. */
  path(directory: string | null, name = "config.json"): string {
    const path = join(ownFolder(this.#home, directory), name);
    if (directory !== null && !isInside(followLinks(directory), followLinks(path))) {
      throw new BarnError("config", `${path} links outside the project, so it is not written. Edit it by hand.`);
    }
    return path;
  }

  /** Sets one key, or removes it when `value` is undefined. */
  async patch(directory: string | null, key: string[], value: unknown): Promise<void> {
    const path = this.path(directory);
    if (directory !== null && key[0] === "provider" && /"(api_key|client_secret)"/.test(JSON.stringify([key, value]))) {
      if (value !== undefined) throw new BarnError("usage", "A project's config gets shared. Keep keys in your own.");
    }
    // The user's file can hold keys.
    const options = directory === null ? { mode: 0o600 } : {};
    await this.edit(directory, () => updateFile(path, (text) => patchConfig(path, text, key, value), options), [
      requestId(key, value),
    ]);
  }

  /** Adds one item to a list, such as a rule that the user allowed always. */
  async append(directory: string | null, key: string[], item: string | Values): Promise<void> {
    const path = this.path(directory);
    await updateFile(path, (text) => appendToConfig(path, text, key, item));
    if (directory === null) this.#changed();
    else await this.trust(directory, (ids) => [...ids, requestId(key, item)]);
  }

  async drop(directory: string | null, key: string[], index: number): Promise<void> {
    const path = this.path(directory);
    await this.edit(directory, () => updateFile(path, (text) => dropFromConfig(path, text ?? "", key, index)));
  }

  /** Makes a change on the user's behalf. What it adds to a project's requests is theirs, so it is trusted. */
  async edit(directory: string | null, change: () => Promise<void>, chosen: string[] = []): Promise<void> {
    const requests = async (): Promise<string[] | null> => {
      this.#setups.delete(directory);
      return this.load(directory).then(
        (setup) => setup.requests.map(({ id }) => id),
        () => null,
      );
    };
    const before = directory === null ? null : await requests();
    await change();
    const added = before && (await requests())?.filter((id) => chosen.includes(id) || !before.includes(id));
    if (directory !== null && added?.length) await this.trust(directory, (ids) => [...ids, ...added]);
    else this.#changed();
  }

  /** Changes which of a project's requests are granted. */
  async trust(directory: string, change: (ids: string[]) => string[]): Promise<void> {
    await updateTrust(this.#home, followLinks(resolve(directory)), change);
    this.#changed();
  }

  close(): void {
    clearTimeout(this.#settling);
    this.#watcher?.close();
  }

  #noteProviders(layers: Setup["layers"]): void {
    for (const { values } of layers)
      for (const provider of Object.values(values["provider"] ?? {}) as ProviderConfig[])
        this.providersSeen.set(JSON.stringify(provider), provider);
  }

  #changedOnDisk(): void {
    this.#setups.clear();
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.#changed(), SETTLE_MS);
  }

  #changed(): void {
    this.close();
    this.#watcher = null;
    this.#setups.clear();
    this.#publish({ type: "config.changed" });
  }
}
