// Where a path leads, and which places need a question in every mode.
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, posix, relative, resolve, sep } from "node:path";
import { referencesOf } from "../config/references.ts";
import { configFolderNames, searchRoots } from "../config/roots.ts";
import { isSecretFile } from "../config/secret-files.ts";
import type { Setup } from "../config/setup.ts";
import type { Home } from "../support/home.ts";
import { expandTilde, followLinks, isInside, slashed } from "../support/paths.ts";

/** The folders of one agent's call. */
export interface Grounds {
  home: Home;
  setup: Setup;
  root: string;
  /** The user's own folder, which differs from `root` in a fork. */
  origin: string;
  /** More folders that it may read. */
  readable: readonly string[];
  /** The session's own, with links resolved. Saved output is in it too. */
  scratch: string;
}

export interface Place {
  /** Absolute, with links resolved. */
  real: string;
  inside: boolean;
  /** Relative to the project if inside it, else absolute. */
  name: string;
  /** `name`, and the same before links were resolved. */
  names: string[];
}

const DEVICES = /^\/dev\/(null|zero|u?random|stdin|stdout|stderr|fd\/\d+)$/;

/** Git Bash writes `C:\x` as `/c/x`. */
function native(path: string): string {
  return process.platform === "win32" ? path.replace(/^\/([a-z])(\/|$)/i, "$1:/") : path;
}

export function locate({ root, home }: Pick<Grounds, "root" | "home">, given: string, folder = root): Place {
  if (DEVICES.test(given)) return { real: given, inside: false, name: given, names: [given] };
  const path = native(expandTilde(given, home.userDir));
  // Not `join`: it would cancel `link/..` before the link is followed.
  const real = followLinks(isAbsolute(path) ? path : folder + sep + path);
  const nameOf = (absolute: string): string =>
    slashed(isInside(root, absolute) ? relative(root, absolute) || "." : absolute);
  const name = nameOf(real);
  return { real, inside: isInside(root, real), name, names: [...new Set([name, nameOf(resolve(folder, path))])] };
}

/** A path below a folder, taken as written. */
export function placeUnder(folder: Place, path: string): Place {
  const names = folder.names.map((name) => posix.join(name, path));
  return { real: join(folder.real, path), inside: folder.inside, name: posix.join(folder.name, path), names };
}

export function isExempt({ scratch }: Grounds, { real }: Place): boolean {
  return DEVICES.test(real) || isInside(scratch, real);
}

/** The folder of a skill that has one, else its file. */
export function skillPlace(path: string): string {
  return followLinks(/[\\/]skill\.md$/i.test(path) ? dirname(path) : path);
}

export function referenceFolders({ home, setup }: Grounds): string[] {
  return referencesOf(home, setup).map(([, folder]) => folder);
}

const credentials = new WeakMap<Setup, string[]>();

/** Files of ours and of ByteBarn's that can hold keys. */
export function credentialFiles({ home, setup }: Grounds): string[] {
  let files = credentials.get(setup);
  if (!files) {
    const roots = searchRoots(home, null).filter(({ dialect }) => dialect === "barn" || dialect === "bytebarn");
    const present = roots.filter(({ path }) => path === home.dir || existsSync(path));
    files = present.flatMap(({ path }) => ["auth.json", "config.json"].map((name) => followLinks(join(path, name))));
    credentials.set(setup, files);
  }
  return files;
}

/** Why this place asks in every mode, if it does. */
export function guardOn(grounds: Grounds, place: Place, kind: "read" | "list" | "write"): string | undefined {
  const { name, names, real, inside } = place;
  if (kind === "read" && names.some(isSecretFile)) return `${name} may hold secrets`;
  const ours = followLinks(grounds.home.dir);
  if (inside && isInside(ours, real) && isInside(grounds.root, ours)) return `${name} is in Barnraiser's own folder`;
  if (!inside) {
    const open = (): string[] => [
      grounds.origin,
      ...grounds.readable,
      ...referenceFolders(grounds),
      ...grounds.setup.skills.map(({ path }) => skillPlace(path)),
    ];
    return kind !== "write" && open().some((folder) => isInside(folder, real))
      ? undefined
      : `${name} is outside the project`;
  }
  if (kind !== "write") return undefined;
  const segments = names.filter((each) => !isAbsolute(each)).flatMap((each) => each.toLowerCase().split("/"));
  if (segments.at(-1) === ".mcp.json") return `${name} names programs that agents start`;
  if (segments.includes(".git")) return `${name} belongs to git`;
  const folders = configFolderNames.map((folder) => join(grounds.root, folder)).filter((folder) => existsSync(folder));
  const linked = folders.some((folder) => isInside(followLinks(folder), real));
  return linked || segments.some((segment) => configFolderNames.includes(segment))
    ? `${name} is in a config folder`
    : undefined;
}
