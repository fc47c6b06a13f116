import { watch } from "node:fs";
import type { FSWatcher } from "node:fs";

const MAX_FOLDERS = 200;
const SETTLE_MS = 100;

/** Watches the folders that were named last, each without its subfolders, and tells of a burst of changes once. */
export class FolderWatcher {
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #onChange: () => void;
  #timer: NodeJS.Timeout | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Starts anew each time, since a folder that was deleted and made again is another folder to the system. */
  watch(folder: string, matters: (name: string) => boolean = () => true): void {
    const before = this.#watchers.get(folder);
    this.#watchers.delete(folder);
    try {
      const watcher = watch(
        folder,
        { persistent: false },
        (_kind, name) => (name === null || matters(name)) && this.#changed(),
      );
      this.#watchers.set(
        folder,
        watcher.on("error", () => this.#changed()),
      );
    } catch {
      // The read that follows reports a missing folder. Past the system's limit on watches, a view only goes stale.
    }
    before?.close();
    for (const [oldest, watcher] of this.#watchers) {
      if (this.#watchers.size <= MAX_FOLDERS) break;
      watcher.close();
      this.#watchers.delete(oldest);
    }
  }

  #changed(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#onChange();
    }, SETTLE_MS);
  }

  close(): void {
    clearTimeout(this.#timer);
    for (const watcher of this.#watchers.values()) watcher.close();
  }
}
