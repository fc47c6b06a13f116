// The private git directory of one working folder. The user's own repository is only ever read.
import { hash } from "node:crypto";
import { constants, existsSync, mkdirSync, renameSync, writeFileSync, rmSync } from "node:fs";
import { access, link, rename, rm } from "node:fs/promises";
import { basename, join, relative, sep } from "node:path";
import { BarnError } from "../protocol/errors.ts";
import type { Edit } from "../store/rows.ts";
import type { Home } from "../support/home.ts";
import { newId } from "../support/ids.ts";
import { isInside } from "../support/paths.ts";
import { foldersAbove, lookAtEach, MAX_FILE_BYTES, statOf } from "./disk.ts";
import { fields, git, withoutGitVariables } from "./git.ts";
import type { Difference } from "./merge.ts";
import { Modes } from "./modes.ts";
import { FILE, Objects } from "./objects.ts";
import { formerSpellings, ignoresCase } from "./spelling.ts";
import { Stillness } from "./stillness.ts";

const MAX_FILES = 200_000;
const MAX_TOTAL_BYTES = 2_000_000_000;
const EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

/** Left out even where no .gitignore says so. With no closing slash, these also match links. */
export const ALWAYS_IGNORED = [
  "node_modules",
  ".venv",
  "__pycache__",
  ".pytest_cache",
  ".mypy_cache",
  ".ruff_cache",
  ".DS_Store",
  "*.barn-tmp",
];
/** The project's .gitattributes would otherwise change line endings, or run filters. */
export const RAW_ATTRIBUTES = "* -text -filter -ident -working-tree-encoding\n";

/** A folder of files, and the index that remembers what was last seen in it. */
export interface Tree {
  root: string;
  index: string;
}

export interface Snapshot {
  tree: string;
  /** Files too large or not readable, each with a stamp that changes when it does. */
  skipped: Map<string, string>;
}

export class TooLarge extends BarnError {}

export const stampOf = ({ size, mtimeMs }: { size: number; mtimeMs: number }): string => `${size} ${mtimeMs}`;

export class Snapshots {
  readonly directory: string;
  readonly gitDir: string;
  readonly objects: Objects;
  readonly modes: Modes;
  readonly #home: Home;
  readonly #owner: () => string;
  #own: Tree | undefined;
  #latest: Snapshot | undefined;
  readonly #stillness: Stillness;
  /** By the root of each tree. */
  readonly #ignoresCase = new Map<string, boolean | undefined>();
  #looksAhead = false;
  #running: Promise<unknown> = Promise.resolve();
  #next: Promise<Snapshot> | undefined;
  #refusal: TooLarge | undefined;
  readonly #closing = new AbortController();

  constructor(home: Home, directory: string, owner: () => string) {
    this.#home = home;
    this.#owner = owner;
    this.directory = directory;
    this.#stillness = new Stillness(directory);
    this.gitDir = join(
      home.dir,
      "snapshots",
      `${basename(directory).slice(0, 40)}-${hash("sha1", directory).slice(0, 12)}`,
    );
    this.objects = new Objects(join(this.gitDir, "objects"));
    this.modes = new Modes(join(this.gitDir, "modes"));
    if (!existsSync(this.gitDir)) this.#create();
    if (isInside(directory, home.userDir)) this.#refusal = new TooLarge("failed", "A home folder is not snapshotted.");
  }

  #create(): void {
    const draft = `${this.gitDir}.${newId()}`;
    for (const folder of ["objects", "refs", "info"]) mkdirSync(join(draft, folder), { recursive: true });
    const ownHome = isInside(this.directory, this.#home.dir)
      ? [`/${relative(this.directory, this.#home.dir).replaceAll(sep, "/")}`]
      : [];
    writeFileSync(join(draft, "HEAD"), "ref: refs/heads/main\n");
    writeFileSync(
      join(draft, "config"),
      `[core]\nlooseCompression = 1\nlongpaths = true\nfilemode = ${process.platform !== "win32"}\n`,
    );
    writeFileSync(join(draft, "folder"), this.directory);
    writeFileSync(join(draft, "info/attributes"), RAW_ATTRIBUTES);
    writeFileSync(join(draft, "info/exclude"), [...ALWAYS_IGNORED, ...ownHome].join("\n"));
    try {
      renameSync(draft, this.gitDir);
    } catch (error) {
      rmSync(draft, { recursive: true });
      if (!existsSync(this.gitDir)) throw error;
    }
  }

