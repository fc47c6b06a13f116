// The one way in which write and edit change a file.
import { hash } from "node:crypto";
import { accessSync, constants, mkdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { structuredPatch } from "diff";
import type { Place } from "../permissions/places.ts";
import { BarnError } from "../protocol/errors.ts";
import { decodeText } from "../support/encoding.ts";
import { replaceFile } from "../support/replace-file.ts";
import { Serial } from "../support/serial.ts";
import type { Access, Call } from "./builtin.ts";
import { whole } from "./output.ts";
import { sharedEnds } from "./text-edit.ts";
import type { ToolResult } from "./tool.ts";

export const MAX_EDIT_BYTES = 20_000_000;
const MAX_DIFF_CHARACTERS = 200_000;
const CONTEXT = 3;
const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** What the agent has seen of the file as it is now. */
export type Knowledge = "nothing" | "outdated" | "part" | "all";

/** Gives the new bytes and a line for the model, or throws. `before` is null where there is no file. */
export type Change = (before: Buffer | null, known: Knowledge, name: string) => { bytes: Buffer; summary: string };

/** Agents that share a folder take turns at each file. */
const turns = new Serial();

interface Plan extends ReturnType<Change> {
  before: Buffer | null;
  known: Knowledge;
  executable: boolean;
}

function plan(call: Call, { real, name }: Place, change: Change): Plan {
  const refuse = (why: string): BarnError => new BarnError("failed", `${name} ${why}.`);
  const info = statSync(real, { throwIfNoEntry: false });
  if (process.platform === "win32" && RESERVED_ON_WINDOWS.test(basename(real)))
    throw refuse("is a name that Windows reserves");
  if (info && !info.isFile()) throw refuse(info.isDirectory() ? "is a folder" : "is not a regular file");
  if (info && info.size > MAX_EDIT_BYTES) throw refuse("is over 20 MB, too large to change with this tool");
  // A rename would go straight past a file's read-only mode.
  if (info && (info.mode & 0o222) === 0) throw refuse("is read-only");
  if (info) accessSync(real, constants.W_OK);
  const before = info ? readFileSync(real) : null;
  const sight = call.seen.get(name);
  let known: Knowledge = sight ? "outdated" : "nothing";
  if (before?.length === 0) known = "all";
  else if (before && sight?.hash === hash("sha1", before)) known = sight.lines === Infinity ? "all" : "part";
  return { before, known, executable: Boolean(info && info.mode & 0o100), ...change(before, known, name) };
}

/** The lines from just before the first change to just after the last, so a small edit of a large file stays quick. */
function changedStretch(before: string, after: string): { skip: number; a: string[]; b: string[] } {
  const [sharedStart, sharedEnd] = sharedEnds(before, after);
  let [start, end, skip] = [sharedStart, before.length - sharedEnd, 0];
  for (let line = 0; line <= CONTEXT; line++) {
    start = start > 0 ? before.lastIndexOf("\n", start - 1) : -1;
    end = before.indexOf("\n", end) + 1 || before.length;
  }
  for (let at = before.indexOf("\n"); at >= 0 && at <= start; at = before.indexOf("\n", at + 1)) skip++;
  const linesOf = (text: string): string[] =>
    text
      .slice(start + 1, text.length - (before.length - end))
      .slice(0, MAX_DIFF_CHARACTERS * 5)
      .replaceAll("\r\n", "\n")
      .match(/[^\n]*\n|[^\n]+/g) ?? [];
  return { skip, a: linesOf(before), b: linesOf(after) };
}

function unifiedDiff(name: string, before: Buffer | null, after: Buffer): string {
  const { skip, a, b } = changedStretch(before ? decodeText(before) : "", decodeText(after));
  const marked = (lines: string[], sign: string): string[] => lines.map((line) => sign + line.replace(/\n$/, ""));
  const patch =
    a.length > 0
      ? structuredPatch("", "", a.join(""), b.join(""), "", "", { context: CONTEXT, timeout: 12 })
      : undefined;
  const hunks = patch?.hunks ?? [
    { oldStart: 1, oldLines: a.length, newStart: 1, newLines: b.length, lines: [...marked(a, "-"), ...marked(b, "+")] },
  ];
  const range = (start: number, length: number): string => `${start + skip - (length === 0 ? 1 : 0)},${length}`;
  const body = hunks.map(
    (hunk) =>
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@\n${hunk.lines.join("\n")}\n`,
  );
  const diff = `--- ${before ? `a/${name}` : "/dev/null"}\n+++ b/${name}\n${body.join("")}`;
  return diff.length > MAX_DIFF_CHARACTERS
    ? `${whole(diff.slice(0, MAX_DIFF_CHARACTERS))}\n\\ The rest is too long to show\n`
    : diff;
}

export function changeAccess(call: Call, path: string, change: Change): Access {
  return {
    kind: "write",
    path,
    preview() {
      const place = call.locate(path);
      const { before, bytes } = plan(call, place, change);
      return unifiedDiff(place.name, before, bytes);
    },
  };
}

/** `replacesAll`: the agent wrote every line, so it knows them all. */
export function applyChange(call: Call, path: string, change: Change, replacesAll: boolean): Promise<ToolResult> {
  const place = call.locate(path);
  const { real, name } = place;
  return turns.run(real, async () => {
    const { before, known, executable, bytes, summary } = plan(call, place, change);
    if (!before?.equals(bytes)) {
      await call.context.workspace.recordWrite(
        real,
        before && { bytes: before, executable },
        { bytes, executable },
        async () => {
          // Recording can take a while, and the user's editor does not wait its turn.
          if (before && !readFileSync(real).equals(before))
            throw new BarnError("failed", `${name} has just changed. Read it again.`);
          if (!before) mkdirSync(dirname(real), { recursive: true });
          await replaceFile(real, bytes);
        },
      );
    }
    call.seen.set(name, { hash: hash("sha1", bytes), lines: replacesAll || !before || known === "all" ? Infinity : 0 });
    return { status: "done", output: summary, diff: unifiedDiff(name, before, bytes) };
  });
}
