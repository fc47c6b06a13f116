// The OS sandbox of Full-auto: bubblewrap on Linux, Seatbelt on macOS. Both are built from one list of mounts.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { configFolderNames } from "../config/roots.ts";
import type { Home } from "../support/home.ts";
import { expandTilde, followLinks, isInside } from "../support/paths.ts";
import { findFiles } from "../support/ripgrep.ts";
import { credentialFiles, referenceFolders, skillPlace, type Grounds } from "./places.ts";
import { protectedBy, protectedPlaces } from "./protected.ts";

export interface Mount {
  path: string;
  access: "write" | "read" | "none";
}

export interface Confinement {
  /** What goes before a program and its arguments. */
  prefix: string[];
  /** Differs once any mounted path names another file or folder, which a sandbox set up earlier would not cover. */
  identities: string[];
}

const SEATBELT = "/usr/bin/sandbox-exec";
const ISOLATION = [
  "--unshare-pid",
  "--die-with-parent",
  "--cap-drop",
  "ALL",
  "--ro-bind",
  "/",
  "/",
  "--dev",
  "/dev",
  "--proc",
  "/proc",
];

/** Under the user's home. None of them holds settings or programs on the PATH. */
const CACHES =
  `.cache .npm .yarn/berry/cache .bun/install/cache .local/share/pnpm/store .cargo/registry .cargo/git go/pkg
  .m2/repository .gradle/caches .gradle/wrapper .nuget/packages Library/Caches Library/pnpm/store`.split(/\s+/);

function existing(paths: string[], access: Mount["access"]): Mount[] {
  return paths.filter((path) => existsSync(path)).map((path) => ({ path: followLinks(path), access }));
}

/** The project's git folders: two for a linked worktree, and above the project where that is part of a repository. */
function gitFolders({ root, origin }: Grounds): string[] {
  let top = root;
  while (root === origin && !existsSync(join(top, ".git")) && dirname(top) !== top) top = dirname(top);
  const entry = join(top, ".git");
  if (!statSync(entry, { throwIfNoEntry: false })?.isFile()) return [entry];
  const own = resolve(top, readFileSync(entry, "utf8").replace("gitdir:", "").trim());
  const pointer = join(own, "commondir");
  const folders = existsSync(pointer) ? [own, resolve(own, readFileSync(pointer, "utf8").trim())] : [own];
  return folders.filter((folder) => existsSync(join(folder, "HEAD")) && (root === origin || !isInside(origin, folder)));
}

async function protectedPaths({ root, setup }: Grounds): Promise<string[]> {
  const globs = setup.settings.protected;
  const { places, patterns } = protectedPlaces(globs);
  const isCovered = (path: string): boolean => places.some((place) => path.startsWith(`${place}/`));
  const found =
    patterns.length === 0
      ? []
      : await findFiles(root, (path) => !isCovered(path) && !!protectedBy(globs, path), { ignored: true });
  // The highest protected folder, so that no file can be added to it either.
  const highest = (path: string): string =>
    path.includes("/") && protectedBy(globs, dirname(path)) ? highest(dirname(path)) : path;
  return [...new Set([...places, ...found.map(highest)])].map((path) => join(root, path));
}

/** Shallowest first, since a deeper mount overrides. `opens` are guarded places that the user let this command write. */
export async function planMounts(grounds: Grounds, opens: string[]): Promise<Mount[]> {
  const { home, setup, root, origin, readable, scratch } = grounds;
  const ours = followLinks(home.dir);
  const temporary = existing([...new Set(["/tmp", "/var/tmp", home.env["TMPDIR"] || "/tmp"])], "write");
  // A project or a home that lies in a temporary folder does not make its neighbours writable.
  const neighbours = temporary.flatMap(({ path }) =>
    [origin, home.userDir]
      .filter((kept) => isInside(path, kept))
      .map((kept) => join(path, relative(path, kept).split(sep)[0] ?? "")),
  );
  const git = gitFolders(grounds);
  const gitFile = statSync(join(root, ".git"), { throwIfNoEntry: false })?.isFile() ? [join(root, ".git")] : [];
  const extra = setup.settings.sandbox.extra_writable.map((path) => resolve(root, expandTilde(path, home.userDir)));
  const nearest = (path: string): string => (existsSync(path) ? path : nearest(dirname(path)));
  const skills = setup.skills.map(({ path }) => skillPlace(path)).filter((path) => isInside(ours, path));
  const exposed = credentialFiles(grounds).filter((path) => !isInside(ours, path) || root === ours);
  const mounts = [
    ...temporary,
    ...existing([...neighbours, ...(root === origin ? [] : [origin]), ...readable, ...skills], "read"),
    ...existing([ours], "none"),
    ...existing([...CACHES.map((cache) => join(home.userDir, cache)), ...extra, scratch, root, ...git], "write"),
    ...existing(
      git.flatMap((folder) => ["hooks", "config", "config.worktree", "commondir"].map((name) => join(folder, name))),
      "read",
    ),
    ...existing([...gitFile, ...configFolderNames.map((name) => join(root, name))], "read").filter(
      ({ path }) => path !== ours,
    ),
    ...existing(opens.map(nearest), "write").filter(({ path }) => path !== "/" && path !== ours),
    ...existing([...(await protectedPaths(grounds)), ...referenceFolders(grounds)], "read"),
    ...existing(exposed, "none"),
  ];
  const last = new Map(mounts.map((mount) => [mount.path, mount]));
  return [...last.values()].sort((a, b) => a.path.length - b.path.length);
}

