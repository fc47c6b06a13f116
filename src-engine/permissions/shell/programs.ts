// What we know of common programs: when they change nothing, and which of their arguments are files.
import { hasOption, isKnown, literal, operands, type Word } from "./words.ts";

export interface FileUse {
  /** `list` learns only names and sizes. `maybe` is any argument of a program that we do not know. */
  kind: "read" | "list" | "write" | "remove" | "maybe";
  word: Word;
  /** It reads the files below: `all`, all and through `links`, those `tracked` by git, or those tracked and `visible`. */
  sweep?: "all" | "links" | "tracked" | "visible";
  /** Globs that narrow a sweep. One that starts with `!` leaves files out. */
  only?: string[];
}

const names = (text: string): Set<string> => new Set(text.trim().split(/\s+/));

/** They change nothing and open no file, whatever their arguments. */
const INERT = names(`echo true false : pwd whoami id uname basename dirname seq sleep tr which type expr nproc uptime
  exit return break continue wait shift`);
const LISTERS = names("ls stat du df realpath readlink test [ tree find cd pushd");
const READERS = names(`cat head tail wc nl tac rev cut paste fold column comm cmp diff od hexdump strings md5sum sha1sum
  sha256sum sha512sum shasum cksum grep egrep fgrep rg jq sort uniq sed awk file base64 xxd`);
const REMOVERS = names("rm rmdir unlink mv shred");
const WRITERS = names("touch mkdir tee truncate chmod chown chgrp");
const COPIERS = names("cp ln install rsync");
const VERSIONED = names("node npm pnpm python python3 pip pip3 ruby java gcc clang make git tsc bash");
const GREPS = names("grep egrep fgrep rg");

const SED_ADDRESS = String.raw`(\d+|\$|/[^/\\\[]*/)`;
const SED_STEP = String.raw`(${SED_ADDRESS}(,(\+\d+|${SED_ADDRESS}))?)?\s*([pdq=]|s/[^/\\\[]*/[^/\\]*/[gpiI\d]*)`;
const SED_SCRIPT = new RegExp(String.raw`^${SED_STEP}(;\s*${SED_STEP})*;?$`);

const plain = (args: string[]): string[] => operands(args.map(literal)).map(({ text }) => text);

const namesNoVariable = (args: string[]): boolean => !args.some((arg) => /^-[vR]$/.test(arg));

/** Programs that change nothing only with some arguments. */
const CONDITIONS: Record<string, (args: string[]) => boolean> = {
  find: (args) => !args.some((arg) => /^-(exec|ok|delete|fprint|fls|files0|L$|follow)/.test(arg)),
  sort: (args) => !hasOption(args, "oT", "output", "compress-program", "temporary-directory", "files0-from"),
  uniq: (args) => plain(args).length <= 1,
  xxd: (args) => plain(args).length <= 1,
  tree: (args) => !hasOption(args, "oR"),
  file: (args) => !hasOption(args, "Cf", "compile", "files-from"),
  base64: (args) => !hasOption(args, "o", "output"),
  wc: (args) => !hasOption(args, "", "files0-from"),

  rg: (args) => !hasOption(args, "z", "pre", "hostname-bin", "search-zip"),
  date: (args) => args.every((arg) => /^(\+|-u$|-R$|-I|--iso|--utc)/.test(arg)),
  printf: (args) => !/^-v|%[^a-zA-Z%]*n/.test(args[0] ?? ""),
  test: namesNoVariable,
  "[": namesNoVariable,
  set: (args) => args.length > 0 && args.every((arg) => /^([-+][euxo]+|pipefail)$/.test(arg)),
  read: (args) => args.every((arg) => /^(-r|[a-z_][a-z\d_]*)$/.test(arg)),
  sed: (args) =>
    args.every((arg) => !arg.startsWith("-") || /^-[nEr]+$/.test(arg)) && SED_SCRIPT.test(plain(args)[0] ?? ""),
  awk: (args) =>
    args.every((arg) => !/^-[^F]/.test(arg)) && !args.some((arg) => /system|getline|ARG[VC]|[|>@]|\\\n/.test(arg)),
  git: gitChangesNothing,
};

const GIT_READERS = names(`status diff log show blame rev-parse rev-list ls-files ls-tree cat-file describe shortlog
  merge-base grep show-ref for-each-ref name-rev diff-tree check-ignore count-objects version`);

