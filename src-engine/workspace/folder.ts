import { join, posix } from "node:path";
import { messageOf } from "../protocol/errors.ts";
import type { Publish } from "../protocol/events.ts";
import type { Change } from "../store/changes.ts";
import type { Edit, Version } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import type { Home } from "../support/home.ts";
import { Serial } from "../support/serial.ts";
import { statOf } from "./disk.ts";
import { prune } from "./prune.ts";
import { Snapshots, type Snapshot } from "./snapshots.ts";

export interface Author {
  runId: string;
  sessionId: string;
  /** Set where the commands are the engine's checks. */
  source?: "check";
}

/** File times come from a coarse clock, which may lag ours by a tick. */
const CLOCK_TICK_MS = 10;
const IGNORED_NOTE = "Changes that commands made to ignored files, or outside the project.";

const changesOf = (command: string): string => `What \`${command.slice(0, 200)}\` changed`;

/** One working folder of the user's, and the record of what agents change in it. */
export class Folder {
  readonly home: Home;
  readonly store: Store;
  readonly snapshots: Snapshots;
  readonly #publish: Publish;
  readonly #serial = new Serial();
  /** For each command under way, what others have recorded meanwhile, which is not the command's doing. */
  readonly #meanwhile = new Set<Map<string, Version>>();
  #closing: Promise<unknown> = Promise.resolve();
  #pruned: Promise<void> | undefined;

  constructor(home: Home, store: Store, publish: Publish, directory: string) {
    this.home = home;
    this.store = store;
    this.#publish = publish;
    this.snapshots = new Snapshots(home, directory, () => store.owners.self);
  }

  get directory(): string {
    return this.snapshots.directory;
  }

  /** Resolves once every command that has ended has its changes on record. */
  async settled(): Promise<void> {
    await this.#closing;
  }

  /** For merges and reverts, which go one at a time, across all processes. */
  exclusively<T>(job: () => Promise<T>): Promise<T> {
    return this.#serial.run("", () => this.settled().then(() => this.store.owners.exclusively(this.directory, job)));
  }

  #ready(): Promise<void> {
    return (this.#pruned ??= prune(this.store, this.snapshots).catch(() => {}));
  }

  async snapshot(): Promise<Snapshot> {
    await this.#ready();
    return this.snapshots.take();
  }

  /** Call while the model thinks, when a command or a fork is likely to follow. */
  lookAhead(): void {
    // If it fails, so does the snapshot that is needed, and that one is reported.
    void this.#ready()
      .then(() => this.settled())
      .then(() => this.snapshots.lookAhead())
      .catch(() => {});
  }

  /** Call before the files change: after a crash, undo skips a step that never happened, but cannot guess a missing one. */
  record(changes: Change[]): number[] {
    for (const others of this.#meanwhile) for (const { path, after } of changes) others.set(path, after);
    return this.store.changes.add(changes);
  }

  announce(runId: string): void {
    this.#publish({ type: "review.changed", runId });
  }

  uncovered(runId: string, text: string): void {
    this.store.addNote(runId, "uncovered", text);
  }

  recordJob({ runId }: Author, command: string): void {
    this.uncovered(runId, `${changesOf(command)} later, in the background.`);
  }

  /** The second snapshot is taken after this returns, while the model thinks. */
  async recordCommand<T>(author: Author, command: string, run: () => Promise<T>): Promise<T> {
    const { runId } = author;
    const what = changesOf(command);
    await this.settled();
    const others = new Map<string, Version>();
    this.#meanwhile.add(others);
    const before = await this.snapshot().catch((error: unknown) =>
      this.uncovered(runId, `What commands changed. ${messageOf(error)}`),
    );
    const startedAt = Date.now();
    const cutOff = `${what}: it was cut off, or is still running.`;
    if (before) this.uncovered(runId, cutOff);
    try {
      return await run();
    } finally {
      const closing = (async () => {
        if (!before) return;
        try {
          const edits = await this.#editsSince(before, startedAt, others, runId);
          this.record(edits.map((edit) => ({ ...edit, source: "command", ...author })));
          this.uncovered(runId, IGNORED_NOTE);
          if (edits.length > 0) this.announce(runId);
        } catch (error) {
          this.uncovered(runId, `${what}. ${messageOf(error)}`);
        }
        this.store.removeNote(runId, "uncovered", cutOff);
      })();
      // A store that cannot be written fails the run at its next step.
      this.#closing = Promise.allSettled([this.#closing, closing]).then(() => void this.#meanwhile.delete(others));
    }
  }

  async #editsSince(before: Snapshot, startedAt: number, others: Map<string, Version>, runId: string): Promise<Edit[]> {
    const after = await this.snapshots.takeAfresh();
    const { edits, renames } = await this.snapshots.difference(before.tree, after.tree);
    const unseen = new Set([...before.skipped.keys(), ...after.skipped.keys()]);
    for (const path of unseen) {
      if (before.skipped.get(path) !== after.skipped.get(path))
        this.uncovered(runId, `${path}, which is over 20 MB or cannot be read.`);
    }
    // A file that merely stopped being ignored is not the command's to undo.
    const moved = new Set(renames.values());
    const rulesChanged = [...edits.map(({ path }) => path), ...others.keys()].some(
      (path) => posix.basename(path) === ".gitignore",
    );
    for (const { path, before: earlier } of rulesChanged ? edits : []) {
      if (earlier !== null || moved.has(path)) continue;
      const stats = await statOf(join(this.directory, path));
      const since = stats && Math.min(stats.ctimeMs, stats.birthtimeMs || Infinity);
      if (since && since < startedAt - CLOCK_TICK_MS) unseen.add(path);
    }
    return edits
      .map((edit) => (others.has(edit.path) ? { ...edit, before: others.get(edit.path) ?? null } : edit))
      .filter(({ path, before: from, after: to }) => from !== to && !unseen.has(path));
  }
}