/** A folder that is made anew can get the number of the old one, and a file can be linked back under its old name. */
function identity({ path }: Mount): string {
  const stats = statSync(path);
  return `${stats.dev} ${stats.ino} ${(stats.isDirectory() && stats.birthtimeMs) || stats.ctimeMs}`;
}

function bubblewrapArguments(mounts: Mount[], network: boolean): string[] {
  const mounted = mounts.flatMap(({ path, access }) => {
    if (access !== "none") return [access === "write" ? "--bind" : "--ro-bind", path, path];
    return statSync(path).isDirectory() ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path];
  });
  return [...ISOLATION, ...(network ? [] : ["--unshare-net"]), ...mounted, "--"];
}

/** In a profile the last rule that matches wins. */
export function seatbeltProfile(mounts: Mount[], network: boolean): string {
  const rules = mounts.map(({ path, access }) => {
    const place = `(subpath ${JSON.stringify(path)})`;
    if (access === "none") return `(deny file-read-data file-write* ${place})`;
    return `(allow file-read-data ${place}) (${access === "write" ? "allow" : "deny"} file-write* ${place})`;
  });
  const offline = ['(deny network-outbound (remote ip "*:*"))', '(allow network-outbound (remote ip "localhost:*"))'];
  const start = ["(version 1)", "(allow default)", "(deny file-write*)", '(allow file-write* (subpath "/dev"))'];
  return [...start, ...rules, ...(network ? [] : offline)].join("\n");
}

export class Sandbox {
  readonly #home: Home;
  #probe: Promise<string | null> | undefined;
  #program = SEATBELT;

  constructor(home: Home) {
    this.#home = home;
  }

  /** Why no sandbox can start here, or null. */
  async problem(): Promise<string | null> {
    const problem = await (this.#probe ??= this.#try());
    // The user may install one and try again.
    if (problem && process.platform === "linux") this.#probe = undefined;
    return problem;
  }

  async confine(grounds: Grounds, opens: string[]): Promise<Confinement> {
    // A package manager cannot make its cache from inside, where the home folder is read-only.
    for (const cache of CACHES.slice(0, 2).map((name) => join(this.#home.userDir, name))) {
      if (existsSync(cache)) continue;
      try {
        mkdirSync(cache);
      } catch {
        // Then it could not have made it outside either.
      }
    }
    const mounts = await planMounts(grounds, opens);
    const network = grounds.setup.settings.sandbox.allow_network;
    const args =
      process.platform === "darwin" ? ["-p", seatbeltProfile(mounts, network)] : bubblewrapArguments(mounts, network);
    return { prefix: [this.#program, ...args], identities: mounts.map(identity) };
  }

  async #try(): Promise<string | null> {
    if (process.platform === "darwin") return this.#run(["-p", "(version 1) (allow default)", "/usr/bin/true"]);
    if (process.platform !== "linux") return "this system has none that Barnraiser can use";
    const folders = (this.#home.env["PATH"] ?? "")
      .split(delimiter)
      .filter((folder) => isAbsolute(folder) && !folder.includes("node_modules"));
    const program = folders.map((folder) => join(folder, "bwrap")).find((path) => existsSync(path));
    if (!program) return "bubblewrap is not installed";
    this.#program = program;
    return this.#run([...ISOLATION, "/bin/sh", "-c", ":"]);
  }

  #run(args: string[]): Promise<string | null> {
    return new Promise((settle) => {
      execFile(this.#program, args, { timeout: 10_000 }, (error, _out, complaint) =>
        settle(error && (complaint.trim() || error.message)),
      );
    });
  }
}
