import { createPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { numberLines, parseHunks } from "../../src-renderer/code/hunks.ts";
import { completeMention, mentionAt } from "../../src-renderer/composer/mention.ts";
import { parseFilePath, splitBlocks } from "../../src-renderer/markdown/blocks.ts";
import { describeLooks, partsOfRow } from "../../src-renderer/transcript/rows.ts";
import { matchesShortcut } from "../../src-renderer/ui/keys.ts";

const seeded = { seed: 7, numRuns: 200 };

test("Markdown read as it streams has the same blocks as when it is read whole", () => {
  const line = fc.constantFrom(
    "",
    "",
    "",
    "text",
    "# head",
    "- item",
    "  more",
    "1. one",
    "```",
    "> quote",
    "a | b",
    "-|-",
    "===",
  );
  const shape = (blocks) => blocks.map(({ type, raw }) => [type, raw]);
  fc.assert(
    fc.property(fc.array(line, { minLength: 20, maxLength: 50 }), fc.integer({ min: 1, max: 9 }), (lines, step) => {
      const text = lines.join("\n");
      let blocks = splitBlocks("");
      for (let end = step; end < text.length + step; end += step) blocks = splitBlocks(text.slice(0, end), blocks);
      expect(shape(blocks)).toEqual(shape(splitBlocks(text)));
    }),
    seeded,
  );
});

test("each line of a diff carries its number in its own file", () => {
  const file = fc.array(fc.constantFrom("a", "b", "", "-- c", "++ d", "@@ -1 +1 @@"), { maxLength: 40 });
  fc.assert(
    fc.property(file, file, (before, after) => {
      const text = (lines) => lines.map((line) => `${line}\n`).join("");
      const lines = parseHunks(createPatch("f", text(before), text(after))).flatMap(numberLines);
      expect(lines.length > 0).toBe(text(before) !== text(after));
      for (const { sign, number, text: shown } of lines)
        expect((sign === "-" ? before : after)[number - 1]).toBe(shown);
    }),
    seeded,
  );
});

test("paths are told from other code", () => {
  expect(["src/cli.ts:12", "README.md", "a/b.py#L3"].map(parseFilePath)).toEqual([
    { path: "src/cli.ts", line: 12 },
    { path: "README.md" },
    { path: "a/b.py", line: 3 },
  ]);
  expect(["console.log", "1.5", ".ts", "npm test", "javascript:a.js"].map(parseFilePath)).toEqual(Array(5).fill(null));
});

test("completion starts at a command or an @, and replaces the whole word", () => {
  expect(["a /b", "/usr/bin", "me@host", "!ls @a"].map((text) => mentionAt(text, text.length))).toEqual(
    Array(4).fill(null),
  );
  expect(completeMention("see @clx now", mentionAt("see @clx now", 7)!, "src/cli.ts")).toEqual({
    text: "see @src/cli.ts now",
    caret: 16,
  });
});

test("reads fold across steps, and a failed one stands alone", () => {
  const tool = (name, title, status = "done") => ({ type: "tool", tool: name, title, status });
  const steps = [[tool("read", "a")], [tool("read", "b"), tool("grep", "x")], [tool("read", "c", "error")]];
  const rows = steps.map((_, index) => partsOfRow(steps.map((parts) => ({ parts })) as any, index));
  expect(rows.map((parts) => parts.length)).toEqual([3, 0, 1]);
  expect(describeLooks(rows[0] as any)).toBe("Read 2 files, searched once");
});

test("shortcuts work on other keyboard layouts", () => {
  const press = (key, code, more = {}) => ({
    key,
    code,
    ctrlKey: true,
    metaKey: false,
    shiftKey: false,
    altKey: false,
    ...more,
  });
  expect(matchesShortcut(press("л", "KeyK"), "Mod+K", false)).toBe(true);
  expect(matchesShortcut(press(";", "Comma", { shiftKey: true }), "Mod+;", false)).toBe(true);
  expect(matchesShortcut(press("N", "KeyN", { shiftKey: true }), "Mod+N", false)).toBe(false);
  expect(matchesShortcut(press("k", "KeyK"), "Mod+K", true)).toBe(false);
});

test("Markdown that is nested too deep is kept as text", () => {
  const text = ">".repeat(20_000);
  expect(splitBlocks(text)).toMatchObject([{ type: "html", text }]);
});
