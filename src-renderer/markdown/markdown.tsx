// Markdown becomes React elements and never HTML, so a model's text can run no script and fetch nothing.
import type { MarkedToken, Token, Tokens } from "marked";
import { createElement, Fragment, memo, useState } from "react";
import type { ReactNode } from "react";
import { isLocalAddress } from "../../src-engine/protocol/preview.ts";
import { CodeBlock } from "../code/code.tsx";
import { openFile, openPreview } from "../state/files.ts";
import { parseFilePath, splitBlocks } from "./blocks.ts";
import "./markdown.css";

function decodeEntities(text: string): string {
  return text.replace(
    /&#?\w{1,32};/g,
    (entity) => new DOMParser().parseFromString(entity, "text/html").body.textContent || " ",
  );
}

function Link({ href, children }: { href: string; children: ReactNode }) {
  if (isLocalAddress(href)) {
    return (
      <button type="button" className="link" title="Open in the preview" onClick={() => void openPreview(href)}>
        {children}
      </button>
    );
  }
  if (/^(https?|mailto):/i.test(href))
    return (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    );
  const file = parseFilePath(href);
  if (!file) return children;
  return (
    <button type="button" className="link" title="Open in the editor" onClick={() => openFile(file.path, file.line)}>
      {children}
    </button>
  );
}

function Table({ token }: { token: Tokens.Table }) {
  const cells = (tag: "th" | "td", row: Tokens.TableCell[]): ReactNode =>
    row.map((cell, key) =>
      createElement(tag, { key, style: { textAlign: cell.align ?? undefined } }, renderAll(cell.tokens)),
    );
  return (
    <div className="table-box" tabIndex={0}>
      <table className="table">
        <thead>
          <tr>{cells("th", token.header)}</tr>
        </thead>
        <tbody>
          {token.rows.map((row, index) => (
            <tr key={index}>{cells("td", row)}</tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function render(token: MarkedToken, inLink: boolean): ReactNode {
  const inner = "tokens" in token && token.tokens ? renderAll(token.tokens, inLink || token.type === "link") : null;
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "paragraph":
      return <p>{inner}</p>;
    case "heading":
      return createElement(`h${Math.min(6, token.depth + 1)}`, null, inner);
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return createElement(token.type, null, inner);
    case "hr":
    case "br":
      return createElement(token.type);
    case "list":
      return createElement(token.ordered ? "ol" : "ul", { start: token.start || undefined }, renderAll(token.items));
    case "list_item":
      return <li className={token.task ? "task" : undefined}>{inner}</li>;
    case "checkbox":
      return (
        <input
          type="checkbox"
          checked={token.checked}
          readOnly
          tabIndex={-1}
          aria-label={token.checked ? "Done" : "To do"}
        />
      );
    case "table":
      return <Table token={token} />;
    case "code":
      return <CodeBlock code={token.text} language={token.lang?.split(/\s/)[0] ?? ""} />;
    case "codespan":
      return (
        <Link href={inLink || !parseFilePath(token.text) ? "" : token.text}>
          <code>{token.text}</code>
        </Link>
      );
    case "link":
      return <Link href={token.href}>{inner}</Link>;
    case "image":
      return <Link href={inLink ? "" : token.href}>Image: {token.text || token.href}</Link>;
    case "html":
      if (/^<br\s*\/?>$/i.test(token.text)) return <br />;
      return token.block ? <p className="verbatim">{token.text.trimEnd()}</p> : token.text;
    default:
      return inner ?? decodeEntities(token.text);
  }
}

function renderAll(tokens: Token[], inLink = false): ReactNode {
  return tokens.map((token, index) => <Fragment key={index}>{render(token as MarkedToken, inLink)}</Fragment>);
}

const Block = memo(
  function Block({ token }: { token: Token }) {
    return render(token as MarkedToken, false);
  },
  // Equal source is not enough: a link's definition may have arrived since.
  (a, b) => a.token === b.token || (a.token.raw === b.token.raw && !a.token.raw.includes("[")),
);

export const Markdown = memo(function Markdown({ text, streaming = false }: { text: string; streaming?: boolean }) {
  const [parsed, setParsed] = useState(() => ({ text, streaming, blocks: splitBlocks(text) }));
  if (parsed.text !== text || parsed.streaming !== streaming) {
    setParsed({ text, streaming, blocks: splitBlocks(text, streaming ? parsed.blocks : []) });
  }
  return (
    <div className="markdown">
      {parsed.blocks.map((token, index) => (
        <Block key={index} token={token} />
      ))}
    </div>
  );
});