/** Splits git's own options from its subcommand. */
export function gitParts(args: string[]): { options: string[]; rest: string[] } {
  let at = 0;
  while (args[at]?.startsWith("-")) {
    at += /^(-[Cc]|--(git-dir|work-tree|namespace|config-env|attr-source))$/.test(args[at] ?? "") ? 2 : 1;
  }
  return { options: args.slice(0, at), rest: args.slice(at) };
}

function gitChangesNothing(args: string[]): boolean {
  const {
    options,
    rest: [verb = "", ...rest],
  } = gitParts(args);
  if (
    !options.every((option, at) => /^(-C|-P|--no-pager|--no-optional-locks)$/.test(option) || options[at - 1] === "-C")
  ) {
    return false;
  }
  if (hasOption(rest, verb === "grep" ? "O" : "", "output", "ext-diff", "open-files-in-pager", "help")) return false;
  const listing =
    /^(-[arvl]+|-n\d*|--(list|all|remotes|verbose|show-current|no-color|(no-)?merged|contains|(sort|format)=.*))$/;
  switch (verb) {
    case "branch":
    case "tag": {
      const lists = rest.some((arg) => /^(-l|--list|--contains|--(no-)?merged)$/.test(arg));
      return rest.every((arg) => (arg.startsWith("-") ? listing.test(arg) : lists));
    }
    case "remote":
      return rest.every((arg) => arg === "-v") || rest[0] === "get-url";
    case "config":
      return (
        /^(--get|--get-all|--list|-l|get|list)$/.test(rest[0] ?? "") &&
        !rest.slice(1).some((arg) => arg.startsWith("-"))
      );
    case "stash":
    case "worktree":
    case "reflog":
      return /^(list|show)$/.test(rest[0] ?? "") || (verb === "reflog" && rest.length === 0);
    default:
      return GIT_READERS.has(verb);
  }
}

export function changesNothing(program: string, args: Word[]): boolean {
  if (INERT.has(program)) return true;
  // After its format, printf's arguments are only text.
  const texts = (program === "printf" ? args.slice(0, 1) : args).map(({ path }) => path);
  if (!texts.every(isKnown)) return false;
  if (VERSIONED.has(program) && texts.join() === "--version") return true;
  // A glob can turn into any number of operands, and the second is what these two write.
  if ((program === "uniq" || program === "xxd") && args.some(({ glob }) => glob)) return false;
  if (Object.hasOwn(CONDITIONS, program)) return CONDITIONS[program]?.(texts) ?? false;
  return LISTERS.has(program) || READERS.has(program);
}

/** The values of an option, written `-o X`, `-oX`, `--output X` or `--output=X`. */
function valuesOf(args: Word[], short: string, long: string): Word[] {
  const option = new RegExp(`^(--${long}(=|$)${short && `|-[a-zA-Z]*?${short}`})`);
  return args.flatMap((word, at) => {
    const length = option.exec(word.text)?.[0].length;
    if (length === undefined) return [];
    return length < word.text.length ? [literal(word.path.slice(length))] : args.slice(at + 1, at + 2);
  });
}

const as = (kind: FileUse["kind"], words: Word[]): FileUse[] => words.map((word) => ({ kind, word }));

/** What follows the `=` of `--file=x` or `if=x`, or the `@` of `@x`. */
function attached(args: Word[]): Word[] {
  return args.flatMap(({ path }) => /^(?:[\w-]+=@?|@)(.+)/.exec(path)?.slice(1).map(literal) ?? []);
}

function sweepOf(program: string, args: string[], hasGlob: boolean): FileUse["sweep"] {
  if (program === "git") return hasOption(args, "", "no-index", "no-exclude-standard") ? "all" : "tracked";
  if (program !== "rg") {
    if (hasOption(args, "R", "dereference-recursive")) return "links";
    return hasOption(args, "rd", "recursive", "directories") ? "all" : undefined;
  }
  if (hasOption(args, "L", "follow")) return "links";
  if (hasGlob || hasOption(args, "u", "no-ignore", "no-ignore-vcs")) return "all";
  return hasOption(args, ".", "hidden") ? "tracked" : "visible";
}

