// The editor's grammars also colour code blocks and diffs. This file and each grammar load on first use.
import { LanguageDescription } from "@codemirror/language";
import type { LanguageSupport } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { highlightCode, tagHighlighter, tags } from "@lezer/highlight";

export type Span = { text: string; kind: string };

const SLICE_MS = 8;

/** Each name has a colour token, `--code-NAME`. */
export const tokenKinds = Object.entries({
  keyword: [tags.keyword, tags.tagName, tags.heading, tags.deleted],
  string: [tags.string, tags.regexp, tags.inserted],
  number: [tags.number, tags.bool, tags.null, tags.atom, tags.escape, tags.attributeName],
  name: [
    tags.function(tags.variableName),
    tags.function(tags.propertyName),
    tags.standard(tags.variableName),
    tags.link,
  ],
  type: [tags.typeName, tags.className, tags.namespace],
  comment: [tags.comment, tags.meta],
});

const highlighter = tagHighlighter(tokenKinds.map(([kind, tag]) => ({ tag, class: `code-${kind}` })));

/** `name` is a file's path, or the word after a code fence. */
export async function loadLanguage(name: string): Promise<LanguageSupport | undefined> {
  const found =
    LanguageDescription.matchLanguageName(languages, name, false) ??
    LanguageDescription.matchFilename(languages, name.split("/").at(-1) ?? "") ??
    LanguageDescription.matchFilename(languages, `file.${name}`);
  return found?.load();
}

/** The spans of each line, or null for an unknown language or once the signal has fired. */
export async function highlight(code: string, name: string, signal: AbortSignal): Promise<Span[][] | null> {
  const parse = (await loadLanguage(name))?.language.parser.startParse(code);
  let sliceStart = performance.now();
  while (parse && !signal.aborted) {
    const tree = parse.advance();
    if (tree) {
      const lines: Span[][] = [[]];
      highlightCode(
        code,
        tree,
        highlighter,
        (text, kind) => lines.at(-1)?.push({ text, kind }),
        () => lines.push([]),
      );
      return lines;
    }
    if (performance.now() - sliceStart > SLICE_MS) {
      await new Promise((resolve) => setTimeout(resolve));
      sliceStart = performance.now();
    }
  }
  return null;
}
