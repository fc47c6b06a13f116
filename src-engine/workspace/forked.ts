import { dirname, join, sep } from "node:path";
import { BarnError, messageOf } from "../protocol/errors.ts";
import type { Edit } from "../store/rows.ts";
import { DirectWorkspace } from "./direct.ts";
import { modesIn, readVersion, writeVersion } from "./disk.ts";
import { collectExtras, listIgnored, setAside } from "./extras.ts";
import type { Author, Folder } from "./folder.ts";
import { Fork } from "./fork.ts";
import { hasConflictMarks } from "./lines.ts";
import { apply, followRenames, mergeVersions, plan, type Conflict, type Difference } from "./merge.ts";
import { detach, installsPackages } from "./mirror.ts";
import { FILE, LINK, modeOf } from "./objects.ts";
import { findUnfiled, makeFolders, nothingUnfiled, type Unfiled } from "./unfiled.ts";
import { requireFolder, type FileState, type Workspace } from "./workspace.ts";

/** Where a conflict cannot be marked inside a file, the worker's side is put beside it under this ending. */
export const SIDE_FILE = ".barn-conflict";

export interface MergeOptions {
  /** Whether a path may be carried into the user's folder. */
  carries(path: string, byFileTool: boolean): boolean;
  /** Called with the edits before any is made, in the transaction that records them. */
  planned(steps: Edit[]): void;
}

/** What a worker has done to the files that snapshots hold, and the paths outside them. */
type Work = Difference & { tree: string; others: string[] };

export type MergeResult = { merged: string[]; remarks: string[] } | { conflicts: Conflict[] };

/** A worker's files: the user's own while it only reads, and a fork from its first change on. */
export class ForkedWorkspace implements Workspace {
  readonly origin: string;
  /** What the worker should be told before its next step. */
  readonly news: string[] = [];
  readonly #folder: () => Folder;
  readonly #author: Author;
  readonly #written = new Set<string>();
  #fork: Fork | null = null;
  /** Set where no fork can be made, as in a home folder. */
  #inPlace: DirectWorkspace | undefined;
  #prepared: Promise<void> | undefined;
  /** An idle fork, brought up to date before it is needed. */
  #reserved: Promise<Fork | null> | undefined;
  /** The fork's changes, from a scan that began after the last of them. */
  #scanned: Promise<Work> | undefined;
  #scans: Promise<unknown> = Promise.resolve();
  /** Set by whoever knows that this worker will probably write, and that nothing of its own runs in the background. */
  foresight: { writes: boolean; isQuiet(): boolean } = { writes: false, isQuiet: () => false };
  #detached: Promise<unknown> | undefined;
  #mayHaveRunCommands = false;

  constructor(directory: string, folder: () => Folder, author: Author) {
    this.origin = directory;
    this.#folder = folder;
    this.#author = author;
  }

