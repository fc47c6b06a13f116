import fc from "fast-check";
import { expect, test } from "vitest";
import { graphFault } from "../../src-engine/crew/graph.ts";
import {
  bytesOf,
  hasConflictMarks,
  linesOf,
  mergeLines,
  spliced,
  splicesBetween,
} from "../../src-engine/workspace/lines.ts";

const settings = { seed: 20270102, numRuns: 1500 };
const text = fc
  .array(fc.constantFrom("a", "b", "c", "\n", "\n", "\r\n", "\xff"), { maxLength: 30 })
  .map((pieces) => linesOf(bytesOf(pieces)));

test("any bytes survive being cut into lines", () => {
  fc.assert(
    fc.property(fc.uint8Array(), (bytes) => bytesOf(linesOf(Buffer.from(bytes))).equals(bytes)),
    settings,
  );
});

test("a diff turns the old text into the new", () => {
  fc.assert(
    fc.property(text, text, (a, b) => void expect(spliced(a, splicesBetween(a, b))).toEqual(b)),
    settings,
  );
});

test("a change on one side, or the same change on both, merges to itself", () => {
  const property = fc.property(text, text, (base, next) => {
    for (const [project, change] of [
      [base, next],
      [next, base],
      [next, next],
    ])
      expect(mergeLines(base, project!, change!)).toEqual({ lines: next, clean: true });
  });
  fc.assert(property, settings);
});

test("a clean merge is the same from either side and joins no lines; a conflict is always marked", () => {
  const property = fc.property(text, text, text, (base, project, change) => {
    const { lines, clean } = mergeLines(base, project, change);
    expect(hasConflictMarks(bytesOf(lines))).toBe(!clean);
    expect(mergeLines(base, change, project).clean).toBe(clean);
    if (!clean) return;
    expect(mergeLines(base, change, project).lines).toEqual(lines);
    expect(linesOf(bytesOf(lines))).toEqual(lines);
  });
  fc.assert(property, { ...settings, numRuns: 10_000 });
});

test("changes to different lines all land, even on adjacent lines", () => {
  const fate = fc.record({ side: fc.constantFrom("neither", "project", "change"), lines: fc.nat(3) });
  const property = fc.property(fc.array(fate, { maxLength: 25 }), (fates) => {
    const version = (...sides: string[]) =>
      fates.flatMap(({ side, lines }, at) =>
        sides.includes(side) ? Array.from({ length: lines }, (_, n) => `new ${at}.${n}\n`) : [`old ${at}\n`],
      );
    expect(mergeLines(version(), version("project"), version("change"))).toEqual({
      lines: version("project", "change"),
      clean: true,
    });
  });
  fc.assert(property, settings);
});

test("no new line of either side is lost, in a clean merge or a conflict", () => {
  const edits = fc.array(fc.record({ at: fc.nat(8), remove: fc.nat(2), add: fc.nat(2) }), { maxLength: 4 });
  const base = Array.from({ length: 8 }, (_, n) => `old ${n}\n`);
  const edited = (side: string, list) =>
    list.reduce(
      (lines, { at, remove, add }, n) =>
        lines.toSpliced(at, remove, ...Array.from({ length: add }, (_, k) => `${side} ${n}.${k}\n`)),
      base,
    );
  const property = fc.property(edits, edits, (first, second) => {
    const sides = [edited("project", first), edited("change", second)];
    const { lines, clean } = mergeLines(base, sides[0], sides[1]);
    for (const line of sides.flat().filter((each) => !base.includes(each)))
      expect(lines.filter((each) => each === line)).toHaveLength(1);
    if (clean) for (const line of base) expect(lines.includes(line)).toBe(sides.every((side) => side.includes(line)));
  });
  fc.assert(property, settings);
});

test("a task graph is accepted exactly when its tasks can be put in order", () => {
  const property = fc.property(fc.array(fc.array(fc.nat(6), { maxLength: 2 }), { maxLength: 6 }), (afters) => {
    const done = new Set<number>();
    for (const _ of afters) afters.forEach((after, id) => after.every((other) => done.has(other)) && done.add(id));
    const nodes = afters.map((after, id) => ({ id: String(id), after: after.map(String) }));
    expect(graphFault(nodes, new Set()) === null).toBe(done.size === afters.length);
  });
  fc.assert(property, settings);
});
