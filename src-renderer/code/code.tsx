import { memo, startTransition, useEffect, useState } from "react";
import { CopyButton } from "../ui/button.tsx";
import type { Span } from "./highlighter.ts";
import "./code.css";

const MAX_HIGHLIGHTED_CHARACTERS = 60_000;

export function useHighlighted(code: string, language: string): Span[][] {
  const [lines, setLines] = useState<Span[][]>([]);
  useEffect(() => {
    if (!language || code.length > MAX_HIGHLIGHTED_CHARACTERS) return;
    const stale = new AbortController();
    async function colour(): Promise<void> {
      const { highlight } = await import("./highlighter.ts");
      const spans = await highlight(code, language, stale.signal);
      if (spans) startTransition(() => setLines(spans));
    }
    // The text is painted first. Safari has no idle callbacks.
    (globalThis.requestIdleCallback ?? setTimeout)(() => stale.signal.aborted || colour());
    return () => stale.abort();
  }, [code, language]);
  return lines;
}

const signature = (spans: Span[] = []): string => spans.map(({ kind, text }) => kind + text).join();

/** Colours trail the text while it streams, so they are used only where they still spell the line. */
export const Line = memo(
  function Line({ text, spans }: { text: string; spans: Span[] | undefined }) {
    if (spans?.map((span) => span.text).join("") !== text) return text;
    return spans.map((span, index) =>
      span.kind ? (
        <span key={index} className={span.kind}>
          {span.text}
        </span>
      ) : (
        span.text
      ),
    );
  },
  (a, b) => a.text === b.text && signature(a.spans) === signature(b.spans),
);

export function Code({ code, language }: { code: string; language: string }) {
  const spans = useHighlighted(code, language);
  if (spans.length === 0) return <code>{code}</code>;
  return (
    <code>
      {code
        .split("\n")
        .flatMap((text, index) => [index > 0 && "\n", <Line key={index} text={text} spans={spans[index]} />])}
    </code>
  );
}

export function CodeBlock({ code, language }: { code: string; language: string }) {
  return (
    <div className="code-block">
      <pre tabIndex={0}>
        <Code code={code} language={language} />
      </pre>
      <CopyButton text={code} label="Copy code" />
    </div>
  );
}
