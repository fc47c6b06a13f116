// A private copy of the user's live files, for one worker. Forks are reused, so only what differs is written.
import { copyFile, link, mkdir, realpath, rm, symlink, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Extras, ForkRow } from "../store/rows.ts";
import { newId } from "../support/ids.ts";
import { statOf } from "./disk.ts";
import { bringExtras, CACHES, listIgnored } from "./extras.ts";
import type { Folder } from "./folder.ts";
import { ALWAYS_IGNORED, RAW_ATTRIBUTES, stampOf, type Snapshot, type Tree } from "./snapshots.ts";

interface Repository {
  head: string;
  gitDir: string;
}

/** The user's repository, if the working folder is its top and it has a commit. */
async function findRepository({ snapshots, directory }: Folder): Promise<Repository | null> {
  const [gitDir, prefix, head] = (
    await snapshots.askRepository(["rev-parse", "--git-common-dir", "--show-prefix", "HEAD"])
  ).split("\n");
  return gitDir && !prefix && head?.length === 40 ? { head, gitDir: resolve(directory, gitDir) } : null;
}

/** As `Promise.all`, but a failure waits for the rest, so that nothing is still at work in a fork that is given up. */
async function allEnded<T extends readonly unknown[] | []>(
  jobs: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  await Promise.allSettled(jobs);
  return Promise.all(jobs);
}

const stampAt = (path: string): Promise<string> => statOf(path).then((stats) => (stats ? stampOf(stats) : ""));

/** The paths of the user's folder that a snapshot leaves out, each with its stamp. */
async function lacking({ snapshots, directory }: Folder, { skipped }: Snapshot): Promise<Map<string, string>> {
  const paths = [...(await listIgnored(snapshots, snapshots.own)), ...skipped.keys()];
  return new Map(await Promise.all(paths.map(async (path) => [path, await stampAt(join(directory, path))] as const)));
}

export class Fork implements Tree {
  readonly id: string;
  /** Holds the files, in a folder named as the user's, and our index beside them. */
  readonly slot: string;
  readonly root: string;
  readonly index: string;
  base: string;
  extras: Extras;
  /** The ignored paths that it lacks. Unknown after a restart. */
  absent: string[] = [];
  #made: { from: Snapshot; given: Map<string, string> } | undefined;
  readonly #folder: Folder;

  private constructor(folder: Folder, row: ForkRow, slot: string) {
    this.#folder = folder;
    this.id = row.id;
    this.slot = slot;
    this.root = join(slot, "files", basename(folder.directory));
    this.index = join(slot, "index");
    this.base = row.base ?? "";
    this.extras = row.extras ?? { copies: {}, mirrors: [] };
  }

