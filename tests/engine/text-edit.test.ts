import fc from "fast-check";
import { expect, test } from "vitest";
import { Bounded, Screen } from "../../src-engine/tools/output.ts";
import { replaceText, rewriteText } from "../../src-engine/tools/text-edit.ts";

const seeded = { seed: 7, numRuns: 500 };
const piece = fc.constantFrom("a", "b", " ", "\t", "é", "😀", "$&", "\n", "\r\n", "x\ry");
const text = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(""));
const toLf = (value: string) => value.replaceAll("\r\n", "\n");
const encodings = {
  plain: (value: string) => Buffer.from(value),
  marked: (value: string) => Buffer.from(`\ufeff${value}`),
  little: (value: string) => Buffer.from(`\ufeff${value}`, "utf16le"),
  big: (value: string) => Buffer.from(`\ufeff${value}`, "utf16le").swap16(),
};

test("an edit leaves every other byte alone, whatever those bytes are", () => {
  const noise = fc.uint8Array({ maxLength: 60 }).map((bytes) => Buffer.from(bytes));
  fc.assert(
    fc.property(noise, noise, fc.stringMatching(/^[ -~]{0,12}$/), (before, after, replacement) => {
      const file = (middle: string) => Buffer.concat([Buffer.from("#"), before, Buffer.from(middle), after]);
      expect(replaceText(file("<<old>>"), "<<old>>", replacement, false).bytes).toEqual(file(replacement));
    }),
    seeded,
  );
});

test("an edit written with LF applies in any encoding and with any mix of line endings", () => {
  fc.assert(
    fc.property(
      text,
      text,
      text,
      text,
      fc.constantFrom(...Object.values(encodings)),
      (head, old, fresh, tail, encode) => {
        fc.pre(toLf(old) !== toLf(fresh));
        const { bytes } = replaceText(encode(`${head}<${old}>${tail}`), toLf(`<${old}>`), toLf(`<${fresh}>`), false);
        const label = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
        const result = new TextDecoder(label).decode(bytes);
        const middle = result.slice(head.length, result.length - tail.length);
        expect(bytes).toEqual(encode(head + middle + tail));
        expect(toLf(middle)).toBe(toLf(`<${fresh}>`));
      },
    ),
    seeded,
  );
});

test("a file of one kind of line ending keeps it", () => {
  fc.assert(
    fc.property(text, text, fc.constantFrom("\n", "\r\n"), (old, fresh, ending) => {
      fc.pre(toLf(old) !== toLf(fresh));
      const file = (middle: string) => Buffer.from(toLf(`top\n<${middle}>`).replaceAll("\n", ending));
      expect(replaceText(file(old), `<${old}>`, `<${fresh}>`, false).bytes).toEqual(file(fresh));
      expect(rewriteText(file(old), toLf(`top\n<${fresh}>`))).toEqual(file(fresh));
    }),
    seeded,
  );
});

test("replace_all gives each place its own line ending", () => {
  const { bytes, count } = replaceText(Buffer.from("k\r\nk\nk"), "k", "k\nv", true);
  expect([bytes.toString(), count]).toEqual(["k\r\nv\r\nk\nv\nk\nv", 3]);
});

test("matches that overlap are ambiguous", () => {
  expect(() => replaceText(Buffer.from("x\nx\nx\n"), "x\nx", "y", false)).toThrow("matches 2 times (lines 1, 2)");
});

test("text beyond ASCII is not written into a file of unknown character set", () => {
  const latin1 = Buffer.from("// a\xf1o\nlimit\n", "latin1");
  expect(() => replaceText(latin1, "limit", "límite", false)).toThrow("not UTF-8");
  expect(() => rewriteText(latin1, "// a\ufffdo\n")).toThrow("not UTF-8");
});

test("a failed edit shows the nearest text, exactly as it is", () => {
  const file = Buffer.from("one\ntwo\nthree\n\tif ready {\n\t\tstart()\n\t}\n");
  expect(() => replaceText(file, "  if ready {\n    start()", "", false)).toThrow(
    /only in tabs[^]*4\t\tif ready \{\n5\t\t\tstart\(\)/,
  );
  expect(() => replaceText(file, "2\ttwo", "", false)).toThrow("line numbers");
});

test("command output is the same however its bytes are split", () => {
  const bytes = Buffer.from("\x1b[31m你好\x1b[0m\r\n1%\r50%\r100%\r\n\x1b[2K\x1b[1G|\b/\bend\0😀");
  fc.assert(
    fc.property(fc.array(fc.nat(bytes.length), { maxLength: 6 }), (cuts) => {
      const screen = new Screen("unused");
      [0, ...cuts.sort((a, b) => a - b)].forEach((cut, at, all) => screen.write(bytes.subarray(cut, all[at + 1])));
      screen.close();
      expect(screen.text()).toBe("你好\n100%\nend 😀");
    }),
    seeded,
  );
});

test("output that cannot be saved is still bounded, and no file is promised", () => {
  const bounded = new Bounded(300, `${import.meta.filename}/below-a-file`);
  bounded.add("😀".repeat(1000));
  expect(bounded.text()).toMatch(/^(😀){50}\n\n\[1700 characters left out\.\]\n\n(😀){100}$/u);
});
