// Puts each command and file of a shell line before the policy.
import { existsSync, globSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";

import { isInside } from "../../support/paths.ts";
import { findFiles } from "../../support/ripgrep.ts";
import { guardOn, isExempt, locate, placeUnder, type Place } from "../places.ts";
import type { Objection, Policy } from "../policy.ts";
import { protectedPlaces } from "../protected.ts";
import { matches, UNKNOWN } from "../rules.ts";
import { analyse, type ShellLine } from "./analyse.ts";
import { routinePrefix } from "./programs.ts";
import { isKnown } from "./words.ts";

export interface Review {
  objections: Objection[];
  /** It changes no file, so it needs no fork and no snapshot. */
  readOnly: boolean;
  /** The guarded places that it writes. Once that is permitted, the sandbox must let it. */
  opens: string[];
}

type NamedFile = ShellLine["files"][number];

const MAX_PATH = 1024;
const MAX_MATCHES = 2000;

/** Null where the path, or the folder that it starts from, cannot be known. */
function pathsOf({ word }: NamedFile, folder: string): string[] | null {
  if (!isKnown(word.path) || (!isKnown(folder) && !isAbsolute(word.path))) return null;
  if (!word.glob) return [word.path];
  // Bash reads `**` as `*`. A pattern that can walk far, or that has bash's own syntax, is not followed.
  const pattern = word.path.replace(/\*+/g, "*");
  if (/[{(\\]/.test(pattern) || (pattern.match(/[*?[][^/]*/g)?.length ?? 0) > 3) return null;
  const found = globSync(pattern, { cwd: isKnown(folder) ? folder : "/" });
  if (found.length > MAX_MATCHES || found.some((path) => path.startsWith("-"))) return null;
  return found.length > 0 ? found : [word.path];
}

/** A search through a folder asks if it would come upon a file that asks. */
async function swept(policy: Policy, { sweep, only = [] }: NamedFile, place: Place): Promise<Objection | undefined> {
  if (!sweep || !existsSync(place.real) || !statSync(place.real).isDirectory()) return undefined;
  const wanted = only.filter((glob) => !glob.startsWith("!"));
  const isReached = (path: string): boolean =>
    !(sweep === "visible" && /(^|\/)\./.test(path)) &&
    !only.some((glob) => glob.startsWith("!") && matches(glob.slice(1), basename(path))) &&
    (wanted.length === 0 || wanted.some((glob) => /[{/]/.test(glob) || matches(glob, basename(path))));
  const isGuarded = (path: string): boolean =>
    sweep === "links"
      ? policy.read("read", locate(policy.at, path, place.real)) !== undefined
      : policy.withholds("read", placeUnder(place, path));
  const options = { ignored: sweep === "all" || sweep === "links", follow: sweep === "links" };
  const [first] = await findFiles(place.real, (path) => isReached(path) && isGuarded(path), options);
  const objection = first === undefined ? undefined : policy.read("read", locate(policy.at, first, place.real));
  return (
    objection && { ...objection, reason: `${objection.reason}, and this search would read it (the grep tool skips it)` }
  );
}

/** Removing a link leaves its target alone. */
function placeOf({ at }: Policy, { kind }: NamedFile, path: string, folder: string): Place {
  const isEntry = kind === "remove" && !/(^|\/)\.{0,2}$/.test(path);
  const parent = isEntry ? locate(at, dirname(path), folder) : undefined;
  return parent?.inside ? placeUnder(parent, basename(path)) : locate(at, path, folder);
}

/** An argument that names no file is often a pattern, a URL's path or a separator. */
function isRead({ kind, redirect }: NamedFile, place: Place): boolean {
  if (kind === "maybe") return place.real !== "/" && existsSync(place.real);
  return Boolean(redirect) || place.inside || existsSync(place.real);
}

function holdsProtected({ at }: Policy, place: Place): Objection | undefined {
  const held = protectedPlaces(at.setup.settings.protected).places.find(
    (name) => isInside(place.real, join(at.root, name)) && existsSync(join(at.root, name)),
  );
  return held ? { verdict: "deny", reason: `${held} is protected` } : undefined;
}

export async function reviewLine(policy: Policy, line: string, sandboxed: boolean): Promise<Review> {
  const { at } = policy;
  const { commands, files } = analyse(line, at.root, { HOME: at.home.userDir, SCRATCH: at.scratch });
  const objections = [
    policy.line(line),
    ...commands.map((command) => policy.command(command, routinePrefix(command.text ?? ""))),
  ];
  let readOnly = commands.every(({ harmless }) => harmless);
  const opens: string[] = [];

  const consider = async (file: NamedFile, place: Place): Promise<void> => {
    if (file.kind === "write" || file.kind === "remove") {
      readOnly &&= isExempt(at, place);
      objections.push(policy.write("write", place, !file.redirect));
      if (file.kind === "remove") objections.push(holdsProtected(policy, place));
      if (!isExempt(at, place) && guardOn(at, place, "write"))
        opens.push(file.kind === "remove" ? join(place.real, "..") : place.real);
    } else if (isRead(file, place)) {
      const objection = policy.read("read", place, file.kind === "list" ? "list" : "read");
      objections.push(objection ?? (await swept(policy, file, place)));
    }
  };

  for (const file of files) {
    for (const folder of file.word.path.length > MAX_PATH && file.kind === "maybe" ? [] : file.folders) {
      const paths = pathsOf(file, folder);
      for (const path of paths ?? []) await consider(file, placeOf(policy, file, path, folder));
      if (paths) continue;
      readOnly = false;
      // Of `logs/$name` we know the folder, and can judge that much.
      const start = isKnown(folder) && !isKnown(file.word.path) ? file.word.path.split(UNKNOWN)[0] : undefined;
      if (start?.includes("/") && file.kind !== "maybe") {
        const guess = { ...file, sweep: undefined };
        const isWrite = file.kind === "write" || file.kind === "remove";
        await consider(guess, locate(at, isWrite ? `${start}…` : start.replace(/[^/]*$/, ""), folder));
      }
      const writes = file.redirect && file.kind === "write";
      // A command with an unknown argument is not read-only, so it has had to get permission of its own.
      const covered = !file.redirect && !isKnown(file.word.path);
      if (covered || (at.mode === "auto" && (sandboxed || !writes || start))) continue;
      const reason = `the file that it ${writes ? "writes" : "uses"} cannot be known beforehand`;
      objections.push(policy.ceiling(reason) ?? { verdict: "ask", reason });
    }
  }
  return { objections: objections.filter((objection) => objection !== undefined), readOnly, opens };
}
