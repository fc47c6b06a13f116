// Markdown and code, drawn for a terminal.
import { common, createEmphasize } from "emphasize";
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import { paint, printable } from "./output.ts";

const MAX_HIGHLIGHTED = 100_000;
const highlighter = createEmphasize(common);

const asColour = (code: number) => (text: string) => `\x1b[${code}m${text}\x1b[39m`;
const [green, yellow, blue, magenta, cyan, grey] = [
  asColour(32),
  asColour(33),
  asColour(34),
  asColour(35),
  asColour(36),
  asColour(90),
];
// The terminal's own sixteen colours, which suit its background.
const sheet = {
  comment: grey,
  meta: grey,
  keyword: magenta,
  string: green,
  regexp: green,
  addition: green,
  deletion: asColour(31),
  number: yellow,
  literal: yellow,
  title: blue,
  name: blue,
  section: blue,
  attr: cyan,
  type: cyan,
  built_in: cyan,
};

/** `language` is a name or a file's ending. */
export function codeLines(code: string, language: string): string[] {
  const text = printable(code).replaceAll("\t", "    ").replace(/\n$/, "");
  const coloured = paint("red", "x") !== "x" && text.length < MAX_HIGHLIGHTED && highlighter.registered(language);
  // Wrapping closes each colour at the end of its line, so that any line can be shown alone.
  return (
    coloured ? wrapAnsi(highlighter.highlight(language, text, sheet).value, Infinity, { trim: false }) : text
  ).split("\n");
}

function inline(tokens: Token[] = []): string {
  const pieces = (tokens as MarkedToken[]).map((token) => {
    switch (token.type) {
      case "strong":
        return paint("bold", inline(token.tokens));
      case "em":
        return paint("italic", inline(token.tokens));
      case "del":
        return paint("strikethrough", inline(token.tokens));
      case "codespan":
        return paint("cyan", token.text) === token.text ? token.raw : paint("cyan", token.text);
      case "link":
      case "image":
        return token.text === token.href
          ? paint("underline", token.href)
          : `${inline(token.tokens)} ${paint("dim", `(${token.href})`)}`;
      case "br":
        return "\n";
      case "checkbox":
        return "";
      case "text":
        return token.tokens ? inline(token.tokens) : token.text;
      default:
        return "text" in token ? token.text : token.raw;
    }
  });
  return pieces.join("");
}

export function wrap(text: string, width: number): string[] {
  return wrapAnsi(text, Math.max(width, 4), { hard: true }).split("\n");
}

function table({ header, rows }: Tokens.Table, width: number): string[] {
  const cells = [header, ...rows].map((row) => row.map(({ tokens }) => inline(tokens)));
  const widths = header.map((_, column) =>
    cells.reduce((most, row) => Math.max(most, stringWidth(row[column] ?? "")), 1),
  );
  const room = width - 2 * (widths.length - 1);
  while (widths.reduce((sum, each) => sum + each) > room && Math.max(...widths) > 4) {
    const widest = Math.max(...widths);
    widths[widths.indexOf(widest)] = Math.min(widest - 1, room);
  }
  const [head = [], ...body] = cells.map((row) => {
    const folded = widths.map((cell, column) => wrap(row[column] ?? "", cell));
    const pad = (text: string, column: number): string =>
      text + " ".repeat(Math.max(0, (widths[column] ?? 0) - stringWidth(text)));
    const height = Math.max(...folded.map((lines) => lines.length));
    return Array.from({ length: height }, (_, at) =>
      folded
        .map((lines, column) => pad(lines[at] ?? "", column))
        .join("  ")
        .trimEnd(),
    );
  });
  return [
    ...head.map((line) => paint("bold", line)),
    paint("dim", widths.map((each) => "─".repeat(each)).join("  ")),
    ...body.flat(),
  ];
}

function list({ items, ordered, start }: Tokens.List, width: number): string[] {
  return items.flatMap((item, at) => {
    const mark = item.task ? (item.checked ? "[x] " : "[ ] ") : ordered ? `${Number(start) + at}. ` : "• ";
    const lines = item.tokens.flatMap((token) => block(token as MarkedToken, width - mark.length));
    return lines.map((line, row) => (row === 0 ? paint("dim", mark) : " ".repeat(mark.length)) + line);
  });
}

function block(token: MarkedToken, width: number): string[] {
  switch (token.type) {
    case "heading":
      return wrap(paint(token.depth === 1 ? ["bold", "underline"] : "bold", inline(token.tokens)), width);
    // Code is not folded, so that it can be copied as it is.
    case "code":
      return codeLines(token.text, token.lang?.split(/\s/, 1)[0] ?? "").map((line) => `  ${line}`);
    case "blockquote":
      return blockLines(token.tokens, width - 2).map((line) => `${paint("dim", "│")} ${line}`);
    case "list":
      return list(token, width);
    case "table":
      return table(token, width);
    case "hr":
      return [paint("dim", "─".repeat(Math.min(width, 40)))];
    case "space":
    case "checkbox":
      return [];
    default:
      return wrap(token.type === "paragraph" ? inline(token.tokens) : inline([token]).trimEnd(), width);
  }
}

/** With an empty line between blocks. */
export function blockLines(tokens: Token[], width: number): string[] {
  const blocks = tokens.map((token) => block(token as MarkedToken, width)).filter((lines) => lines.length > 0);
  return blocks.flatMap((lines, at) => (at > 0 ? ["", ...lines] : lines));
}

export function markdownLines(text: string, width: number): string[] {
  return blockLines(Lexer.lex(printable(text)), width);
}

/** Splits streaming text into the blocks that can no longer change, and the rest. */
export function settledBlocks(text: string): { settled: string; open: string } {
  // The last line is unfinished, and may yet turn out to continue the block before it.
  const tokens = Lexer.lex(text.slice(0, text.lastIndexOf("\n") + 1));
  const settled = tokens
    .slice(
      0,
      Math.max(
        0,
        tokens.findLastIndex(({ type }) => type !== "space"),
      ),
    )
    .map(({ raw }) => raw)
    .join("");
  return text.startsWith(settled) ? { settled, open: text.slice(settled.length) } : { settled: "", open: text };
}
