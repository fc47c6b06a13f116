// Takes a shell line apart into every command that it could run and every file that it names.
import { existsSync } from "node:fs";
import { posix, resolve } from "node:path";
import { forEachChild, parse, type AndOr, type Command, type Redirect, type SyntaxNode } from "unbash";
import { UNKNOWN } from "../rules.ts";
import { changesNothing, filesUsed, gitParts, type FileUse } from "./programs.ts";
import { expand, isKnown, literal, type Word } from "./words.ts";
import { SHELLS, unwrap } from "./wrappers.ts";

export interface ShellCommand {
  /** What an allow rule must match. Null where none may. */
  text: string | null;
  /** Each way to write it that a deny rule might match. */
  spellings: string[];
  /** It changes nothing by itself. */
  harmless: boolean;
}

/** The folders that the shell could be in. `UNKNOWN` is one of them after a `cd` that we cannot follow. */
type Folders = string[];

export interface ShellLine {
  commands: ShellCommand[];
  files: (FileUse & { folders: Folders; redirect?: boolean })[];
}

/** Of substitutions, expansions, subshells, quoted scripts and wrappers. Each level reads the rest of the line again. */
const MAX_NESTING = 16;
const NESTS = /^(Subshell|ProcessSubstitution|(Command|Parameter|Arithmetic|ArithmeticCommand)Expansion)$/;
const MAX_FOLDERS = 16;
const MAX_RUNNER_WORDS = 40;
const SYSTEM_FOLDER = /^\/(usr\/)?bin\/(?=[^/]+$)/;
/** Variables that cannot change which code a command runs. Programs do not read lower-case ones, proxies aside. */
const PLAIN_VARIABLE =
  /^((?!npm_|.*_proxy$)[a-z_][a-z\d_]*|LANG|LC_\w+|TZ|CI|TERM|COLUMNS|NO_COLOR|FORCE_COLOR|NODE_ENV|DEBUG|RUST_LOG|RUST_BACKTRACE|PYTHONUNBUFFERED)$/;

function union(...sets: Folders[]): Folders {
  const all = [...new Set(sets.flat())];
  return all.length > MAX_FOLDERS ? [UNKNOWN] : all;
}

function spellingsOf(words: Word[]): string[] {
  const [name = "", ...args] = words.map(({ text }) => text);
  const program = words[0]?.glob
    ? UNKNOWN
    : posix
        .basename(name)
        .toLowerCase()
        .replace(/\.exe$/, "");
  const forms = [[name, ...args], [program, ...args], ...(program === "git" ? [["git", ...gitParts(args).rest]] : [])];
  return [...new Set([...forms, words.map(({ path }) => path)].map((form) => form.join(" ")))];
}

