import { Lexer } from "marked";
import type { Token } from "marked";

// New text can still join a list or a table across the blank line that follows it.
const OPEN_BLOCKS = 4;

/** The top-level blocks of a text. Given those of its beginning, it reads only the last few again. */
export function splitBlocks(text: string, earlier: Token[] = []): Token[] {
  const end = earlier.findLastIndex((token, index) => token.type === "space" && index < earlier.length - OPEN_BLOCKS);
  const settled = earlier.slice(0, end + 1);
  const head = settled.map(({ raw }) => raw).join("");
  const source = text.replace(/\r\n?/g, "\n");
  if (!source.startsWith(head)) return splitBlocks(text);
  const raw = source.slice(head.length);
  try {
    return [...settled, ...Lexer.lex(raw, { gfm: true })];
  } catch {
    // Nested too deep for the parser. HTML is shown as the text that it is, and so is this.
    return [...settled, { type: "html", block: true, raw, text: raw }];
  }
}

const FILE_PATH = /^((?:[\w@.~-]*\/)*[\w@.-]*\.([a-z][a-z\d]{0,7}))(?:(?::|#L)(\d+)(?:[:-]L?\d+)?)?$/i;
const COMMON_ENDINGS =
  /^([cm]?[jt]sx?|json|md|py|rs|go|rb|java|kt|swift|cpp|[ch]|cs|php|css|html|vue|ya?ml|toml|txt|sh|sql)$/;

/** Reads `src/cli.ts:12` as a file and a line. A bare `console.log` is not taken for one. */
export function parseFilePath(text: string): { path: string; line?: number } | null {
  const [, path, ending = "", line] = (text.length < 300 && FILE_PATH.exec(text)) || [];
  if (!path || !(path.includes("/") || (COMMON_ENDINGS.test(ending) && !path.startsWith(".")))) return null;
  return { path, line: line ? Number(line) : undefined };
}
