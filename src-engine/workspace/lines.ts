// Line diffs and three-way merges. Lines keep their endings, and bytes are read as Latin-1, so every encoding survives.
import { diffArrays } from "diff";

/** Past this many differing lines, the whole middle counts as one change: a finer diff would hold up the window. */
const MAX_DIFFERENCES = 1500;
const BINARY_PROBE = 8000;

const MARK_START = "<<<<<<< barn: the project now";
const MARK_END = ">>>>>>> barn: your change";

/** Lines `start` up to `end` of the old text become `lines`. */
export interface Splice {
  start: number;
  end: number;
  lines: string[];
}

export function isBinary(bytes: Buffer): boolean {
  return bytes.subarray(0, BINARY_PROBE).includes(0);
}

export function linesOf(bytes: Buffer): string[] {
  return bytes.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function bytesOf(lines: string[]): Buffer {
  return Buffer.from(lines.join(""), "latin1");
}

export function splicesBetween(before: string[], after: string[]): Splice[] {
  let [head, tail] = [0, 0];
  const shortest = Math.min(before.length, after.length);
  while (head < shortest && before[head] === after[head]) head++;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [old, fresh] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  if (old.length + fresh.length === 0) return [];
  const steps = old.length > 0 && fresh.length > 0 && diffArrays(old, fresh, { maxEditLength: MAX_DIFFERENCES });
  if (!steps) return [{ start: head, end: head + old.length, lines: fresh }];

  const splices: Splice[] = [];
  let at = head;
  for (const { added, removed, value } of steps) {
    if (added || removed) {
      let open = splices.at(-1);
      if (open?.end !== at) splices.push((open = { start: at, end: at, lines: [] }));
      if (added) open.lines = open.lines.concat(value);
      else open.end += value.length;
    }
    if (!added) at += value.length;
  }
  return splices;
}

/** Lines `from` up to `to` of `base`, with the splices made. */
export function spliced(base: string[], splices: Splice[], from: number = 0, to: number = base.length): string[] {
  const pieces: string[][] = [];
  let at = from;
  for (const { start, end, lines } of splices) {
    pieces.push(base.slice(at, start), lines);
    at = end;
  }
  return [...pieces, base.slice(at, to)].flat();
}

/** Changes that only touch do not clash, unless their order is unclear or they may be the same lines twice. */
function clash(earlier: Splice, later: Splice): boolean {
  if (later.start !== earlier.end) return later.start < earlier.end;
  const inserts = [earlier, later].filter(({ start, end }) => start === end).length;
  if (inserts === 2) return true;
  const last = earlier.lines.at(-1);
  const runsOn = last !== undefined && !last.endsWith("\n");
  return runsOn || (inserts === 1 && earlier.lines.some((line) => line.trim() && later.lines.includes(line)));
}

export function hasConflictMarks(bytes: Buffer): boolean {
  return [MARK_START, MARK_END].some(
    (mark) => bytes.includes(`\n${mark}`) || bytes.toString("latin1", 0, mark.length) === mark,
  );
}

/** Where the sides clash, the result holds both between marks, and `clean` is false. */
export function mergeLines(base: string[], project: string[], change: string[]): { lines: string[]; clean: boolean } {
  const all = [project, change]
    .flatMap((lines, side) => splicesBetween(base, lines).map((splice) => ({ ...splice, side })))
    .sort((a, b) => a.start - b.start || a.end - b.end);
  const groups: (typeof all)[] = [];
  for (const splice of all) {
    const group = groups.at(-1);
    const rival = group?.findLast(({ side }) => side !== splice.side);
    if (group && rival && clash(rival, splice)) group.push(splice);
    else groups.push([splice]);
  }

  let clean = true;
  const ending = base[0]?.endsWith("\r\n") ? "\r\n" : "\n";
  const closed = (lines: string[]): string[] => lines.map((line) => (line.endsWith("\n") ? line : line + ending));
  const merged = groups.map((group): Splice => {
    const start = group[0]?.start ?? 0;
    const end = group.reduce((most, splice) => Math.max(most, splice.end), start);
    if (group.length === 1) return { start, end, lines: spliced(base, group, start, end) };
    const [first = [], second = []] = [0, 1].map((which) =>
      spliced(
        base,
        group.filter(({ side }) => side === which),
        start,
        end,
      ),
    );
    if (first.join("") === second.join("")) return { start, end, lines: first };
    clean = false;
    return { start, end, lines: closed([MARK_START, ...first, "=======", ...second, MARK_END]) };
  });
  return { lines: spliced(base, merged), clean };
}
