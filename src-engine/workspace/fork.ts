// A private copy of the user's live files, for one worker. Forks are reused, so only what differs is written.
import { copyFile, link, mkdir, realpath, rm, symlink, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import type { Extras, ForkRow } from "../store/rows.ts";
import { newId } from "../support/ids.ts";
import { statOf } from "./disk.ts";
import { bringExtras, CACHES, listIgnored } from "./extras.ts";
import type { Folder } from "./folder.ts";
import { ALWAYS_IGNORED, RAW_ATTRIBUTES, type Snapshot, type Tree } from "./snapshots.ts";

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

export class Fork implements Tree {
  readonly id: string;
  /** Holds the files, in a folder named as the user's, and our index beside them. */
  readonly slot: string;
  readonly root: string;
  readonly index: string;
  base: string;
  extras: Extras;
  /** The snapshot that it was made from, and the ignored paths that it lacks. Unknown after a restart. */
  made: { from: Snapshot; absent: string[] } | undefined;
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
      const [cleared, taken] = await Promise.allSettled([fork.#clear(), folder.snapshot()]);
      if (taken.status === "rejected") throw taken.reason;
      if (cleared.status === "rejected") throw cleared.reason;
      const snapshot = taken.value;
      const [ignored, repository] = await Promise.all([
        listIgnored(snapshots, snapshots.own),
        findRepository(folder),
        snapshots.git(["read-tree", "--reset", "-u", snapshot.tree], fork),
      ]);
      const [{ extras, absent }] = await Promise.all([
        bringExtras(snapshots, fork.root, [...ignored, ...snapshot.skipped.keys()]),
        fork
          .#makeRepository(snapshot.tree, repository)
          .then(() => link(fork.index, join(fork.root, ".git/index")).catch(() => {})),
        fork.#linkHoistedPackages(),
      ]);
      Object.assign(fork, { base: snapshot.tree, extras, made: { from: snapshot, absent } });
      store.forks.update(row.id, { base: snapshot.tree, extras });
      return fork;
    } catch (error) {
      store.forks.update(row.id, { sessionId: null });
      throw error;
    }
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
