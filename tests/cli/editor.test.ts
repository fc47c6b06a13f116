import fc from "fast-check";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import { draftOf, insert, layOut, press, vertical } from "../../src-cli/chat/editor.ts";
import { markdownLines, settledBlocks } from "../../src-cli/markdown.ts";

const settings = { seed: 10, numRuns: 300 };

test("whatever is typed, the text stays whole and the caret stays on a row that fits", () => {
  const name = fc.constantFrom("left", "right", "backspace", "delete", "home", "end", "w", "k", "up", "down");
  const action = fc.oneof(
    fc.constantFrom("a", " ", "牛", "🐄", "👨‍🌾", "é", "\r\n", "\t", "\x1b"),
    fc.record({ name, ctrl: fc.boolean() }),
  );
  const property = fc.property(
    fc.array(action, { maxLength: 60, size: "max" }),
    fc.integer({ min: 2, max: 12 }),
    (actions, width) => {
      let draft = draftOf("");
      for (const each of actions) {
        if (typeof each === "string") draft = insert(draft, each);
        else if (each.name === "up" || each.name === "down")
          draft = vertical(draft, each.name === "up" ? -1 : 1) ?? draft;
        else draft = press(draft, undefined, each);
      }
      const { lines, cursor } = layOut(draft, width, 3);
      expect(draft.text.isWellFormed() && draft.text.slice(0, draft.at).isWellFormed()).toBe(true);
      expect(Math.max(...lines.map((line) => stringWidth(line)), cursor.column)).toBeLessThanOrEqual(width);
      expect(lines[cursor.row]).toBeDefined();
    },
  );
  fc.assert(property, settings);
});

test("Markdown reads the same however it is cut into deltas", () => {
  const block = fc.constantFrom(
    "# Title",
    "Some *text*\nthat goes on",
    "- a\n- b",
    "1. one\n\n   more\n\n2. two",
    "```js\na\n\nb\n```",
    "| a | b |\n| - | - |\n| 1 | 2 |",
    "> quote",
    "Head\n===",
  );
  const property = fc.property(fc.array(block, { maxLength: 6 }), fc.integer({ min: 1, max: 9 }), (blocks, size) => {
    const text = blocks.join("\n\n");
    const shown: string[] = [];
    let rest = "";
    for (let at = 0; at < text.length; at += size) {
      const { settled, open } = settledBlocks(rest + text.slice(at, at + size));
      shown.push(...markdownLines(settled, 40));
      rest = open;
    }
    expect([...shown, ...markdownLines(rest, 40)].filter(Boolean)).toEqual(markdownLines(text, 40).filter(Boolean));
  });
  fc.assert(property, settings);
});
