// Puts each command and file of a shell line before the policy.
import { existsSync, globSync, statSync } from "node:fs";
import { basename, isAbsolute, join } from "node:path";
import { isSecretFile } from "../../config/secret-files.ts";
import { isInside } from "../../support/paths.ts";
import { findFiles } from "../../support/ripgrep.ts";
import { guardOn, isExempt, locate, type Place } from "../places.ts";
import type { Objection, Policy } from "../policy.ts";
import { protectedPlaces } from "../protected.ts";
import { matches } from "../rules.ts";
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

async function sweptSecret(
  policy: Policy,
  { sweep, only = [] }: NamedFile,
  place: Place,
): Promise<Objection | undefined> {
  if (!sweep || !existsSync(place.real) || !statSync(place.real).isDirectory()) return undefined;
  const wanted = only.filter((glob) => !glob.startsWith("!"));
  const isWanted = (name: string): boolean =>
    wanted.length === 0 || wanted.some((glob) => /[{/]/.test(glob) || matches(glob, basename(name)));
  const reached = await findFiles(place.real, (name) => isSecretFile(name) && isWanted(name), sweep === "all");
  const objection = reached.map((name) => policy.read("read", locate(policy.at, name, place.real))).find(Boolean);
  return (
    objection && { ...objection, reason: `${objection.reason}, and this search would read it (the grep tool skips it)` }
  );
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
    } else if (file.kind !== "maybe" || (place.real !== "/" && existsSync(place.real))) {
      const objection = policy.read("read", place, file.kind === "list" ? "list" : "read");
      objections.push(objection ?? (await sweptSecret(policy, file, place)));
    }
  };

  for (const file of files) {
    for (const folder of file.word.path.length > MAX_PATH && file.kind === "maybe" ? [] : file.folders) {
      const paths = pathsOf(file, folder);
      for (const path of paths ?? []) await consider(file, locate(at, path, folder));
      if (paths) continue;
      readOnly = false;
      const writes = file.redirect && file.kind === "write";
      // A command with an unknown argument is not read-only, so it has had to get permission of its own.
      const covered = !file.redirect && !isKnown(file.word.path);
      if (covered || (at.mode === "auto" && (sandboxed || !writes))) continue;
      const reason = `the file that it ${writes ? "writes" : "uses"} cannot be known beforehand`;
      objections.push(policy.ceiling(reason) ?? { verdict: "ask", reason });
    }
  }
  return { objections: objections.filter((objection) => objection !== undefined), readOnly, opens };
}
