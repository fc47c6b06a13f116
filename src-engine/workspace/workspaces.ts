import type { Publish } from "../protocol/events.ts";
import type { Store } from "../store/store.ts";
import type { Home } from "../support/home.ts";
import { DirectWorkspace } from "./direct.ts";
import { Folder, type Author } from "./folder.ts";
import { ForkedWorkspace } from "./forked.ts";

/** The working folders that this engine has changed or reviewed. */
export class Workspaces {
  readonly #folders = new Map<string, Folder>();
  readonly #open: (directory: string) => Folder;
  readonly #store: Store;

  constructor(home: Home, store: Store, publish: Publish) {
    this.#store = store;
    this.#open = (directory) => new Folder(home, store, publish, directory);
  }

  folder(directory: string): Folder {
    let folder = this.#folders.get(directory);
    if (!folder) this.#folders.set(directory, (folder = this.#open(directory)));
    return folder;
  }

  async settled(directory: string): Promise<void> {
    await this.#folders.get(directory)?.settled();
  }

  /** Call when a run ends: nothing is watched at rest. */
  rest(directory: string): void {
    this.#folders.get(directory)?.snapshots.rest();
  }

  forLead(directory: string, author: Author, gate?: () => Promise<unknown>): DirectWorkspace {
    return new DirectWorkspace(directory, () => this.folder(directory), author, gate);
  }

  async forWorker(directory: string, author: Author): Promise<ForkedWorkspace> {
    const workspace = new ForkedWorkspace(directory, () => this.folder(directory), author);
    if (this.#store.forks.select("WHERE sessionId = ?", author.sessionId).length > 0) await workspace.reopen();
    return workspace;
  }

  async close(): Promise<void> {
    for (const folder of this.#folders.values()) await folder.exclusively(() => folder.snapshots.close());
  }
}