  /** Runs git on the private directory. None of the user's git config applies, so no hook or filter can run. */
  git(args: string[], { root, index }: Tree, input?: string): Promise<string> {
    const { PATH, HOME, XDG_CONFIG_HOME, SystemRoot } = this.#home.env;
    const own = {
      GIT_DIR: this.gitDir,
      GIT_WORK_TREE: root,
      GIT_INDEX_FILE: index,
      GIT_CONFIG_NOSYSTEM: "1",
      // Git for Windows understands this name too, and not the system's own.
      GIT_CONFIG_GLOBAL: "/dev/null",
    };
    return git(args, {
      cwd: root,
      env: { PATH, HOME, XDG_CONFIG_HOME, SystemRoot, ...own },
      input,
      signal: this.#closing.signal,
    });
  }

  /** Asks the user's own repository. Gives "" where there is none. */
  askRepository(args: string[]): Promise<string> {
    const env = { ...withoutGitVariables(this.#home.env), GIT_OPTIONAL_LOCKS: "0" };
    return git(["-c", "core.fsmonitor=false", ...args], { cwd: this.directory, env }).catch(() => "");
  }

  get excludes(): string[] {
    const local = join(this.directory, ".git/info/exclude");
    return ["--exclude-standard", ...(existsSync(local) ? [`--exclude-from=${local}`] : [])];
  }

  /** The working folder, with this engine's own index: engines then share no lock, and a crash leaves none. */
  get own(): Tree {
    return { root: this.directory, index: join(this.gitDir, `index-${this.#owner()}`) };
  }

  /** Every folder that holds a file of this snapshot, outermost first. */
  async foldersOf(snapshot: string, tree: Tree): Promise<string[]> {
    return fields(await this.git(["ls-tree", "-r", "-d", "-z", "--name-only", snapshot], tree));
  }

  /** What is neither in the index nor ignored. A folder with no indexed file is named once, with a closing slash. */
  async unindexed(tree: Tree): Promise<string[]> {
    return fields(await this.git(["ls-files", "-z", "--others", "--directory", ...this.excludes], tree));
  }

  /** The folder as it is at some moment after this call. Callers that arrive together share one snapshot. */
  take(): Promise<Snapshot> {
    if (this.#refusal) return Promise.reject(this.#refusal);
    this.#next ??= this.#running.then(() => {
      this.#next = undefined;
      return this.#take();
    });
    this.#running = this.#next.catch((error: unknown) => {
      if (error instanceof TooLarge) this.#refusal = error;
    });
    return this.#next;
  }

  /** Does the work of the next snapshot now, so that it costs nothing if the files stay as they are. */
  async lookAhead(): Promise<void> {
    this.#looksAhead = true;
    if (this.#latest && !this.#stillness.isPossible) return;
    const { tree } = await this.take();
    const watching = this.#running.then(async () => {
      if (!this.#looksAhead || !this.#stillness.isPossible || this.#stillness.isWatching) return false;
      await this.#stillness.watch(await this.foldersOf(tree, this.own), async () =>
        (await this.unindexed(this.own)).filter((path) => path.endsWith("/")),
      );
      return true;
    });
    this.#running = watching.catch(() => {});
    if (await watching) await this.take();
  }

  /** As `take`, but trusting nothing that was taken earlier. */
  takeAfresh(): Promise<Snapshot> {
    this.#stillness.disturb();
    return this.take();
  }

  get isFirst(): boolean {
    return !existsSync(join(this.gitDir, "index"));
  }

  /** Stops watching, once whatever is under way has ended. */
  rest(): void {
    this.#looksAhead = false;
    this.#running = this.#running.then(() => this.#stillness.close());
  }

  async #take(): Promise<Snapshot> {
    const shared = join(this.gitDir, "index");
    let forced: Promise<string> = Promise.resolve("");
    if (!this.#own) {
      this.#own = this.own;
      // git replaces an index by renaming, so a hard link is a copy that keeps its time.
      await link(shared, this.#own.index).catch(() => {});
      forced = this.askRepository(["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]);
    }
    if ((await this.#stillness.sinceLastAsked()) && this.#latest) return this.#latest;
    const known = this.#latest?.tree;
    this.#latest = undefined;
    const snapshot = await this.scan(this.#own, known, forced.then(fields));
    this.#latest = snapshot;
    if (snapshot.tree !== known) {
      const handover = `${this.#own.index}.shared`;
      await link(this.#own.index, handover).then(
        () => rename(handover, shared),
        () => {},
      );
      await rm(handover, { force: true });
    }
    return snapshot;
  }

  async #listIfCaseIsIgnored(tree: Tree): Promise<string> {
    const ignores = this.#ignoresCase.get(tree.root) ?? (await ignoresCase(tree.root));
    this.#ignoresCase.set(tree.root, ignores);
    return ignores === false ? "" : this.git(["ls-files", "-z"], tree);
  }

  /** `former` are paths of the index that only seem to be there still, as their file is now named in another case. */
  async #listChanged(tree: Tree, entered: string[] = []): Promise<{ changed: string[]; former: string[] }> {
    // diff-files also names a file that was only touched, so its mode is seen, and later scans need not read it again.
    const [differing, others, indexed] = await Promise.all([
      this.git(["diff-files", "-z", "--name-only"], tree),
      this.git(["ls-files", "-z", "--others", ...this.excludes], tree),
      this.#listIfCaseIsIgnored(tree),
    ]);
    const paths = [differing, others].flatMap(fields);
    const nested = paths.filter((path) => path.endsWith("/") && !entered.includes(path));
    if (nested.length === 0) {
      const former = others && indexed ? await formerSpellings(tree.root, fields(indexed), fields(others)) : [];
      return { changed: paths, former };
    }
    // git looks inside a nested repository only once the index has an entry there. This one is gone by the end of the scan.
    await this.objects.put("blob", Buffer.alloc(0));
    await this.git(
      ["update-index", "-z", "--replace", "--index-info"],
      tree,
      nested.map((path) => `${FILE} ${EMPTY_BLOB}\t${path}.barn-tmp\0`).join(""),
    );
    return this.#listChanged(tree, [...entered, ...nested]);
  }

  /** Brings a tree's index up to date. `known` is what the index held, and `forced` names ignored files to take in. */
  async scan(tree: Tree, known?: string, forced: Promise<string[]> = Promise.resolve([])): Promise<Snapshot> {
    const { changed, former } = await this.#listChanged(tree);
    const paths = [...new Set([...changed, ...former, ...(await forced)])].filter((path) => !path.endsWith("/"));
    if (paths.length > MAX_FILES) throw new TooLarge("failed", "A folder of over 200,000 files is not snapshotted.");
    const present = new Set<string>();
    const skipped = new Map<string, string>();
    const modes = new Map<string, number>();
    let total = 0;
    const sort = async (path: string): Promise<void> => {
      const file = join(tree.root, path);
      const stats = await statOf(file).catch(() => null);
      if (stats?.isDirectory() && path.endsWith("/")) modes.set(path, stats.mode);
      if (path.endsWith("/") || (!stats?.isFile() && !stats?.isSymbolicLink())) return;
      const readable =
        stats.mode & 0o004 ||
        (await access(file, constants.R_OK).then(
          () => true,
          () => false,
        ));
      if (stats.size > MAX_FILE_BYTES || !readable) return void skipped.set(path, stampOf(stats));
      present.add(path);
      if (stats.isFile()) modes.set(path, stats.mode);
      total += stats.size;
    };
    const isOwn = tree.root === this.directory;
    const wanted = [...new Set(paths).difference(new Set(former)), ...(isOwn ? foldersAbove(paths) : [])];
    await lookAtEach(wanted, sort);
    if (total > MAX_TOTAL_BYTES) throw new TooLarge("failed", "A folder of over 2 GB is not snapshotted.");
    if (known && paths.length === 0) return { tree: known, skipped };
    if (isOwn) await this.modes.note(modes);

    // A folder that became a link still seems to hold its old files.
    const isBehindLink = (path: string): boolean =>
      foldersAbove([path]).some((folder) => present.has(folder.slice(0, -1)));
    const { add = [], drop = [] } = Object.groupBy(paths, (path) =>
      present.has(path) && !isBehindLink(path) ? "add" : "drop",
    );
    const list = (names: string[]): string => names.map((name) => `${name}\0`).join("");
    if (drop.length > 0) await this.git(["update-index", "-z", "--force-remove", "--stdin"], tree, list(drop));
    if (add.length > 0)
      await this.git(["update-index", "-z", "--add", "--remove", "--replace", "--stdin"], tree, list(add));
    return { tree: (await this.git(["write-tree"], tree)).trim(), skipped };
  }

  async difference(from: string, to: string): Promise<Difference> {
    const edits: Edit[] = [];
    const renames = new Map<string, string>();
    const records =
      from === to ? [] : fields(await this.git(["diff-tree", "-r", "-z", "-M", "--raw", from, to], this.own));
    const next = records.values();
    const version = (mode?: string, id?: string): string | null => (mode === "000000" ? null : `${mode} ${id}`);
    for (const record of next) {
      const [oldMode, newMode, oldId, newId, status] = record.slice(1).split(" ");
      const [before, after] = [version(oldMode, oldId), version(newMode, newId)];
      const path = next.next().value ?? "";
      if (!status?.startsWith("R")) {
        edits.push({ path, before, after });
        continue;
      }
      const newPath = next.next().value ?? "";
      renames.set(path, newPath);
      edits.push({ path, before, after: null }, { path: newPath, before: null, after });
    }
    return { edits, renames };
  }

  async close(): Promise<void> {
    this.rest();
    this.#refusal ??= new TooLarge("failed", "Barnraiser is closing.");
    // Whatever is still under way was only looking ahead.
    this.#closing.abort();
    await this.#running;
    for (const ending of this.#own ? ["", ".lock"] : []) await rm(this.own.index + ending, { force: true });
  }
}
