import fc from "fast-check";
import { expect, test } from "vitest";
import { crewAt, type Beat } from "../../src-engine/protocol/crew.ts";
import { crewStyles } from "../../src-engine/protocol/library.ts";
import { accessories, costumeOf, heads, speciesOf } from "../../src-renderer/stage/art/cast.ts";
import { portrait } from "../../src-renderer/stage/art/character.ts";
import { acts, figure, FIGURE, type Act } from "../../src-renderer/stage/art/figure.ts";
import { lanesOf } from "../../src-renderer/stage/lanes.ts";
import { layOut } from "../../src-renderer/stage/layout.ts";
import { actOf, barnAt, sceneAt, SETTLE_MS } from "../../src-renderer/stage/scene.ts";

const plain = (species: string) => ({ species, accessory: "none", color: "#61afef" }) as const;
const joined = (id: string) => ({ type: "joined", id, lead: id === "lead", agent: id, look: {}, after: [] });
const left = (id: string, outcome = "done") => ({ type: "left", id, outcome, label: outcome });
const does = (id: string, activity: string, tool?: string) => ({ type: "activity", id, activity, tool, label: "" });
/** Ten seconds apart. */
const timeline = (...bodies) => bodies.map((body, seq) => ({ ...body, seq, at: seq * 10_000 })) as Beat[];

test("every head is well formed, and no two have one silhouette", () => {
  for (const style of crewStyles) expect(speciesOf(style).length).toBeGreaterThanOrEqual(6);
  for (const { name, rows, notes } of heads.values()) {
    expect([name, ...new Set(rows.map((row) => row.length))]).toEqual([name, 28]);
    expect([name, rows.length - Number(notes.drop ?? 0) <= 21]).toEqual([name, true]);
    expect([name, rows.find((row) => row.includes("o"))?.replace(/[^o]/g, ".")]).toEqual([
      name,
      ".........oo......oo.........",
    ]);
  }
  const silhouettes = [...heads.keys()].map((name) =>
    portrait(plain(name))
      .pixels.map((color) => Number(color > 0))
      .join(""),
  );
  expect(new Set(silhouettes).size).toBe(crewStyles.flatMap(speciesOf).length);
});

test("every species wears every accessory, and every act looks different", () => {
  for (const species of heads.keys()) {
    const looks = accessories.map((accessory) => figure({ ...plain(species), accessory }, "idle", 0).pixels.join());
    expect([species, new Set(looks).size]).toEqual([species, accessories.length]);
  }
  const shown = Object.keys(acts).map((act) =>
    [0, 1, 2].map((step) => figure(plain("pig"), act as Act, step).pixels).join(),
  );
  expect(new Set(shown).size).toBe(shown.length);
});

test("the built-in roles have their looks, and a file overrides them", () => {
  expect(costumeOf("orchestrator", {}, "farm")).toMatchObject({ species: "cow", accessory: "crown" });
  expect(costumeOf("explore", {}, "farm").species).toBe("sheep");
  expect(costumeOf("Unit-Tester", {}, "farm")).toMatchObject({ species: "pig", accessory: "goggles" });
  expect(costumeOf("reviewer", {}, "dogs").accessory).toBe("glasses");
  expect(costumeOf("planner", {}, "cats").accessory).toBe("hat");
  expect(costumeOf("tester", { species: " Owl", accessory: "NONE", color: "#f80" }, "farm")).toEqual({
    species: "owl",
    accessory: "none",
    color: "#ff8800",
  });
});

test("any name and any look can be drawn", () => {
  const look = fc.record({ species: fc.string(), accessory: fc.string(), color: fc.string() });
  const draws = fc.property(fc.string({ unit: "binary" }), look, fc.constantFrom(...crewStyles), (name, given, style) =>
    figure(costumeOf(name, given, style), "idle", 0).pixels.some(Boolean),
  );
  fc.assert(draws, { seed: 1 });
});

test("plots keep apart and inside the yard, at a whole number of device pixels", () => {
  const box = fc.record({
    width: fc.integer({ min: 200, max: 3000 }),
    height: fc.integer({ min: 80, max: 1600 }),
    ratio: fc.constantFrom(1, 1.25, 1.5, 2),
  });
  const holds = fc.property(box, fc.integer({ min: 0, max: 64 }), (room, workers) => {
    const { plots, scale, width, height } = layOut(room, workers);
    expect(scale * room.ratio).toBeCloseTo(Math.round(scale * room.ratio));
    expect(plots).toHaveLength(workers + 1);
    const misplaced = plots.filter(({ x, y }, index) => {
      const isNear = (other) =>
        Math.abs(other.x - x) < FIGURE.width - 1 && Math.abs(other.y - y) * scale < 32 * scale + 36;
      return x < 16 || x > width || y < 32 || (height - y) * scale < 36 || plots.slice(0, index).some(isNear);
    });
    expect(misplaced).toEqual([]);
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
});

test.for([
  ["read", "read"],
  ["grep", "search"],
  ["write", "edit"],
  ["bash", "shell"],
  ["webfetch", "mail"],
  ["mcp__docs__find", "mail"],
  ["constructor", "think"],
])("the tool %s is acted as %s", ([tool, act]) => {
  expect(actOf(crewAt(timeline(joined("lead"), does("lead", "tool", tool)), Infinity).lead!)).toBe(act);
});

test.for([
  ["verified", { built: 1, top: "roof" }],
  ["unverified", { built: 0.5, top: "open" }],
  ["stopped", { built: 0.5, top: "open" }],
  ["failed", { built: 0.5, top: "scaffolding" }],
])("the barn of a goal that is %s", ([outcome, barn]) => {
  const beats = timeline(joined("lead"), joined("a"), joined("b"), left("a"), left("b", "failed"), {
    type: "ended",
    outcome,
  });
  expect(barnAt(crewAt(beats, 30_000), 30_000)).toEqual({ built: 0, top: "open" });
  expect(barnAt(crewAt(beats, 35_000), 35_000)).toEqual({ built: 0.5, top: "open" });
  expect(barnAt(crewAt(beats, Infinity), Infinity)).toEqual(barn);
});

test("a worker carries its plank over and comes back, and then nothing moves", () => {
  const beats = timeline(joined("lead"), joined("a"), left("a"), left("lead"), { type: "ended", outcome: "verified" });
  const layout = layOut({ width: 1000, height: 250, ratio: 1 }, 1);
  const at = (time: number) => sceneAt(crewAt(beats, time), time, { layout, style: "farm", dark: false, still: false });
  const [before, during, after] = [19_000, 21_000, 25_000].map((time) => at(time).pieces.get("a")!.x);
  expect(during).toBeGreaterThan(before);
  expect(after).toBe(before);
  expect(at(40_000).frameMs).not.toBeNull();
  expect(at(40_000 + SETTLE_MS).frameMs).toBeNull();
});

test("a lane accounts for an agent's time", () => {
  const beats = timeline(
    joined("lead"),
    does("lead", "thinking"),
    does("lead", "asking"),
    does("lead", "tool"),
    left("lead"),
  );
  const [{ spans, busyMs }] = lanesOf(beats);
  expect(spans.map(({ kind }) => kind)).toEqual(["idle", "model", "you", "tools"]);
  expect(busyMs).toBe(30_000);
});

test.each(["general", "tester", "reviewer", "planner", "build"])("eight workers of %s all look different", (agent) => {
  const looks = Array.from({ length: 8 }, (_, twin) => figure(costumeOf(agent, {}, "farm", twin), "idle", 0));
  expect(new Set(looks.map(({ pixels }) => pixels.join())).size).toBe(8);
});
