// The prompt's text and caret. Every function here is pure.
import type { Key } from "node:readline";
import stringWidth from "string-width";
import type { Frame } from "./screen.ts";

export interface Draft {
  text: string;
  at: number;
}

const graphemes = new Intl.Segmenter();
/** Only this much around the caret is laid out, so a huge paste does not slow the next key. */
const SHOWN_CHARACTERS = 2000;

export const draftOf = (text: string): Draft => ({ text, at: text.length });

export function insert({ text, at }: Draft, typed: string, from: number = at, to: number = at): Draft {
  const clean = typed.replace(/\r\n?/g, "\n").replace(/[^\P{Cc}\n\t]/gu, "");
  return { text: text.slice(0, from) + clean + text.slice(to), at: from + clean.length };
}

const lineStart = ({ text, at }: Draft): number => (at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1);
const lineEnd = ({ text, at }: Draft): number => (text.includes("\n", at) ? text.indexOf("\n", at) : text.length);
const charStart = ({ text, at }: Draft): number => graphemes.segment(text).containing(at)?.index ?? at;
const charBefore = ({ text, at }: Draft): number => charStart({ text, at: Math.max(0, at - 1) });
const charAfter = ({ text, at }: Draft): number => at + (graphemes.segment(text).containing(at)?.segment.length ?? 0);
const wordAfter = ({ text, at }: Draft): number => at + (/^\s*\S*/.exec(text.slice(at))?.[0].length ?? 0);

function wordBefore({ text, at }: Draft): number {
  let start = text.slice(0, at).trimEnd().length;
  while (start > 0 && /\S/.test(text.charAt(start - 1))) start--;
  return start;
}

/** The caret one line up or down, or null at the edge, where the key means history. */
export function vertical(draft: Draft, step: -1 | 1): Draft | null {
  const { text } = draft;
  const beside = { text, at: step < 0 ? lineStart(draft) - 1 : lineEnd(draft) + 1 };
  if (beside.at < 0 || beside.at > text.length) return null;
  return {
    text,
    at: charStart({ text, at: Math.min(lineStart(beside) + draft.at - lineStart(draft), lineEnd(beside)) }),
  };
}

export function chordOf({ name = "", ctrl, meta }: Key): string {
  return `${ctrl ? "ctrl+" : ""}${meta && name !== "escape" ? "alt+" : ""}${name}`;
}

type Seek = (draft: Draft) => number;

const moves: Record<string, Seek> = {
  left: charBefore,
  "ctrl+b": charBefore,
  right: charAfter,
  "ctrl+f": charAfter,
  home: lineStart,
  "ctrl+a": lineStart,
  end: lineEnd,
  "ctrl+e": lineEnd,
  "ctrl+left": wordBefore,
  "alt+left": wordBefore,
  "alt+b": wordBefore,
  "ctrl+right": wordAfter,
  "alt+right": wordAfter,
  "alt+f": wordAfter,
};

const deletions: Record<string, Seek> = {
  backspace: charBefore,
  delete: charAfter,
  "ctrl+d": charAfter,
  "ctrl+w": wordBefore,
  "alt+backspace": wordBefore,
  "alt+d": wordAfter,
  "ctrl+u": lineStart,
  "ctrl+k": lineEnd,
};

export function press(draft: Draft, typed: string | undefined, key: Key): Draft {
  const chord = chordOf(key);
  const moved = moves[chord]?.(draft);
  if (moved !== undefined) return { ...draft, at: moved };
  const edge = deletions[chord]?.(draft);
  if (edge !== undefined) return insert(draft, "", Math.min(edge, draft.at), Math.max(edge, draft.at));
  if (chord === "enter" || chord === "alt+return") return insert(draft, "\n");
  return typed && !key.ctrl && !key.meta ? insert(draft, typed) : draft;
}

/** Folds the text into rows of at most `width` cells, and keeps the `height` of them that hold the caret. */
export function layOut({ text, at }: Draft, width: number, height: number): Frame {
  const from = Math.max(0, at - SHOWN_CHARACTERS);
  const lines: string[] = [];
  let [line, used] = ["", 0];
  const endRow = (): void => {
    lines.push(line);
    [line, used] = ["", 0];
  };
  let cursor: Frame["cursor"] | undefined;
  // The closing line break stands for the place after the last character.
  for (const { segment, index } of graphemes.segment(`${text.slice(from, at + SHOWN_CHARACTERS)}\n`)) {
    const shown = segment === "\t" ? "  " : segment;
    const cells = segment === "\n" ? 0 : stringWidth(shown);
    if (used + cells > width) endRow();
    if (from + index >= at) cursor ??= { row: lines.length, column: used };
    if (segment === "\n") endRow();
    else [line, used] = [line + shown, used + cells];
  }
  const { row, column } = cursor ?? { row: 0, column: 0 };
  const top = Math.max(0, row - height + 1);
  return { lines: lines.slice(top, top + height), cursor: { row: row - top, column } };
}
