// Programs that run another command, and how to find it among their arguments.
import { UNKNOWN } from "../rules.ts";
import { gitParts } from "./programs.ts";
import { literal, type Word } from "./words.ts";

export interface Wrapped {
  commands?: Word[][];
  /** Shell source. */
  scripts?: string[];
  /** It reads shell source from standard input. */
  stdin?: boolean;
  /** It adds nothing of its own, so only what it runs needs permission. */
  transparent?: boolean;
  /** We cannot tell which argument starts the command, so deny rules are tried from each. */
  anywhere?: boolean;
  /** Its options hide what it runs, so no allow rule covers it. */
  opaque?: boolean;
}

/** What each takes before the command, matched against its arguments with a newline after each. */
const PREFIXES: Record<string, RegExp> = {
  command: /^(-p\n)?/,
  builtin: /^/,
  exec: /^/,
  nohup: /^/,
  time: /^(-p\n)?/,
  nice: /^(-n\n-?\d+\n|-n?\d+\n)?/,
  stdbuf: /^(-[ioe]\n?\w+\n)*/,
  timeout: /^(-[ks]\n?\w+\n|--(foreground|preserve-status|(signal|kill-after)=\w+)\n)*[\d.]+[smhd]?\n/,
  env: /^(-i\n|-u\n\w+\n)*/,
  xargs: /^(-[0rt]+\n|-[nPLd]\n?[^\n]+\n|-I\n?[^\n]+\n)*/,
};

const RUNNERS = new Set(
  `sudo doas su runuser setsid ionice chrt taskset flock watch strace ltrace busybox chroot unshare script parallel
   caffeinate xvfb-run npx bunx uvx pnpm yarn npm uv poetry pipenv bundle conda direnv mise`.split(/\s+/),
);
const PACKAGE_TOOLS = /^(pnpm|yarn|npm|uv|poetry|pipenv|bundle|conda|direnv|mise)$/;
export const SHELLS = /^(sh|bash|dash|ash|zsh|ksh|fish)$/;

function shell(program: string, args: Word[]): Wrapped {
  const texts = args.map(({ text }) => text);
  let at = 0;
  while (/^[-+]/.test(texts[at] ?? "")) at += /^([-+][a-z]*[oO]|--rcfile|--init-file)$/.test(texts[at] ?? "") ? 2 : 1;
  const options = texts.slice(0, at);
  const has = (letter: string): boolean =>
    options.some((option) => /^-[a-zA-Z]+$/.test(option) && option.includes(letter));
  const ordinary = /^(sh|bash)$/.test(program) && options.every((option) => /^(-[celuxo]+|pipefail|--)$/.test(option));
  if (has("c")) return { scripts: [texts[at] ?? ""], transparent: ordinary };
  if (options.includes("--version")) return {};
  return at >= texts.length || has("s") ? { stdin: true } : sourced(texts[at]);
}

/** A script in a file is a program like any other. One that arrives through a pipe cannot be known. */
function sourced(file = ""): Wrapped {
  return file.startsWith(UNKNOWN) || /^\/(dev|proc)\//.test(file) ? { scripts: [UNKNOWN] } : {};
}

function findActions(args: Word[]): Word[][] {
  return args.flatMap(({ text }, at) => {
    if (!/^-(exec|ok)(dir)?$/.test(text)) return [];
    const end = args.findIndex((word, index) => index > at && /^[;+]$/.test(word.text));
    return [args.slice(at + 1, end < 0 ? undefined : end).map((word) => fill(word, "{}"))];
  });
}

function fill(word: Word, placeholder: string): Word {
  return word.text.includes(placeholder) ? literal(word.text.replaceAll(placeholder, UNKNOWN)) : word;
}

function prefixed(program: string, prefix: RegExp, args: Word[]): Wrapped {
  const taken = prefix.exec(args.map(({ text }) => `${text.replaceAll("\n", " ")}\n`).join(""))?.[0];
  let inner = args.slice((taken ?? "").split("\n").length - 1);
  if (inner[0]?.text === "--") inner = inner.slice(1);
  if (taken === undefined || taken.includes(UNKNOWN) || inner[0]?.text.startsWith("-"))
    return { anywhere: true, opaque: true };
  if (program !== "xargs") return { commands: [inner], transparent: inner.length > 0 || program === "exec" };
  const placeholder = /^-I\n?(.+)$/m.exec(taken)?.[1];
  if (inner.length === 0) return {};
  return {
    commands: [placeholder ? inner.map((word) => fill(word, placeholder)) : [...inner, literal(UNKNOWN)]],
    transparent: true,
  };
}

export function unwrap(program: string, args: Word[]): Wrapped {
  const texts = args.map(({ text }) => text);
  if (program === "command" && /^-[vV]$/.test(texts[0] ?? "")) return { transparent: true };
  const prefix = Object.hasOwn(PREFIXES, program) ? PREFIXES[program] : undefined;
  if (prefix) return prefixed(program, prefix, args);
  if (SHELLS.test(program)) return shell(program, args);
  if (RUNNERS.has(program))
    return { anywhere: !PACKAGE_TOOLS.test(program) || /^(exec|run|dlx|x)$/.test(texts[0] ?? "") };
  switch (program) {
    case "eval":
      return { scripts: [texts.slice(texts[0] === "--" ? 1 : 0).join(" ")], transparent: true };
    case "trap":
      return { scripts: texts.filter((text) => !text.startsWith("-")).slice(0, 1) };
    case "alias":
      return { scripts: texts.map((text) => `${text.replace(/^[^=]*=/, "")} "$@"`) };
    case "source":
    case ".":
      return sourced(texts[0]);
    case "find":
      return { commands: findActions(args) };
    case "git":
      return gitParts(texts).options.some((option) => /^alias\./i.test(option)) ? { scripts: [UNKNOWN] } : {};
    default:
      return {};
  }
}
