import { existsSync, watch, type FSWatcher } from "node:fs";
import { basename, dirname } from "node:path";
import { followLinks } from "../support/paths.ts";

/** Watches folders rather than files, since editors save by rename, and since most of the files do not exist yet. */
export class Watcher {
  readonly #folders = new Map<string, { watcher: FSWatcher; wanted: Map<string, (name: string) => boolean> }>();
  readonly #changed: () => void;
  #closed = false;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  file(path: string): void {
    for (const place of new Set([path, followLinks(path)])) this.#entry(place);
  }

  folder(path: string, wanted: RegExp): void {
    this.#entry(path);
    this.#watch(path, String(wanted), (name) => wanted.test(name));
  }

  close(): void {
    this.#closed = true;
    for (const { watcher } of this.#folders.values()) watcher.close();
    this.#folders.clear();
  }

  #entry(path: string): void {
    const parent = dirname(path);
    if (parent === path) return;
    if (existsSync(parent)) this.#watch(parent, basename(path), (name) => name === basename(path));
    else this.#entry(parent);
  }

  #watch(folder: string, key: string, test: (name: string) => boolean): void {
    if (this.#closed) return;
    const known = this.#folders.get(folder);
    if (known) return void known.wanted.set(key, test);
    const wanted = new Map([[key, test]]);
    try {
      const watcher = watch(folder, { persistent: false }, (_event, name) => {
        if (name === null || [...wanted.values()].some((passes) => passes(name))) this.#changed();
      });
      this.#folders.set(folder, { watcher: watcher.on("error", this.#changed), wanted });
    } catch {
      // The folder does not exist. The watch on its parent tells when it comes.
    }
  }
}