function searched(program: string, args: Word[]): FileUse[] {
  const texts = args.map(({ text }) => text);
  const valued =
    program === "rg" ? /^(-[a-zA-Z]*[efABCmgtT]|--(regexp|glob|type))$/ : /^(-[a-zA-Z]*[efABCm]|--regexp)$/;
  const patternGiven = hasOption(texts, "ef", "regexp", "file", "files");
  const files = operands(args, valued).slice(patternGiven ? 0 : 1);
  const lists = as("read", valuesOf(args, "f", "file"));
  const only = (program === "rg" ? valuesOf(args, "g", "i?glob") : valuesOf(args, "", "include")).map(
    ({ text }) => text,
  );
  const sweep = sweepOf(program, texts, only.length > 0);
  const quiet = texts.some((text) => /^(-[rRniwEF]*[lq][rRniwEF]*|--files|--files-with-matches)$/.test(text));
  if (program !== "rg") only.push(...valuesOf(args, "", "exclude").map(({ text }) => `!${text}`));
  if (!sweep || quiet) return [...lists, ...as("read", files)];
  const roots = files.length > 0 ? files : [literal(".")];
  return [...lists, ...roots.map((word): FileUse => ({ kind: "read", word, sweep, only }))];
}

function gitFiles(args: Word[]): FileUse[] {
  const [verb, ...rest] = args.slice(gitParts(args.map(({ text }) => text)).options.length);
  const written = as("write", valuesOf(rest, "", "output"));
  if (verb?.text === "grep") return searched("git", rest);
  const paths = operands(rest, /^(-[a-z]*m|--message|--grep|-[SG])$/);
  if (/^(rm|mv|restore|checkout)$/.test(verb?.text ?? "")) return as("write", paths);
  if (/^(status|add|ls-files|check-ignore)$/.test(verb?.text ?? "")) return as("list", paths);
  // `HEAD:.env` names a file too.
  const inRevisions = paths.flatMap(({ path }) => /^[^\s:]*:([^/].*)/.exec(path)?.slice(1).map(literal) ?? []);
  return [...written, ...as("read", inRevisions), ...as("maybe", [...paths, ...attached(rest)])];
}

export function filesUsed(program: string, args: Word[]): FileUse[] {
  if (INERT.has(program) || program === "printf" || program === "read") return [];
  if (program === "git") return gitFiles(args);
  if (GREPS.has(program)) return searched(program, args);
  const texts = args.map(({ text }) => text);
  if (program === "find") {
    const paths = args.filter(({ text }) => !/^-[HLP]$/.test(text));
    const end = paths.findIndex(({ text }) => /^[-(!]/.test(text));
    return as(texts.includes("-delete") ? "write" : "list", end < 0 ? paths : paths.slice(0, end));
  }
  const files = operands(args, /^(cut|paste|sort|column|awk)$/.test(program) ? /^-[dtF]$/ : undefined);
  if (LISTERS.has(program)) return as("list", files);
  if (program === "mv") {
    const targets = [...valuesOf(args, "t", "target-directory"), ...files.slice(-1)];
    return [...as("remove", files.slice(0, -1)), ...as("read", files.slice(0, -1)), ...as("write", targets)];
  }
  if (REMOVERS.has(program)) return as("remove", files);
  if (WRITERS.has(program)) return as("write", files);
  if (COPIERS.has(program)) {
    const folder = program === "cp" ? valuesOf(args, "t", "target-directory") : [];
    return [
      ...as("read", folder.length > 0 ? files : files.slice(0, -1)),
      ...as("write", folder.length > 0 ? folder : files.slice(-1)),
    ];
  }
  if (program === "dd")
    return args.flatMap((word) => as(word.text.startsWith("of=") ? "write" : "maybe", attached([word])));
  if (/^(sed|perl)$/.test(program) && texts.some((text) => /^(-[a-zA-Z0]*i|--in-place)/.test(text))) {
    return as("write", files.filter(({ text }) => text !== "").slice(1));
  }
  const written = /^(sort|curl)$/.test(program) ? as("write", valuesOf(args, "o", "output")) : [];
  if (program === "diff" && files.length > 0) return files.map((word) => ({ kind: "read", word, sweep: "all" }));
  // The first operand of these is a script, which can look like a path.
  const certain = READERS.has(program) && !/^(sed|awk|jq)$/.test(program);
  return [...written, ...as(certain ? "read" : "maybe", files), ...as("maybe", attached(args))];
}

const SUBCOMMANDS =
  /^(git (add|commit|fetch|switch)|(npm|pnpm|yarn|bun) (test|run [\w:.-]+)|(cargo|go|dotnet) (test|build|check|vet|clippy|fmt)|pytest|tsc|mkdir)(?= |$)/;

/** The start of a command that is safe to allow with any arguments. Nothing that deletes or interprets has one. */
export function routinePrefix(command: string): string | undefined {
  return SUBCOMMANDS.exec(command)?.[0];
}
