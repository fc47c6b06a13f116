// A shell word, as far as it can be known before the command runs.
import type { Assignment, Word as Syntax, WordPart } from "unbash";
import { UNKNOWN } from "../rules.ts";

export interface Word {
  /** With quotes removed, and `UNKNOWN` for each expansion. */
  text: string;
  /** The same with `~` and the variables that we know filled in. */
  path: string;
  /** Whether the shell will look for files that match it. */
  glob: boolean;
}

const MAX_BRACE_WORDS = 64;

export function literal(text: string): Word {
  return { text, path: text, glob: false };
}

export function isKnown(text: string): boolean {
  return !text.includes(UNKNOWN);
}

function join(left: Word, right: Word): Word {
  return { text: left.text + right.text, path: left.path + right.path, glob: left.glob || right.glob };
}

function ofPart(part: WordPart, variables: Map<string, string>): Word[] {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [literal(part.value)];
    case "Glob":
      return [/[$`]/.test(part.text) ? literal(UNKNOWN) : { ...literal(part.value), glob: true }];
    case "ProcessSubstitution":
      return [{ text: UNKNOWN, path: "/dev/fd/63", glob: false }];
    case "DoubleQuoted":
      return ofParts(part.parts, variables);
    case "BraceExpansion":
      return /^\{[\w./-]*(,[\w./-]*)+\}$/.test(part.text)
        ? part.text.slice(1, -1).split(",").map(literal)
        : [literal(UNKNOWN)];
    case "SimpleExpansion":
    case "ParameterExpansion":
      return [{ text: UNKNOWN, path: variables.get(part.text.replace(/^\$\{?|\}$/g, "")) ?? UNKNOWN, glob: false }];
    default:
      return [literal(UNKNOWN)];
  }
}

function ofParts(parts: readonly WordPart[], variables: Map<string, string>): Word[] {
  let words = [literal("")];
  for (const part of parts) {
    const endings = ofPart(part, variables);
    words = words.flatMap((word) => endings.map((ending) => join(word, ending)));
    if (words.length > MAX_BRACE_WORDS) return [literal(UNKNOWN)];
  }
  return words;
}

/** Braces make several words of one. */
export function expand(syntax: Syntax | Assignment, variables: Map<string, string>): Word[] {
  if (syntax.type === "Assignment") {
    const [value] = syntax.value.type === "Word" && !syntax.index ? expand(syntax.value, variables) : [];
    return [join(literal(`${syntax.name}=`), value ?? literal(UNKNOWN))];
  }
  const words = syntax.parts ? ofParts(syntax.parts, variables) : [literal(syntax.value)];
  // The shell drops an empty word that braces made.
  const kept = words.length > 1 ? words.filter(({ text }) => text !== "") : words;
  if (!syntax.text.startsWith("~")) return kept;
  const home = /^~(\/|$)/.test(syntax.text) ? variables.get("HOME") : undefined;
  return kept.map((word) => ({ ...word, path: home ? home + word.path.slice(1) : UNKNOWN }));
}

/** Whether any argument is one of these short options, alone or in a cluster, or abbreviates one of the long ones. */
export function hasOption(args: string[], short: string, ...long: string[]): boolean {
  return args.some((arg) => {
    if (!arg.startsWith("--")) return arg.startsWith("-") && [...short].some((letter) => arg.includes(letter));
    const name = arg.slice(2).replace(/=[^]*/, "");
    return name !== "" && long.some((option) => option.startsWith(name));
  });
}

/** The arguments that are no options. `valued` matches the options that take the next argument as their value. */
export function operands(args: Word[], valued?: RegExp): Word[] {
  const found: Word[] = [];
  for (let at = 0; at < args.length; at++) {
    const word = args[at] as Word;
    if (word.text === "--") return [...found, ...args.slice(at + 1)];
    if (valued?.test(word.text)) at++;
    else if (!/^-./.test(word.text)) found.push(word);
  }
  return found;
}