  /** Goes back to the fork that this worker had before a crash, or in an earlier task. */
  async reopen(): Promise<void> {
    this.#fork = await Fork.find(this.#folder(), this.#author.sessionId);
    if (this.#fork) this.#mayHaveRunCommands = true;
  }

  get root(): string {
    return this.#fork?.root ?? this.origin;
  }

  get readable(): string[] {
    return this.#fork ? [this.#folder().snapshots.objects.folder, dirname(this.#fork.root)] : [];
  }

  translate(text: string): string {
    const { root, origin } = this;
    if (root === origin || !text.includes(origin)) return text;
    // The fork may itself lie inside the user's folder, so its own path is matched first and left as it is.
    const mention = new RegExp(`(?<![\\w./-])(?:${RegExp.escape(root)}|${RegExp.escape(origin)})(?![\\w.-])`, "g");
    return text.replace(mention, () => root);
  }

  lookAhead(): void {
    if (this.#inPlace) this.#inPlace.lookAhead();
    else if (this.#fork) void (this.foresight.isQuiet() && this.#work(this.#fork).catch(() => {}));
    else if (this.foresight.writes && !this.#prepared && !this.#reserved && Fork.hasIdle(this.#folder())) {
      this.#reserved = Fork.make(this.#folder(), this.#author.sessionId).catch(() => null);
    }
  }

  prepareToChange(): Promise<void> {
    this.#scanned = undefined;
    return (this.#prepared ??= this.#fork ? Promise.resolve() : this.#makeFork());
  }

  async #makeFork(): Promise<void> {
    requireFolder(this.origin);
    const folder = this.#folder();
    try {
      const reserved = await this.#reserved;
      this.#reserved = undefined;
      const isCurrent = reserved && (await reserved.refresh().catch(() => false));
      if (!isCurrent) reserved?.release();
      this.#fork = isCurrent ? reserved : await Fork.make(folder, this.#author.sessionId);
      const { absent } = this.#fork;
      if (absent.length > 0)
        this.news.push(
          `Your copy of the project lacks these large ignored paths: ${absent.slice(0, 20).join(", ")}. Build them if you need them.`,
        );
    } catch (error) {
      this.#inPlace = new DirectWorkspace(this.origin, this.#folder, this.#author);
      folder.store.addNote(
        this.#author.runId,
        "remark",
        `Workers changed the project directly, since it could not be forked. ${messageOf(error)}`,
      );
    }
  }

  recordWrite(path: string, before: FileState, after: FileState, write: () => Promise<void>): Promise<void> {
    if (this.#inPlace) return this.#inPlace.recordWrite(path, before, after, write);
    if (path.startsWith(this.root + sep)) this.#written.add(path);
    else this.#folder().uncovered(this.#author.runId, `${path}, which is outside the project.`);
    return write();
  }

  async recordCommand<T>(command: string, run: () => Promise<T>): Promise<T> {
    if (this.#inPlace) return this.#inPlace.recordCommand(command, run);
    this.#mayHaveRunCommands = true;
    if (this.#fork && installsPackages(command)) {
      const { origin, root } = this;
      await (this.#detached ??= Promise.all(
        this.#fork.extras.mirrors.map((folder) => detach({ origin, root }, folder)),
      ));
    }
    return run();
  }

  /** In a fork, the merge records all of it. */
  recordJob(command: string): void {
    this.#inPlace?.recordJob(command);
  }

  #work(fork: Fork): Promise<Work> {
    if (this.#scanned && this.foresight.isQuiet()) return this.#scanned;
    const scan = this.#scans.then(() => this.#scan(fork));
    this.#scans = scan.catch(() => (this.#scanned = undefined));
    return (this.#scanned = scan);
  }

  async #scan(fork: Fork): Promise<Work> {
    const { snapshots } = this.#folder();
    const [{ tree, skipped }, ignored] = await Promise.all([snapshots.scan(fork), listIgnored(snapshots, fork)]);
    const { edits, renames } = await snapshots.difference(fork.base, tree);
    // A changed .gitignore may have exposed what we put there.
    const isOurs = ({ path, before }: Edit): boolean =>
      before === null &&
      (path in fork.extras.copies || fork.extras.mirrors.some((folder) => path.startsWith(`${folder}/`)));
    const exposed = edits.filter(({ path }) => path in fork.extras.copies).map(({ path }) => path);
    const own = edits.filter((edit) => !isOurs(edit) && !skipped.has(edit.path));
    return { tree, edits: own, renames, others: [...new Set([...ignored, ...skipped.keys(), ...exposed])] };
  }

  async #unfiled(fork: Fork, { tree }: Work, ignored: Edit[]): Promise<Unfiled> {
    if (!this.#mayHaveRunCommands) return nothingUnfiled;
    const paths = ignored.map(({ path }) => path);
    return findUnfiled(this.#folder().snapshots, fork, tree, paths);
  }

  async #unresolved(edits: Edit[]): Promise<Conflict[]> {
    const { objects } = this.#folder().snapshots;
    const left: Conflict[] = [];
    for (const { path, before, after } of edits) {
      if (after === null) continue;
      if (path.endsWith(SIDE_FILE))
        left.push({ path: path.slice(0, -SIDE_FILE.length), reason: `${path} is still there.` });
      else if (hasConflictMarks(await objects.bytes(after)) && !hasConflictMarks(await objects.bytes(before))) {
        left.push({ path, reason: "It still holds conflict marks." });
      }
    }
    return left;
  }

  /** A link by full path, as from `ln -s "$PWD/a"`, must lead into the user's folder: the fork will be reused. */
  #withLinksHome(edits: Edit[]): Promise<Edit[]> {
    const { objects } = this.#folder().snapshots;
    return Promise.all(
      edits.map(async (edit) => {
        if (edit.after === null || modeOf(edit.after) !== LINK) return edit;
        const target = (await objects.bytes(edit.after)).toString();
        if (!(target + sep).startsWith(this.root + sep)) return edit;
        return {
          ...edit,
          after: await objects.version(LINK, Buffer.from(this.origin + target.slice(this.root.length))),
        };
      }),
    );
  }

  /** Merges all of the worker's changes into the user's folder, or none. After a conflict the fork is on the new base. */
  async merge({ carries, planned }: MergeOptions): Promise<MergeResult> {
    const fork = this.#fork;
    if (!fork) return { merged: [], remarks: [] };
    const folder = this.#folder();
    const { snapshots, directory, store } = folder;
    const { objects } = snapshots;
    const work = await this.#work(fork);
    const unresolved = await this.#unresolved(work.edits);
    if (unresolved.length > 0) return { conflicts: unresolved };
    const isCarried = ({ path }: Edit): boolean => carries(path, this.#written.has(join(fork.root, path)));

    return folder.exclusively(async () => {
      const theirRenames = async (): Promise<Map<string, string>> =>
        (await snapshots.difference(fork.base, (await folder.snapshot()).tree)).renames;
      const edits = await followRenames(objects, directory, work, theirRenames);
      const main = await plan(objects, directory, await this.#withLinksHome(edits.filter(isCarried)));
      if (main.conflicts.length > 0) {
        await this.#rebase(fork, work.renames);
        return { conflicts: main.conflicts };
      }
      const extras = await collectExtras(snapshots, fork.root, fork.extras, work.others);
      const unfiled = await this.#unfiled(fork, work, extras.edits);
      const side = await plan(objects, directory, await this.#withLinksHome(extras.edits.filter(isCarried)));
      const steps = [...main.steps, ...side.steps];
      await this.#noteModes(fork, steps, work.renames);
      const ids = store.db.transaction(() => {
        planned(steps);
        return folder.record(steps.map((step) => ({ ...step, ...this.#author, source: "merge" })));
      });
      const failed = await apply(snapshots, steps);
      store.changes.remove(ids.filter((_, at) => failed.some(({ path }) => path === steps[at]?.path)));
      folder.announce(this.#author.runId);
      // The worker can do nothing about a full disk or a read-only folder.
      const fault = failed.find(({ unwritable }) => unwritable);
      if (fault) throw new BarnError("failed", `Could not write ${fault.path}: ${fault.reason}`);
      if (failed.length > 0) return { conflicts: failed };
      await makeFolders(
        directory,
        unfiled.emptyFolders.filter((path) => carries(path, false)),
      );

      const refused = [...edits, ...extras.edits].filter((edit) => !isCarried(edit));
      const strays = [...extras.strays, ...[...side.conflicts, ...refused].map(({ path }) => path)];
      return { merged: steps.map(({ path }) => path), remarks: await this.#remarks(fork, strays, unfiled) };
    });
  }

  /** A new file arrives with the mode that the worker gave it, and a renamed one with the mode that it had in the project. */
  async #noteModes(fork: Fork, steps: Edit[], renames: Map<string, string>): Promise<void> {
    const { snapshots, directory } = this.#folder();
    const seen = await modesIn(
      fork.root,
      steps.flatMap(({ path, before }) => (before === null ? path : [])),
    );
    for (const [old, mode] of await modesIn(directory, [...renames.keys()])) {
      const path = renames.get(old) ?? old;
      seen.set(path, mode & (seen.get(path) ?? mode));
    }
    await snapshots.modes.note(seen);
  }

  async #remarks(fork: Fork, strays: string[], { repositories, sidelined, misnamed }: Unfiled): Promise<string[]> {
    const remarks = this.#detached
      ? ["Packages that it installed stayed in its own copy. Run the project's install command to get them."]
      : [];
    const destination = join(this.#folder().home.dir, "kept", `${this.#author.sessionId}-${Date.now()}`);
    const keep = async (paths: string[], why: string): Promise<void> => {
      if (paths.length === 0) return;
      await setAside(fork.root, paths, destination);
      const names = paths.slice(0, 10).join(", ") + (paths.length > 10 ? ` and ${paths.length - 10} more` : "");
      remarks.push(`${why}: ${names}. Kept in ${destination}.`);
    };
    await keep(strays, "Not merged, being protected, too large, or ignored and also changed in the project");
    // Its hooks and config would run outside any sandbox, so only the user moves one into the project.
    await keep(repositories, "A repository's files were merged, but not its history");
    await keep(sidelined ? [".git"] : [], "What it stashed, or committed to another branch, was not merged");
    await keep(misnamed, "Not merged, since the name is not UTF-8");
    return remarks;
  }

  /** Makes the rest of a merge that a crash cut off. */
  finishMerge(steps: Edit[]): Promise<Conflict[]> {
    const folder = this.#folder();
    return folder.exclusively(() => apply(folder.snapshots, steps));
  }

  /** For a worker that is continued with its kept fork, while the project has moved on. */
  async catchUp(): Promise<void> {
    const fork = this.#fork;
    if (fork) await this.#rebase(fork, (await this.#work(fork)).renames);
  }

  /** Brings the project's newer changes into the fork, so that the worker resolves a conflict in its own copy. */
  async #rebase(fork: Fork, ownRenames: Map<string, string>): Promise<void> {
    const folder = this.#folder();
    const { objects } = folder.snapshots;
    const { tree } = await folder.snapshot();
    const incoming = await folder.snapshots.difference(fork.base, tree);
    const edits = await followRenames(objects, fork.root, incoming, async () => ownRenames);
    // Deletions go first, since a new file may take the place of a folder, or of its own name in another case.
    edits.sort((a, b) => Number(a.after !== null) - Number(b.after !== null));
    for (const { path, before, after } of edits) {
      const own = await readVersion(objects, fork.root, path);
      const merged = await mergeVersions(objects, before, after, own);
      if ("reason" in merged && !merged.marked) {
        const side =
          own ??
          (await objects.version(FILE, Buffer.from(`You deleted ${path}, but the project has changed it since.\n`)));
        await writeVersion(objects, fork.root, path + SIDE_FILE, side);
      }
      const next = "version" in merged ? merged.version : (merged.marked ?? after);
      if (next !== own) await writeVersion(objects, fork.root, path, next);
    }
    this.#scanned = undefined;
    await fork.moveBase(tree);
  }

  /** Waits for what was begun ahead of need, and gives back a fork that was reserved in vain. */
  async settle(): Promise<void> {
    await this.#scans;
    (await this.#reserved)?.release();
    this.#reserved = undefined;
  }

  /** Only after `settle`, and a merge or `keepIfChanged`. */
  release(): void {
    this.#fork?.release();
    this.#fork = null;
  }

  /** For a task that did not merge: gives the folder that holds its work, or null if it did none. */
  async keepIfChanged(): Promise<string | null> {
    const fork = this.#fork;
    if (!fork) return null;
    try {
      const work = await this.#work(fork);
      const extras = await collectExtras(this.#folder().snapshots, fork.root, fork.extras, work.others);
      if (work.edits.length + extras.edits.length + extras.strays.length > 0) return fork.root;
      const { repositories, sidelined, misnamed } = await this.#unfiled(fork, work, []);
      if (sidelined || repositories.length + misnamed.length > 0) return fork.root;
    } catch {
      // Not knowing is not the same as clean.
      return fork.root;
    }
    this.release();
    return null;
  }
}
