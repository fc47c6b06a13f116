// A whole character: one body rig, with a species' head, tail and colours, and an accessory.
import rigText from "../../../assets/sprites/rig.txt?raw";
import { heads } from "./cast.ts";
import type { Costume } from "./cast.ts";
import { named, parseGrids, place } from "./grid.ts";
import type { Grid } from "./grid.ts";
import { blank, flipped, remembered, stamp } from "./picture.ts";
import type { Picture } from "./picture.ts";

export const CHARACTER = 32;
/** The row of every chin. A head's `drop` counts the rows that hang below it. */
const CHIN = 21;
const HEAD_LEFT = 2;
const EYE_COLUMNS = [11, 19];

type Arm = "down" | "out" | "up" | "wave" | "chin" | "hold";

export interface Pose {
  left?: Arm;
  right?: Arm;
  legs?: "stand" | "left" | "right" | "sit";
  eyes?: "shut" | "happy" | "sad";
  /** How far the head sinks, and how far the tail lifts. */
  nod?: number;
  wag?: number;
}

export const animations = {
  idle: [{}, { wag: 1 }, { nod: 1, wag: 1 }, { nod: 1 }],
  walk: [
    { legs: "left", right: "out" },
    { nod: 1, wag: 1 },
    { legs: "right", left: "out" },
    { nod: 1, wag: 1 },
  ],
  think: [{ right: "chin" }, { right: "chin", wag: 1 }, { right: "chin", nod: 1, wag: 1 }, { right: "chin", nod: 1 }],
  work: [{ right: "wave" }, { right: "out", nod: 1, wag: 1 }],
  wait: [{ right: "up" }, { right: "wave", wag: 1 }],
  sleep: [
    { legs: "sit", eyes: "shut", nod: 1 },
    { legs: "sit", eyes: "shut", nod: 2 },
  ],
  cheer: [
    { left: "up", right: "up", eyes: "happy", wag: 1 },
    { left: "wave", right: "wave", eyes: "happy", nod: 1 },
  ],
  slump: [
    { legs: "sit", eyes: "sad", nod: 2 },
    { legs: "sit", eyes: "sad", nod: 1 },
  ],
} satisfies Record<string, Pose[]>;
export type Animation = keyof typeof animations;

const rig = parseGrids(rigText);

function topOf({ notes, rows }: Grid): number {
  return CHIN + 1 + Number(notes["drop"] ?? 0) - rows.length;
}

export function eyeRowOf(species: string): number {
  const head = named(heads, species);
  return topOf(head) + head.rows.findIndex((row) => row.includes("o"));
}

/** The head with its eyes and accessory, where it sits on a standing character. */
export const portrait = remembered(200, ({ species, accessory, favour }: Costume, eyes?: Pose["eyes"]): Picture => {
  const picture = blank(CHARACTER, CHARACTER);
  const head = named(heads, species);
  const { hat, iris = "ink", eyes: open = "bead" } = head.notes;
  const eyeRow = eyeRowOf(species);
  const rows = head.rows.map((row) => row.replace(/(.)oo/g, "$1$1$1"));
  place(picture, { ...head, rows }, HEAD_LEFT, topOf(head));
  for (const column of EYE_COLUMNS) place(picture, named(rig, `eyes-${eyes ?? open}`), column, eyeRow, { f: iris });
  const anchors: Record<string, number> = { top: eyeRow - Number(hat ?? 5), eyes: eyeRow, neck: CHIN + 1 };
  function wear(name: string, materials?: Record<string, string>): void {
    const worn = named(rig, name);
    place(picture, worn, 0, anchors[worn.notes["on"] ?? "top"], materials);
  }
  if (favour) wear(favour.accessory, { a: favour.color, b: "cream" });
  if (accessory !== "none" && accessory !== favour?.accessory) wear(accessory);
  return picture;
});

export const character = remembered(600, (costume: Costume, pose: Pose): Picture => {
  const { left = "down", right = "down", legs = "stand", eyes, nod = 0, wag = 0 } = pose;
  const { a: coat = "milk", b: second = coat, feet = coat, tip = second, tail } = named(heads, costume.species).notes;
  const materials = { a: coat, b: costume.color, c: feet, d: tip, e: "gold", g: "coal" };
  const picture = blank(CHARACTER, CHARACTER);
  const sunk = legs === "sit" ? 2 : 0;
  const part = (name: string, down: number, onto = picture): void => place(onto, named(rig, name), 0, down, materials);

  function arms(...wanted: Arm[]): void {
    if (wanted.includes(left)) part(`arm-${left}`, sunk);
    if (!wanted.includes(right)) return;
    const mirror = blank(CHARACTER, CHARACTER);
    part(`arm-${right}`, sunk, mirror);
    stamp(picture, flipped(mirror), 0, 0);
  }

  if (tail) part(`tail-${tail}`, -wag);
  arms("down", "out");
  if (!sunk) part(`legs-${legs}`, 0);
  part("torso", sunk);
  if (sunk) part("legs-sit", 0);
  stamp(picture, portrait(costume, eyes), 0, sunk + nod);
  arms("up", "wave", "chin", "hold");
  return picture;
});
