// What the stage shows: a pure function of the crew and a time, for the live view and replay alike.
import { hasLeft } from "../../src-engine/protocol/crew.ts";
import type { CrewView, Member } from "../../src-engine/protocol/crew.ts";
import { barn, BARN } from "./art/barn.ts";
import type { BarnState } from "./art/barn.ts";
import { costumeOf } from "./art/cast.ts";
import type { CrewStyle } from "./art/cast.ts";
import { CHARACTER } from "./art/character.ts";
import { figure, FIGURE } from "./art/figure.ts";
import type { Act } from "./art/figure.ts";
import { tonesOf } from "./art/grid.ts";
import { blank, dot, remembered } from "./art/picture.ts";
import type { Picture } from "./art/picture.ts";
import { yard } from "./art/yard.ts";
import type { Point } from "./art/yard.ts";
import type { Layout } from "./layout.ts";
import { isUnverified } from "./status.ts";

export interface Piece extends Point {
  picture: Picture;
}

export interface Scene {
  /** Back to front, by a name that stays with each. */
  pieces: Map<string, Piece>;
  /** How long each frame lasts, or null when nothing moves. */
  frameMs: number | null;
}

export interface Setting {
  layout: Layout;
  style: CrewStyle;
  dark: boolean;
  /** Reduced motion: each state is one picture. */
  still: boolean;
}

/** Everyone at work keeps the same beat, so eight cost no more frames than one. */
export const STEP_MS = 250;
export const STRIDE_MS = 84;
const TRIP_MS = 1260;
const CHEER_MS = 2520;
/** How long after its last beat a run still moves. */
export const SETTLE_MS = Math.max(2 * TRIP_MS, CHEER_MS);

const toolActs = new Map(
  Object.entries<Act>({
    read: "read",
    skill: "read",
    memory: "read",
    grep: "search",
    glob: "search",
    edit: "edit",
    write: "edit",
    bash: "shell",
    job: "shell",
    webfetch: "mail",
    websearch: "mail",
    todowrite: "check",
    checks: "check",
  }),
);

const stateActs: Record<Exclude<Member["state"], "tool">, Act> = {
  queued: "sleep",
  thinking: "think",
  asking: "wait",
  retrying: "retry",
  checking: "check",
  merging: "carry",
  waiting: "idle",
  done: "done",
  failed: "failed",
  conflict: "failed",
  stopped: "stopped",
  skipped: "stopped",
};

export function actOf(member: Member): Act {
  const { state, tool } = member;
  if (isUnverified(member)) return "stand";
  if (state !== "tool") return stateActs[state];
  return tool?.startsWith("mcp__") ? "mail" : (toolActs.get(tool ?? "") ?? "think");
}

/** A plank counts once it has been carried over. */
export function barnAt({ workers, outcome }: CrewView, time: number): BarnState {
  const done = workers.filter(({ state }) => state === "done");
  const delivered = done.filter(({ since }) => time - since >= TRIP_MS).length;
  if (outcome === "verified" && delivered === done.length) return { built: 1, top: "roof" };
  const alone = outcome === "unverified" || outcome === "done" ? 1 : 0;
  const built = workers.length > 0 ? delivered / workers.length : alone;
  return { built, top: outcome === "failed" ? "scaffolding" : "open" };
}

const ropes = remembered(3, (width: number, height: number, spans: [Point, Point][], dark: boolean): Picture => {
  const picture = blank(width, height);
  const [light, twist] = tonesOf(dark ? "wood" : "hay");
  const shadow = tonesOf(dark ? "cocoa" : "bay")[2];
  for (const [from, to] of spans.toReversed()) {
    const steps = 2 * Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y));
    const sag = Math.min(8, 2 + (to.x - from.x) / 20);
    for (let step = 0; step <= steps; step++) {
      const share = step / steps;
      const x = Math.round(from.x + (to.x - from.x) * share);
      const y = Math.round(from.y + (to.y - from.y) * share + 4 * sag * share * (1 - share));
      dot(picture, x, y, x % 3 ? twist : light);
      dot(picture, x, y + 1, shadow);
    }
  }
  return picture;
});

/** From the lead to each worker that is still at it. In a crowd a rope runs along each row, since a fan would hide it. */
function ropeSpans({ workers }: CrewView, { plots: [home, ...plots] }: Layout): [Point, Point][] {
  if (!home) return [];
  const hand = ({ x, y }: Point, side: number): Point => ({ x: x + 6 * side, y: y - 8 });
  const isCrowd = plots.some(({ y }) => y !== home.y);
  const tied = plots.filter((_, index) => workers[index] && !hasLeft(workers[index]));
  return tied.map((plot, index) => {
    const before = tied[index - 1];
    return [hand(isCrowd && before?.y === plot.y ? before : home, 1), hand(plot, -1)];
  });
}

export function sceneAt(crew: CrewView, time: number, { layout, style, dark, still }: Setting): Scene {
  const now = still ? Infinity : time;
  const members = crew.lead ? [crew.lead, ...crew.workers] : [];
  const site = { x: layout.barn.x - BARN.width / 2, y: layout.barn.y - BARN.height };
  const pieces = new Map<string, Piece>([
    ["yard", { x: 0, y: 0, picture: yard(layout, dark) }],
    ["barn", { ...site, picture: barn(barnAt(crew, now), dark) }],
    ["ropes", { x: 0, y: 0, picture: ropes(layout.width, layout.height, ropeSpans(crew, layout), dark) }],
  ]);

  const isCheering = crew.outcome === "verified" && now - (crew.endedAt ?? 0) < CHEER_MS;
  const walkers = new Map<string, Piece>();
  for (const [index, member] of members.entries()) {
    const plot = layout.plots[index] ?? layout.barn;
    const trip = index > 0 && member.state === "done" ? Math.max(0, now - member.since) / TRIP_MS : Infinity;
    const isWalking = trip < 2;
    const away = isWalking ? 1 - Math.abs(1 - trip) : 0;
    const standing = isCheering && member.state === "done" ? "cheer" : actOf(member);
    const act = isWalking ? (trip < 1 ? "carry" : "walk") : standing;
    const step = still ? 0 : Math.floor(now / (isWalking ? STRIDE_MS : STEP_MS)) + index;
    (isWalking ? walkers : pieces).set(member.id, {
      x: Math.round(plot.x + (site.x + 14 - plot.x) * away) - CHARACTER / 2,
      y: Math.round(plot.y + (layout.barn.y + 4 - plot.y) * away) - FIGURE.height,
      picture: figure(costumeOf(member.agent, member.look, style, member.twin), act, step),
    });
  }

  const isBusy = !still && (isCheering || !members.every(hasLeft));
  return { pieces: new Map([...pieces, ...walkers]), frameMs: walkers.size > 0 ? STRIDE_MS : isBusy ? STEP_MS : null };
}
