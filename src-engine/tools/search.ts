// glob and grep, on the bundled ripgrep.
import { existsSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, posix } from "node:path";
import picomatch from "picomatch";
import * as z from "zod";
import globDescription from "../../assets/tools/glob.md?raw";
import grepDescription from "../../assets/tools/grep.md?raw";
import { literalParentheses } from "../permissions/protected.ts";
import { BarnError } from "../protocol/errors.ts";
import { plural } from "../protocol/format.ts";
import { slashed } from "../support/paths.ts";
import { ripgrep } from "../support/ripgrep.ts";
import { defineTool, type Call } from "./builtin.ts";
import { intendedPath, notFound } from "./missing.ts";
import { failure, success } from "./tool.ts";

const MAX_RESULTS = 20_000;
const TIME_LIMIT_MS = 60_000;

interface Scope {
  /** The file or folder to search. */
  path: string;
  /** The rest of the glob, for paths below it. */
  wanted(path: string): boolean;
}

/** The leading folders of a glob narrow the search, and are taken as written where they exist, brackets and all. */
function scopeOf(call: Call, start = ".", glob?: string): Scope {
  let path = intendedPath(call, start);
  if (!glob) return { path, wanted: () => true };
  if (glob.startsWith("!")) {
    const { wanted } = matcher(glob.slice(1), !glob.includes("/"));
    return { path, wanted: (found) => !wanted(found) };
  }
  const segments = glob.replace(/\/$/, "/**").split("/");
  if (isAbsolute(glob) || segments[0] === "~") path = `${segments.shift()}/`;
  while (segments.length > 1 && existsSync(call.locate(`${path}/${segments[0]}`).real))
    path = `${path}/${segments.shift()}`;
  return { path, ...matcher(segments.join("/"), !glob.includes("/")) };
}

function matcher(glob: string, anyDepth: boolean): Pick<Scope, "wanted"> {
  const test = picomatch(literalParentheses(glob), { dot: true });
  return { wanted: (path) => test(anyDepth ? basename(path) : path) };
}

/** Each result starts with its file. Ignored files count only in a folder that was named, and where nothing else matched. */
async function search(
  call: Call,
  scope: Scope,
  tool: string,
  args: string[],
): Promise<{ lines: string[]; notes: string[] }> {
  const { real, name } = call.locate(scope.path);
  const info = statSync(real, { throwIfNoEntry: false });
  if (!info) throw new BarnError("failed", notFound(call, scope.path));
  if (!info.isFile() && !info.isDirectory()) throw new BarnError("failed", `${name} is not a regular file.`);
  const [cwd, target] = info.isFile() ? [dirname(real), `./${basename(real)}`] : [real, "./"];
  const prefix = info.isFile() ? posix.dirname(name) : name;
  const policy = call.policy();
  const byFile = new Map<string, string[] | null>();
  let [total, withheld] = [0, 0];

  const take = (line: string): boolean => {
    const [found = "", rest] = line.slice("./".length).split("\0");
    if (!line.startsWith("./") || (rest === undefined && tool === "grep")) return true;
    const file = posix.join(prefix, found);
    if (!byFile.has(file)) {
      const place = { real: join(cwd, found), inside: !isAbsolute(file), name: file, names: [file] };
      const wanted = info.isFile() || scope.wanted(found);
      const hidden = wanted && tool === "grep" && policy.withholds(tool, place);
      if (hidden) withheld++;
      byFile.set(file, wanted && !hidden ? [] : null);
    }
    const lines = byFile.get(file);
    return (
      !lines ||
      (lines.push(rest === undefined ? file : `${file}:${rest.replace(/\r$/, "")}`) > 0 && ++total < MAX_RESULTS)
    );
  };
  const signal = AbortSignal.any([call.context.signal, AbortSignal.timeout(TIME_LIMIT_MS)]);
  const complaint = await ripgrep([...args, "--", target], { cwd, signal }, take);
  if (/^rg: .*(regex|PCRE2|not allowed)/s.test(complaint)) throw new BarnError("usage", complaint);
  if (total === 0 && name !== "." && info.isDirectory())
    await ripgrep(["--no-ignore", ...args, "--", target], { cwd, signal }, take);

  const notes = [
    total >= MAX_RESULTS && `[Stopped at ${MAX_RESULTS} results. Narrow the search.]`,
    total === 0 &&
      (name === "."
        ? "[No matches. Files that git ignores are searched only in a folder that you name.]"
        : "[No matches.]"),
    withheld > 0 && `[Left out ${plural(withheld, "file")} that may hold secrets or that the rules deny.]`,
  ];
  return {
    lines: [...byFile.keys()].sort().flatMap((file) => byFile.get(file) ?? []),
    notes: notes.filter((note) => note !== false),
  };
}

export const glob = defineTool({
  name: "glob",
  description: globDescription,
  concurrent: true,
  limit: 12_000,
  input: z.object({ pattern: z.string().min(1), path: z.string().optional() }),
  title: ({ pattern, path }) => (path ? `${pattern} in ${path}` : pattern),
  access: ({ pattern, path }, call) => ({ kind: "list", path: scopeOf(call, path, pattern).path }),
  async run({ pattern, path }, call) {
    const { lines, notes } = await search(call, scopeOf(call, path, slashed(pattern)), "glob", ["--files"]);
    return success([...lines, ...notes].join("\n"));
  },
});

export const grep = defineTool({
  name: "grep",
  description: grepDescription,
  concurrent: true,
  limit: 20_000,
  input: z.object({
    pattern: z.string().min(1),
    path: z.string().optional(),
    glob: z.string().optional(),
    output_mode: z.enum(["content", "files_with_matches", "count"]).optional(),
    ignore_case: z.boolean().optional(),
  }),
  title: ({ pattern, path }) => (path ? `${pattern} in ${path}` : pattern),
  access: ({ path, glob: only }, call) => ({ kind: "read", path: scopeOf(call, path, only).path }),
  async run({ pattern, path, glob: only, output_mode: mode = "content", ignore_case: anyCase }, call) {
    const scope = scopeOf(call, path, only);
    const shape = mode === "content" ? ["--line-number", "--max-columns=400", "--max-columns-preview"] : ["--count"];
    const args = [
      ...shape,
      "--null",
      "--with-filename",
      "--crlf",
      ...(anyCase ? ["--ignore-case"] : []),
      `--regexp=${pattern}`,
    ];
    if (/\n|\\n/.test(pattern)) args.push("--multiline");
    let found: Awaited<ReturnType<typeof search>>;
    try {
      found = await search(call, scope, "grep", ["--engine=auto", ...args]);
    } catch (error) {
      if (!(error instanceof BarnError) || error.code !== "usage") throw error;
      found = await search(call, scope, "grep", ["--fixed-strings", ...args]);
      if (found.lines.length === 0)
        return failure(`The pattern is not a valid regex, and is not found as plain text.\n${error.message}`);
      found.notes.push("[The pattern is not a valid regex, so it was searched for as plain text.]");
    }
    const lines = mode === "files_with_matches" ? found.lines.map((line) => line.replace(/:\d+$/, "")) : found.lines;
    return success([...lines, ...found.notes].join("\n"));
  },
});