  static async #at(folder: Folder, row: ForkRow): Promise<Fork> {
    const fork = new Fork(folder, row, join(await realpath(folder.home.dir), "forks", row.id));
    // A git that was killed leaves its lock.
    await rm(`${fork.index}.lock`, { force: true });
    return fork;
  }

  /** The fork that holds a session's unmerged work, if there is one. */
  static async find(folder: Folder, sessionId: string): Promise<Fork | null> {
    const [row] = folder.store.forks.select("WHERE sessionId = ?", sessionId);
    const fork = row?.base ? await Fork.#at(folder, row) : null;
    if (fork && (await statOf(fork.root))) return fork;
    if (row) folder.store.forks.update(row.id, { sessionId: null });
    return null;
  }

  static hasIdle({ store, directory }: Folder): boolean {
    return store.forks.select("WHERE directory = ? AND sessionId IS NULL LIMIT 1", directory).length > 0;
  }

  static async make(folder: Folder, sessionId: string): Promise<Fork> {
    const { store, snapshots, directory } = folder;
    const row = store.db.transaction(() => {
      const claim = { sessionId, base: null, extras: null, usedAt: Date.now() };
      const [idle] = store.forks.select(
        "WHERE directory = ? AND sessionId IS NULL ORDER BY usedAt DESC LIMIT 1",
        directory,
      );
      return idle ? store.forks.update(idle.id, claim) : store.forks.insert({ id: newId(), directory, ...claim });
    });
    try {
      const fork = await Fork.#at(folder, row);
      const [, snapshot] = await allEnded([fork.#clear(), folder.snapshot()]);
      const [given, repository] = await allEnded([
        lacking(folder, snapshot),
        findRepository(folder),
        snapshots.git(["read-tree", "--reset", "-u", snapshot.tree], fork),
        fork.#linkHoistedPackages(),
      ]);
      const [{ extras, absent }] = await allEnded([
        bringExtras(snapshots, fork.root, [...given.keys()]),
        fork.#startRepository(snapshot.tree, repository),
      ]);
      Object.assign(fork, { base: snapshot.tree, extras, absent });
      fork.#made = { from: snapshot, given };
      store.forks.update(row.id, { base: snapshot.tree, extras });
      return fork;
    } catch (error) {
      store.forks.update(row.id, { sessionId: null });
      throw error;
    }
  }

  /** Brings a fork that nobody has worked in up to the live files. False if it has to be made afresh. */
  async refresh(): Promise<boolean> {
    const { store, snapshots, directory } = this.#folder;
    const snapshot = await this.#folder.snapshot();
    if (snapshot === this.#made?.from) return true;
    const given = await lacking(this.#folder, snapshot);
    const copies = Object.entries(this.extras.copies);
    const stamps = await Promise.all(copies.map(([path]) => stampAt(join(directory, path))));
    if (!isDeepStrictEqual(given, this.#made?.given) || copies.some(([, { origin }], at) => origin !== stamps[at]))
      return false;
    if (snapshot.tree === this.base) return true;

    store.forks.update(this.id, { base: null });
    // Nobody has worked here, so git can trust the index, and touches only the files that differ.
    const [repository] = await allEnded([
      findRepository(this.#folder),
      snapshots.git(["read-tree", "-m", "-u", snapshot.tree], this),
    ]);
    await this.#startRepository(snapshot.tree, repository);
    this.base = snapshot.tree;
    store.forks.update(this.id, { base: snapshot.tree });
    return true;
  }

  /** For when our own index holds `tree`, and so can serve as the repository's. */
  async #startRepository(tree: string, user: Repository | null): Promise<void> {
    await this.#makeRepository(tree, user);
    await rm(join(this.root, ".git/index"), { force: true });
    await link(this.index, join(this.root, ".git/index")).catch(() =>
      copyFile(this.index, join(this.root, ".git/index")),
    );
  }

  /** Removes all that the last worker left, but for build caches. Neither git nor `rm` follows a link. */
  async #clear(): Promise<void> {
    const isNew = await mkdir(this.root, { recursive: true });
    if (isNew) return;
    await rm(join(this.root, ".git"), { recursive: true, force: true });
    await this.#folder.snapshots.git(["clean", "-ffdxq", ...CACHES.flatMap((name) => ["-e", name])], this);
  }

  /** Gives the fork a repository of its own whose HEAD is its base, so that `git status` and `git diff` show the worker's changes. */
  async #makeRepository(tree: string, user: Repository | null): Promise<void> {
    const { objects } = this.#folder.snapshots;
    const gitDir = join(this.root, ".git");
    const who = `Barnraiser <> ${Math.floor(Date.now() / 1000)} +0000`;
    const commit = `tree ${tree}\n${user ? `parent ${user.head}\n` : ""}author ${who}\ncommitter ${who}\n\nThe project when this task began\n`;
    const files = {
      HEAD: "ref: refs/heads/task\n",
      "refs/heads/task": `${await objects.put("commit", Buffer.from(commit))}\n`,
      "objects/info/alternates": [objects.folder, ...(user ? [join(user.gitDir, "objects")] : []), ""].join("\n"),
      config: `[core]\nfilemode = ${process.platform !== "win32"}\nautocrlf = false\n[gc]\nauto = 0\n`,
      "info/attributes": RAW_ATTRIBUTES,
      "info/exclude": ALWAYS_IGNORED.join("\n"),
    };
    await Promise.all(
      Object.entries(files).map(async ([path, text]) => {
        await mkdir(dirname(join(gitDir, path)), { recursive: true });
        await writeFile(join(gitDir, path), text);
      }),
    );
    if (user) await copyFile(join(user.gitDir, "shallow"), join(gitDir, "shallow")).catch(() => {});
  }

  /** One package of a monorepo finds its dependencies in a folder above it. */
  async #linkHoistedPackages(): Promise<void> {
    const own = join(dirname(this.root), "node_modules");
    await rm(own, { force: true });
    for (let folder = this.#folder.directory; folder !== dirname(folder);) {
      folder = dirname(folder);
      if (await statOf(join(folder, "node_modules"))) return symlink(join(folder, "node_modules"), own, "junction");
    }
  }

  /** Call once the fork's files hold everything that is in `tree`. */
  async moveBase(tree: string): Promise<void> {
    this.base = tree;
    this.#folder.store.forks.update(this.id, { base: tree });
    await rm(join(this.root, ".git"), { recursive: true, force: true });
    await this.#makeRepository(tree, await findRepository(this.#folder));
    await this.#folder.snapshots.git(["read-tree", tree], { root: this.root, index: join(this.root, ".git/index") });
  }

  /** Only for a fork whose work is merged, or that holds none. */
  release(): void {
    this.#folder.store.forks.update(this.id, { sessionId: null, base: null, extras: null, usedAt: Date.now() });
  }
}
