// What to tell a model whose old_string is not in the file, so that its next try works.
import { whole } from "./output.ts";

const MAX_LINES = 60;
const MAX_LINE = 500;
const REACH = 100_000;
/** A line that is everywhere, such as a closing brace, says nothing of where the block is. */
const MAX_REPEATS = 50;

const squeeze = (line: string): string => line.replace(/\s+/g, "");
const wordsOf = (line: string): string[] => line.slice(0, MAX_LINE).match(/[\p{L}\p{N}_]+/gu) ?? [];

/** Where the block starts that shares most lines with `wanted`, or else most words with its longest line. */
function bestStart(lines: string[], wanted: string[]): number | undefined {
  const byText = Map.groupBy(lines.keys(), (at) => squeeze(lines[at] ?? ""));
  const scores = new Map<number, number>();
  for (const [offset, line] of wanted.map(squeeze).entries()) {
    const places = byText.get(line) ?? [];
    if (line === "" || places.length > MAX_REPEATS) continue;
    for (const at of places) scores.set(at - offset, (scores.get(at - offset) ?? 0) + line.length);
  }
  if (scores.size === 0) {
    const longest = wanted.reduce((a, b) => (b.length > a.length ? b : a));
    const words = new Set(wordsOf(longest));
    for (const [at, line] of lines.entries()) {
      const shared = wordsOf(line)
        .filter((word) => words.has(word))
        .join("").length;
      if (shared > 0) scores.set(at - wanted.indexOf(longest), shared - Math.abs(line.length - longest.length) / 100);
    }
  }
  return [...scores].reduce<[number, number] | undefined>(
    (best, next) => (best && best[1] >= next[1] ? best : next),
    undefined,
  )?.[0];
}

/** In a large file, only the stretch around the longest piece of `oldText` that it holds is compared. */
function stretchOf(file: string, oldText: string): { text: string; skipped: number } {
  if (file.length <= 2 * REACH) return { text: file, skipped: 0 };
  const pieces = [...oldText.split("\n").map((line) => line.trim()), ...wordsOf(oldText)].sort(
    (a, b) => b.length - a.length,
  );
  const anchor = file.indexOf(pieces.slice(0, MAX_LINES).find((piece) => file.includes(piece)) ?? "");
  const start = anchor > REACH ? file.lastIndexOf("\n", anchor - REACH) + 1 : 0;
  return { text: file.slice(start, anchor + REACH), skipped: file.slice(0, start).split("\n").length - 1 };
}

export function nearest(file: string, oldText: string, newText: string): string {
  const { text, skipped } = stretchOf(file, oldText);
  const lines = text.split("\n");
  const wanted = oldText.replace(/\n$/, "").split("\n");
  const numbered = wanted.every((line) => /^\s*\d+\t/.test(line));
  const start = bestStart(lines, numbered ? wanted.map((line) => line.replace(/^\s*\d+\t/, "")) : wanted);
  const hints = [
    numbered && "Leave out the line numbers that read adds.",
    oldText.includes("\ufffd") && "\ufffd stands for bytes that are not UTF-8: quote only the text beside them.",
    squeeze(text).includes(squeeze(oldText)) && "It differs only in tabs, spaces or line breaks.",
    newText.length > 20 && text.includes(newText) && "new_string is in the file already.",
  ];
  const message = ["old_string is not in the file.", ...hints.filter(Boolean)].join(" ");
  if (start === undefined) return `${message} Nothing in it is similar; read it again.`;
  const first = Math.max(0, start - 1);
  const shown = lines.slice(first, first + Math.min(MAX_LINES, wanted.length + 2));
  return `${message} The nearest text is:\n${shown.map((line, at) => `${skipped + first + at + 1}\t${whole(line.slice(0, MAX_LINE))}`).join("\n")}`;
}
