// HTML to Markdown in one pass and with no tree, so that a large page can be fed in slices and never stalls the engine.
import { Parser } from "htmlparser2";
import { BarnError } from "../../protocol/errors.ts";

type Attributes = Record<string, string | undefined>;

const words = (text: string): Set<string> => new Set(text.split(" "));
const SKIPPED = words("script style noscript template svg canvas iframe nav footer button select textarea dialog");
const BLOCKS = words(
  "p div section article main header aside blockquote figure figcaption details summary dl dt dd hr",
);
const MARKS: Record<string, string> = { strong: "**", b: "**", code: "`", kbd: "`", del: "~~", s: "~~" };
const MAX_DEPTH = 2000;
const MAX_INDENT = 8;

function isChrome(name: string, { hidden, role = "", style = "", ...rest }: Attributes): boolean {
  return (
    SKIPPED.has(name) ||
    hidden === "" ||
    hidden === "hidden" ||
    rest["aria-hidden"] === "true" ||
    /^(navigation|banner|contentinfo|search)$/.test(role) ||
    /display:\s*none/.test(style)
  );
}

export class PageReader {
  readonly #parser: Parser;
  readonly #url: URL;
  /** The Markdown of each slice, and the pieces of the slice at hand. */
  readonly #slices: string[] = [];
  readonly #pieces: string[] = [];
  #length = 0;
  /** What to do at the end of each open element. */
  readonly #closers: ((() => void) | undefined)[] = [];
  /** The next number of each open list, or null for bullets. */
  readonly #lists: (number | null)[] = [];
  /** White space that is written only if text follows. */
  #gap = "";
  /** Opening marks, which are written only if text follows. */
  #marks = "";
  #title = "";
  #main: { from: number; to?: number } | undefined;
  #rows = 0;
  #cells = 0;
  readonly #inside = { skipped: 0, pre: 0, title: 0 };
  /** Whether text is being kept on one line, for a table's row. */
  #inCell = false;
  /** Whether the latest line of code has yet to end. */
  #isLineOpen = false;

