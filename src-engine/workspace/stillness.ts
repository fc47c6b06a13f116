import { lstatSync, statfsSync, watch, type FSWatcher } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import { errorCode } from "../support/paths.ts";

const MAX_FOLDERS = 4000;
const FOLDERS_AT_ONCE = 100;
/** Past this, the kernel may have dropped events, such as the one that says a watched folder is gone. */
const MAX_EVENTS = 1000;
/** ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS and F2FS. On a network or a shared folder, a change can come with no event. */
const LOCAL = [0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010];

/**
 * Knows that nothing in a folder has changed since some moment, so that a snapshot taken while the model was thinking
 * can stand for now. When in doubt it says no. Only Linux queues its events before the write returns.
 */
export class Stillness {
  readonly #root: string;
  readonly #watchers = new Map<string, FSWatcher>();
  /** Paths that have come or gone since the last question. */
  readonly #moved = new Set<string>();
  #possible: boolean | undefined;
  #events = 0;

  constructor(root: string) {
    this.#root = root;
  }

  get isPossible(): boolean {
    return (this.#possible ??= process.platform === "linux" && LOCAL.includes(statfsSync(this.#root).type));
  }

  get isWatching(): boolean {
    return this.#watchers.size > 0;
  }

  /** Whether all has been still since the last call. Once the folders to watch may have changed, it stops watching. */
  async sinceLastAsked(): Promise<boolean> {
    // Between these two, the event loop reads every event that is already queued.
    await breathe();
    await breathe();
    const events = this.#events;
    if (events > MAX_EVENTS || this.#moved.values().some((path) => this.#changesFolders(path))) this.close();
    this.#events = 0;
    this.#moved.clear();
    return events === 0 && this.isWatching;
  }

  #changesFolders(path: string): boolean {
    try {
      return (
        path.endsWith("/.gitignore") ||
        this.#watchers.has(path) ||
        (lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false)
      );
    } catch {
      return true;
    }
  }

  /** Makes the next answer no. */
  disturb(): void {
    this.#events++;
  }

  /**
   * Watches the folders that hold the project's files, and all within those that hold none yet. Paths are from the root.
   * What is in a folder is listed only once that is watched, so that a folder made meanwhile is either listed or heard.
   */
  async watch(filled: string[], listEmpty: () => Promise<string[]>): Promise<void> {
    // Whatever changed while the watches were being set went unheard.
    this.disturb();
    try {
      for (const folder of ["", ...filled]) await this.#add(join(this.#root, folder));
      const paths = (await listEmpty()).map((folder) => join(this.#root, folder.replace(/\/$/, "")));
      for (const path of paths) {
        await this.#add(path);
        for (const entry of await readdir(path, { withFileTypes: true })) {
          if (entry.isDirectory() && entry.name !== "node_modules") paths.push(join(path, entry.name));
        }
      }
    } catch (error) {
      this.close();
      // A folder that has just been removed is no lasting obstacle.
      if (errorCode(error) !== "ENOENT") this.#possible = false;
    }
  }

  async #add(path: string): Promise<void> {
    if (this.#watchers.size >= MAX_FOLDERS) throw new RangeError("Too many folders to watch.");
    const watcher = watch(path, { persistent: false }, (kind, name) => {
      if (++this.#events <= MAX_EVENTS && name && (kind === "rename" || name === ".gitignore"))
        this.#moved.add(join(path, name));
    });
    this.#watchers.get(path)?.close();
    this.#watchers.set(
      path,
      watcher.on("error", () => (this.#events = Infinity)),
    );
    if (this.#watchers.size % FOLDERS_AT_ONCE === 0) await breathe();
  }

  close(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
    this.#watchers.clear();
  }
}
