import { useEffect } from "react";
import type { RefObject } from "react";
import { useChat } from "../state/chat.ts";

const MAX_MARKS_IN_ROW = 500;

/** A match may span elements, as in highlighted code. */
function rangesIn(row: Element, pattern: RegExp): Range[] {
  const nodes: { node: Node; start: number }[] = [];
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  let text = "";
  while (walker.nextNode()) {
    nodes.push({ node: walker.currentNode, start: text.length });
    text += walker.currentNode.nodeValue;
  }
  return [...text.matchAll(pattern).take(MAX_MARKS_IN_ROW)].map(({ index, 0: match }) => {
    const first = nodes.findLast(({ start }) => start <= index)!;
    const last = nodes.findLast(({ start }) => start < index + match.length)!;
    const range = new Range();
    range.setStart(first.node, index - first.start);
    range.setEnd(last.node, index + match.length - last.start);
    return range;
  });
}

/** Marks the text being looked for in the rows that are drawn, and brings it into view in the row jumped to. */
export function useMarks(ref: RefObject<HTMLElement | null>): void {
  const marked = useChat((chat) => chat.marked);
  const jump = useChat((chat) => chat.jump);
  useEffect(() => {
    const scroller = ref.current;
    if (!scroller || !marked) return;
    const pattern = new RegExp(RegExp.escape(marked), "giu");
    let revealed = false;
    let frame = 0;

    function mark(root: HTMLElement): void {
      const rows = [...root.querySelectorAll<HTMLElement>("[data-index]")];
      const target = rows.find((row) => row.dataset["index"] === String(jump?.index));
      const current = target ? rangesIn(target, pattern) : [];
      const others = rows.filter((row) => row !== target).flatMap((row) => rangesIn(row, pattern));
      CSS.highlights.set("find", new Highlight(...others));
      CSS.highlights.set("found", new Highlight(...current));
      if (revealed || !current[0]) return;
      revealed = true;
      const view = root.getBoundingClientRect();
      const { bottom } = current[0].getBoundingClientRect();
      // For 150 ms after a jump, the list undoes any other scroll.
      if (bottom > view.bottom)
        setTimeout(() => current[0]?.startContainer.parentElement?.scrollIntoView({ block: "center" }), 200);
    }
    const markSoon = (): void => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(() => mark(scroller));
    };

    const observer = new MutationObserver(markSoon);
    observer.observe(scroller, { childList: true, characterData: true, subtree: true });
    markSoon();
    return () => {
      cancelAnimationFrame(frame);
      observer.disconnect();
      CSS.highlights.clear();
    };
  }, [ref, marked, jump]);
}