  constructor(url: URL) {
    this.#url = url;
    this.#parser = new Parser({
      onopentag: (name, attributes) => {
        if (this.#closers.length > MAX_DEPTH) throw new BarnError("failed", `${url} nests its elements too deeply.`);
        this.#closers.push(this.#inside.skipped ? undefined : this.#open(name, attributes));
      },
      onclosetag: () => this.#closers.pop()?.(),
      ontext: (text) => this.#text(text),
    });
  }

  write(html: string): void {
    this.#parser.write(html);
    this.#slices.push(this.#pieces.splice(0).join(""));
  }

  /** Only the page's main part, where it marks one. */
  end(): string {
    this.#parser.end();
    const all = [...this.#slices, ...this.#pieces].join("");
    const text = (this.#main && all.slice(this.#main.from, this.#main.to).trim()) || all.trim();
    const title = this.#title.replace(/\s+/g, " ").trim();
    return title && !text.startsWith("# ") ? `# ${title}\n\n${text}` : text;
  }

  #append(text: string): void {
    this.#pieces.push(text);
    this.#length += text.length;
  }

  #put(text: string): void {
    this.#append(this.#gap + this.#marks + text);
    this.#gap = this.#marks = "";
  }

  #putCode(text: string): void {
    // The break after a line's element is the one that the element has already given.
    if (this.#isLineOpen && !this.#marks && text.startsWith("\n")) this.#gap = "";
    this.#put(text);
    this.#isLineOpen = !text.endsWith("\n");
  }

  #space(gap: " " | "\n" | "\n\n"): void {
    const wanted = this.#inCell ? " " : gap;
    // A list's bullet stays on the line of the paragraph that it holds.
    if (this.#marks.endsWith(" ") || (wanted === " " && this.#gap)) return;
    if (wanted.length >= this.#gap.length) this.#gap = wanted;
  }

  #text(text: string): void {
    const { skipped, title, pre } = this.#inside;
    if (skipped) return;
    if (title) return void (this.#title += text);
    if (pre) return this.#putCode(text);
    if (/^\s/.test(text)) this.#space(" ");
    const run = text.replace(/\s+/g, " ").trim();
    if (run) this.#put(this.#inCell ? run.replaceAll("|", "\\|") : run);
    if (/\s$/.test(text.slice(-1))) this.#space(" ");
  }

  /** An element with no text leaves no marks. */
  #wrap(opening: string, closing: string, gap?: "\n" | "\n\n"): () => void {
    if (gap) this.#space(gap);
    const [count, marks] = [this.#length, this.#marks];
    this.#marks += opening;
    return () => {
      if (this.#length === count) this.#marks = marks;
      else this.#append(closing);
      if (gap) this.#space(gap);
    };
  }

  #within(what: "skipped" | "pre" | "title", then?: () => void): () => void {
    this.#inside[what]++;
    return () => {
      this.#inside[what]--;
      then?.();
    };
  }

  #link(address: string | undefined): string | undefined {
    const url = address && !address.startsWith("#") ? URL.parse(address, this.#url.href) : null;
    return url && /^https?:$/.test(url.protocol) ? url.href : undefined;
  }

  #open(name: string, attributes: Attributes): (() => void) | undefined {
    if (isChrome(name, attributes)) return this.#within("skipped");
    if (name === "title") return this.#within("title");
    if (this.#inside.pre) return this.#openInCode(name);
    if (!this.#main && (name === "main" || attributes["role"] === "main")) {
      const main = (this.#main = { from: this.#length });
      return () => void Object.assign(main, { to: this.#length });
    }
    // A table with these in it lays out a page, and is no data.
    if (/^(h[1-6]|pre|ul|ol|table)$/.test(name)) this.#inCell = false;
    if (BLOCKS.has(name))
      return this.#wrap(name === "blockquote" ? "> " : "", "", this.#lists.length > 0 ? "\n" : "\n\n");
    if (/^h[1-6]$/.test(name)) return this.#wrap(`${"#".repeat(Number(name[1]))} `, "", "\n\n");
    const mark = Object.hasOwn(MARKS, name) && MARKS[name];
    if (mark) return this.#wrap(mark, mark);
    switch (name) {
      case "br":
        return void this.#space("\n");
      case "sup":
        return this.#wrap("^(", ")");
      case "a": {
        const link = this.#link(attributes["href"]);
        return link ? this.#wrap("[", `](${link})`) : undefined;
      }
      case "img": {
        const [alt, link] = [attributes["alt"]?.trim(), this.#link(attributes["src"])];
        return void (alt && link && this.#put(`![${alt}](${link})`));
      }
      case "pre":
        return this.#within("pre", this.#wrap("```\n", "\n```", "\n\n"));
      case "ul":
      case "ol": {
        const close = this.#wrap("", "", this.#lists.length > 0 ? "\n" : "\n\n");
        this.#lists.push(name === "ol" ? Number(attributes["start"]) || 1 : null);
        return () => void (this.#lists.pop(), close());
      }
      case "li": {
        const depth = Math.max(0, this.#lists.length - 1);
        const number = this.#lists[depth];
        if (number) this.#lists[depth] = number + 1;
        return this.#wrap(`${"  ".repeat(Math.min(depth, MAX_INDENT))}${number ? `${number}.` : "-"} `, "", "\n");
      }
      default:
        return this.#openInTable(name);
    }
  }

  /** Highlighters put each line in an element of its own, with or without a line break. */
  #openInCode(name: string): (() => void) | undefined {
    if (name === "br") this.#putCode("\n");
    return name === "div" || name === "li" ? () => void (this.#isLineOpen && (this.#gap = "\n")) : undefined;
  }

  #openInTable(name: string): (() => void) | undefined {
    if (name === "table") {
      this.#rows = 0;
      return this.#wrap("", "", "\n\n");
    }
    if (name === "tr") {
      this.#cells = 0;
      this.#space("\n");
      return () => {
        this.#gap = "";
        this.#put(this.#rows++ === 0 ? ` |\n|${" --- |".repeat(this.#cells)}` : " |");
      };
    }
    if (name !== "td" && name !== "th") return undefined;
    if (this.#cells++ > 0) this.#space(" ");
    this.#put("|");
    this.#space(" ");
    this.#inCell = true;
    return () => void (this.#inCell = false);
  }
}
