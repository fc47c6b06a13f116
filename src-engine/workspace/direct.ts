import { relative, sep } from "node:path";
import { isInside } from "../support/paths.ts";
import { MAX_FILE_BYTES } from "./disk.ts";
import type { Author, Folder } from "./folder.ts";
import { EXECUTABLE, FILE } from "./objects.ts";
import { requireFolder, type FileState, type Workspace } from "./workspace.ts";

/** Work done in the user's own folder, recorded as it happens. */
export class DirectWorkspace implements Workspace {
  readonly origin: string;
  readonly root: string;
  readonly readable = [];
  readonly #folder: () => Folder;
  readonly #author: Author;
  #runsCommands = false;
  readonly #gate: (() => Promise<unknown>) | undefined;

  /** `folder` is asked for at the first change, so that a run which only reads makes no snapshot store. Changes wait for `gate`. */
  constructor(directory: string, folder: () => Folder, author: Author, gate?: () => Promise<unknown>) {
    this.#gate = gate;
    this.origin = this.root = directory;
    this.#folder = folder;
    this.#author = author;
  }

  translate(text: string): string {
    return text;
  }

  async prepareToChange(): Promise<void> {
    await this.#gate?.();
    requireFolder(this.root);
    await this.#folder().settled();
  }

  async recordWrite(file: string, before: FileState, after: FileState, write: () => Promise<void>): Promise<void> {
    const folder = this.#folder();
    const { runId } = this.#author;
    const path = relative(this.root, file).replaceAll(sep, "/");
    const outside = !isInside(this.root, file);
    if (outside || [before, after].some((state) => state && state.bytes.length > MAX_FILE_BYTES)) {
      folder.uncovered(runId, outside ? `${file}, which is outside the project.` : `${path}, which is over 20 MB.`);
      return write();
    }
    const save = async (state: FileState): Promise<string | null> =>
      state && folder.snapshots.objects.version(state.executable ? EXECUTABLE : FILE, state.bytes);
    const [from, to] = await Promise.all([save(before), save(after), folder.settled()]);
    const ids = from === to ? [] : folder.record([{ ...this.#author, path, before: from, after: to, source: "tool" }]);
    try {
      await write();
    } catch (error) {
      folder.store.changes.remove(ids);
      throw error;
    }
    folder.announce(runId);
  }

  recordCommand<T>(command: string, run: () => Promise<T>): Promise<T> {
    this.#runsCommands = true;
    return this.#folder().recordCommand(this.#author, command, run);
  }

  recordJob(command: string): void {
    this.#folder().recordJob(this.#author, command);
  }

  lookAhead(): void {
    if (this.#runsCommands) this.#folder().lookAhead();
  }
}