/** A count that ignores quoting, made before parsing: the parser itself is slow on substitutions that never close. */
function opensTooMany(source: string): boolean {
  let open = 0;
  for (const [mark] of source.matchAll(/[<>]\(|\$[([{]|[)\]}]/g)) {
    open = Math.max(0, open + (mark.length === 1 ? -1 : 1));
    if (open > MAX_NESTING) return true;
  }
  return false;
}

class Analysis implements ShellLine {
  readonly commands: ShellLine["commands"] = [];
  readonly files: ShellLine["files"] = [];
  readonly #variables: Map<string, string>;
  #folders: Folders;
  /** Where the latest `cd` leads if it succeeds. */
  #entered: Folders | null = null;
  #nesting = 0;
  /** Whether the line holds text that bash would run if it were evaluated as a number or a name. */
  #armed = false;

  constructor(folder: string, variables: Record<string, string>) {
    this.#folders = [folder];
    this.#variables = new Map(Object.entries(variables));
  }

  script(source: string): void {
    if (!isKnown(source)) this.#unknowable();
    if (opensTooMany(source)) return this.#unknowable();
    this.#armed ||= /\[[^[\]\s]*\\?(\$\(|`)|@P\}/.test(source);
    this.#visit(parse(source.replaceAll(UNKNOWN, "${_}")));
  }

  #deeper(work: () => void): void {
    if (this.#nesting >= MAX_NESTING) return this.#unknowable();
    this.#nesting++;
    work();
    this.#nesting--;
  }

  /** It could be any command. */
  #unknowable(): void {
    this.commands.push({ text: null, spellings: [UNKNOWN], harmless: false });
  }

  /** Bash evaluates a variable's value here, which can run a command hidden in it. */
  #evaluates(): void {
    this.commands.push({ text: null, spellings: this.#armed ? [UNKNOWN] : [], harmless: false });
  }

  #children(node: SyntaxNode): void {
    forEachChild(node, (child) => this.#visit(child));
  }

  /** What a subshell does to its folder does not last. */
  #apart(work: () => void): void {
    const before = this.#folders;
    work();
    [this.#folders, this.#entered] = [before, null];
  }

  #visit(node: SyntaxNode): void {
    if (NESTS.test(node.type)) this.#deeper(() => this.#examine(node));
    else this.#examine(node);
  }

  #examine(node: SyntaxNode): void {
    switch (node.type) {
      case "Script":
        if (node.errors?.length) this.#unknowable();
        break;
      case "Command":
        return this.#command(node);
      case "Redirect":
        this.#redirect(node);
        break;
      case "Redirected":
        for (const redirect of node.redirects) this.#visit(redirect);
        return this.#visit(node.command);
      case "AndOr":
        return this.#andOr(node);
      case "Pipeline":
        if (node.commands.length > 1) return forEachChild(node, (child) => this.#apart(() => this.#visit(child)));
        break;
      case "Statement":
        if (node.background) return this.#apart(() => this.#children(node));
        break;
      case "CommandExpansion":
      case "ProcessSubstitution":
      case "ArithmeticCommandExpansion":
        if (!node.script) this.#unknowable();
        if (node.type === "ArithmeticCommandExpansion") this.#evaluates();
        return this.#apart(() => this.#children(node));
      case "Subshell":
        return this.#apart(() => this.#children(node));
      case "For":
      case "Select":
        this.#assign(`${node.name.value}=${UNKNOWN}`);
        return this.#branches(node, true);
      case "Function":
      case "Coproc":
        this.#evaluates();
        return this.#branches(node, true);
      case "While":
      case "ArithmeticFor":
        return this.#branches(node, true);
      case "If":
      case "Elif":
      case "Case":
        return this.#branches(node, false);
      default:
        if (evaluatesText(node)) this.#evaluates();
    }
    this.#children(node);
  }

  #branches(node: SyntaxNode, repeats: boolean): void {
    const before = this.#folders;
    const firstFile = this.files.length;
    forEachChild(node, (child) => {
      const folders = this.#folders;
      this.#visit(child);
      this.#folders = union(folders, this.#folders);
    });
    this.#entered = null;
    if (!repeats || this.#folders.every((folder) => before.includes(folder))) return;
    // A second round starts somewhere else.
    this.#folders = union(this.#folders, [UNKNOWN]);
    for (const file of this.files.slice(firstFile)) file.folders = union(file.folders, [UNKNOWN]);
  }

  #andOr({ commands, operators }: AndOr): void {
    let reached: Folders = [];
    for (const [at, command] of commands.entries()) {
      this.#entered = null;
      this.#visit(command);
      reached = union(reached, this.#folders);
      const certain = operators[at] === "&&" && operators[at - 1] !== "||";
      this.#folders = certain ? (command.type === "Command" && this.#entered) || this.#folders : reached;
    }
    this.#entered = null;
  }

  #redirect({ operator, target, descriptor }: Redirect): void {
    if (descriptor?.type === "FileDescriptorVariable") this.#evaluates();

    for (const word of target ? expand(target, this.#variables) : []) {
      if (operator.endsWith("&") && /^(\d+-?|-)$/.test(word.text)) continue;
      const kinds =
        operator === "<>" ? (["read", "write"] as const) : ([operator.includes(">") ? "write" : "read"] as const);
      for (const kind of kinds) this.files.push({ kind, word, folders: this.#folders, redirect: true });
    }
  }

  /** An assignment that lasts can change what later commands do, so it needs permission like a command. */
  #assign(assignment: string): void {
    const name = assignment.slice(0, assignment.indexOf("="));
    this.#variables.delete(name);
    if (!PLAIN_VARIABLE.test(name)) this.commands.push({ text: assignment, spellings: [], harmless: false });
  }

  #command(node: Command): void {
    this.#children(node);
    const wordsOf = (syntax: Parameters<typeof expand>[0]): Word[] => expand(syntax, this.#variables);
    const assignments = node.prefix.flatMap((part) => (part.type === "Assignment" ? wordsOf(part) : []));
    if (!node.name) return assignments.forEach(({ text }) => this.#assign(text));
    const input = node.redirects.findLast(({ operator }) => operator.startsWith("<"));
    let stdin = UNKNOWN;
    if (input?.type === "HereDoc" && (input.delimiter?.quoted || !/[$`\\]/.test(input.body.text)))
      stdin = input.body.text;
    if (input?.type === "HereString" && input.target) stdin = wordsOf(input.target)[0]?.text ?? UNKNOWN;
    this.#run(
      [node.name, ...node.args].flatMap(wordsOf),
      assignments.map(({ text }) => text),
      stdin,
    );
  }

  #run(words: Word[], assignments: string[], stdin: string): void {
    const [name, ...args] = words;
    if (!name) return;
    if (!isKnown(name.text) || name.glob) {
      this.commands.push({ text: null, spellings: [...spellingsOf(words), UNKNOWN], harmless: false });
      return;
    }
    const setting = assignments.filter((text) => !PLAIN_VARIABLE.test(text.slice(0, text.indexOf("="))));
    const program = posix.basename(name.text);
    // `./ls` is not the ls that we know.
    const genuine = setting.length === 0 && name.text.replace(SYSTEM_FOLDER, "") === program;
    const wrapped = unwrap(program, args);
    const harmless = genuine && (wrapped.transparent ?? changesNothing(program, args));
    const spellings = spellingsOf(words);
    const written = [...setting, ...words.map(({ text }) => text)].join(" ");
    this.commands.push({ text: wrapped.opaque ? null : written, spellings, harmless });
    if (assignments.length > 0) spellings.push([...assignments, spellings[0]].join(" "));
    if (this.#armed && !harmless) spellings.push(UNKNOWN);
    if (wrapped.anywhere) this.#anywhere(args, spellings);

    const inner = (): void => {
      for (const command of wrapped.commands ?? []) {
        const start = program === "env" ? command.findIndex(({ text }) => !/^\w+=/.test(text)) : 0;
        if (start < 0) this.#evaluates();
        else
          this.#run(
            command.slice(start),
            command.slice(0, start).map(({ text }) => text),
            stdin,
          );
      }
      for (const script of wrapped.stdin ? [stdin] : (wrapped.scripts ?? [])) this.script(script);
    };
    const wraps = wrapped.stdin || wrapped.commands?.length || wrapped.scripts?.length;
    const descend = (): void => void (wraps && this.#deeper(inner));
    if (/^(eval|command|builtin)$/.test(program)) descend();
    else this.#apart(descend);
    if (!wrapped.transparent) this.#noteFiles(program, args);
    if (/^(cd|pushd|popd)$/.test(name.text)) this.#enter(program, args);
    if (/^(export|declare|local|readonly|typeset|unset|read)$/.test(program)) {
      for (const { text } of args) this.#variables.delete(text.replace(/=[^]*/, ""));
    }
  }

  /** Adds the spellings of whatever command could start at any argument, or be quoted in one. */
  #anywhere(args: Word[], spellings: string[]): void {
    if (args.length > MAX_RUNNER_WORDS) spellings.push(UNKNOWN);
    for (const [at, { text }] of args.slice(0, MAX_RUNNER_WORDS).entries()) {
      if (isKnown(text) || args.slice(0, at).every((word) => word.text.startsWith("-"))) {
        spellings.push(...spellingsOf(args.slice(at)));
      }
      const before = args.slice(0, at).map((word) => posix.basename(word.text));
      if (SHELLS.test(posix.basename(text)) && at === args.length - 1) spellings.push(UNKNOWN);
      if (!/[\s;&|]/.test(text) && !before.some((word) => SHELLS.test(word))) continue;
      const first = this.commands.length;
      this.#apart(() => this.#deeper(() => this.script(text.replace(/^(-S|--[\w-]+=)/, ""))));
      spellings.push(...this.commands.splice(first).flatMap((command) => command.spellings));
    }
  }

  #noteFiles(program: string, args: Word[]): void {
    let folders = this.#folders;
    const gitOptions = program === "git" ? gitParts(args.map(({ path }) => path)).options : [];
    for (const [at, option] of gitOptions.entries()) {
      if (gitOptions[at - 1] !== "-C") continue;
      this.files.push({ kind: "list", word: literal(option), folders });
      folders = within(folders, option);
    }
    for (const use of filesUsed(program, args)) this.files.push({ ...use, folders });
  }

  #enter(program: string, args: Word[]): void {
    const named = args.filter(({ text }) => text !== "--");
    const [target = literal(this.#variables.get("HOME") ?? UNKNOWN)] = named;
    const followed = program !== "popd" && named.length <= 1 && !target.glob && !/^[-+]/.test(target.text);
    const entered = within(this.#folders, followed ? target.path : UNKNOWN);
    // Wherever that is, even a bare `ls` would look there.
    if (!followed || named.length === 0) this.files.push({ kind: "list", word: literal("."), folders: entered });
    this.#entered = entered;
    this.#folders = entered.every((folder) => isKnown(folder) && existsSync(folder))
      ? entered
      : union(this.#folders, entered);
    this.#variables.delete("PWD");
  }
}

function within(folders: Folders, path: string): Folders {
  const reach = (folder: string): string => (posix.isAbsolute(path) ? path : resolve(folder, path));
  return union(
    folders.map((folder) => (isKnown(path) && (isKnown(folder) || posix.isAbsolute(path)) ? reach(folder) : UNKNOWN)),
  );
}

/** Arithmetic, subscripts and indirection all make bash evaluate text. */
function evaluatesText(node: SyntaxNode): boolean {
  const isNumber = (text: string): boolean => /^\s*(-?\d*|[@*]|\$[?#])\s*$/.test(text);
  switch (node.type) {
    case "ArithmeticWord":
      return !isNumber(node.value);
    case "ParameterExpansion":
      return node.prefix === "!" || !isNumber(node.index?.text ?? "");
    case "Assignment":
      return node.index !== undefined || node.value.type === "ArrayValue";
    case "Slice":
      return !isNumber(node.offset.text) || !isNumber(node.length?.text ?? "");
    case "Default":
      return node.operator.endsWith("=");
    case "Transform":
    case "Unknown":
      return true;
    case "TestUnary":
      return node.operator === "-v" || node.operator === "-R";
    case "TestBinary":
      return /^-(eq|ne|lt|le|gt|ge)$/.test(node.operator) && !(isNumber(node.left.text) && isNumber(node.right.text));
    default:
      return false;
  }
}

/** `variables` are those whose values the caller knows, such as HOME. */
export function analyse(line: string, folder: string, variables: Record<string, string>): ShellLine {
  const analysis = new Analysis(folder, { ...variables, PWD: folder });
  try {
    analysis.script(line);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    analysis.commands.push({ text: null, spellings: [UNKNOWN], harmless: false });
  }
  return analysis;
}
