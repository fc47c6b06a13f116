import { statfsSync, watch, type FSWatcher } from "node:fs";
import { join } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";

const MAX_FOLDERS = 4000;
const FOLDERS_AT_ONCE = 100;
/** Past this, the kernel may have dropped events, such as the one that says a watched folder is gone. */
const MAX_EVENTS = 2000;
/** ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS and F2FS. On a network or a shared folder, a change can come with no event. */
const LOCAL = [0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010];

/**
 * Knows that nothing in a folder has changed since some moment, so that a snapshot taken while the model was thinking
 * can stand for now. When in doubt it says no. Only Linux queues its events before the write returns.
 */
export class Stillness {
  readonly #root: string;
  readonly #watchers = new Map<string, FSWatcher>();
  #possible: boolean | undefined;
  #events = 0;
  #disturbed = true;
  #stale = false;

  constructor(root: string) {
    this.#root = root;
  }

  get isPossible(): boolean {
    return (this.#possible ??= process.platform === "linux" && LOCAL.includes(statfsSync(this.#root).type));
  }

  get needsCover(): boolean {
    return this.#watchers.size === 0 || this.#stale;
  }

  /** Whether all has been still since the last call. */
  async sinceLastAsked(): Promise<boolean> {
    // Between these two, the event loop reads every event that is already queued.
    await breathe();
    await breathe();
    const still = !this.#disturbed && !this.needsCover;
    this.#disturbed = false;
    this.#events = 0;
    return still;
  }

  /** Watches these folders, given from the root. A newly watched one may have changed unseen. */
  async cover(folders: string[]): Promise<void> {
    if (this.#stale) this.close();
    try {
      if (folders.length > MAX_FOLDERS) throw new RangeError("Too many folders to watch.");
      const fresh = ["", ...folders]
        .map((folder) => join(this.#root, folder))
        .filter((path) => !this.#watchers.has(path));
      for (const [at, path] of fresh.entries()) {
        const watcher = watch(path, { persistent: false }, (kind, name) =>
          this.#hear(kind === "rename" && name ? join(path, name) : ""),
        );
        this.#watchers.set(
          path,
          watcher.on("error", () => this.#hear(path)),
        );
        this.#disturbed = true;
        if (at % FOLDERS_AT_ONCE === 0) await breathe();
      }
    } catch (error) {
      this.close();
      // A folder that has just been removed is no lasting obstacle.
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") this.#possible = false;
    }
  }

  #hear(moved: string): void {
    this.#disturbed = true;
    // A watcher follows its folder, and not the path.
    if (++this.#events > MAX_EVENTS || this.#watchers.has(moved)) this.#stale = true;
  }

  close(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
    this.#watchers.clear();
    this.#stale = false;
  }
}
