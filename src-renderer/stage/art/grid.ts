// The text grids of assets/sprites, and how one becomes a picture. docs/stage.md describes the format.
import paletteText from "../../../assets/sprites/palette.txt?raw";
import { drawn, mix, rgb, stamp } from "./picture.ts";
import type { Picture } from "./picture.ts";

export interface Grid {
  name: string;
  /** What its heading says. A bare word has an empty value. */
  notes: Record<string, string>;
  rows: string[];
}

export type Tones = readonly [light: number, middle: number, dark: number];

function linesOf(text: string): string[] {
  const lines = text.split("\n").map((line) => line.trim());
  return lines.filter((line) => line && !line.startsWith("//"));
}

export function parseGrids(text: string): Map<string, Grid> {
  const grids: Grid[] = [];
  for (const line of linesOf(text)) {
    const [mark, name = "", ...words] = line.split(/\s+/);
    const notes = words.map((word) => word.split("=")).map(([key, value = ""]) => [key, value]);
    if (mark === "=") grids.push({ name, notes: Object.fromEntries(notes), rows: [] });
    else grids.at(-1)?.rows.push(line);
  }
  return new Map(grids.map((grid) => [grid.name, grid]));
}

export function named<Value>(all: Map<string, Value>, name: string): Value {
  const value = all.get(name);
  if (value === undefined) throw new Error(`The sprites have nothing named ${name}.`);
  return value;
}

const palette = new Map(
  linesOf(paletteText).map((line): [string, Tones] => {
    const [name = "", light = "", middle = "", dark = ""] = line.split(/\s+/);
    return [name, [rgb(light), rgb(middle), rgb(dark)]];
  }),
);

/** A material of the palette, or any `#rrggbb` as a dye. */
export function tonesOf(material: string): Tones {
  if (!material.startsWith("#")) return named(palette, material);
  const color = rgb(material);
  return [mix(color, rgb("#fff8dc"), 0.35), color, mix(color, rgb("#35204a"), 0.32)];
}

const INK = tonesOf("ink")[1];
const FIXED: Record<string, number> = { "#": INK, w: tonesOf("milk")[0], p: rgb("#f58f95") };
const MATERIALS = "abcdefgh";

/** The picture has a margin of one pixel, for the outline. `materials` go over those that the grid names. */
export function paint({ name, notes, rows }: Grid, materials: Record<string, string> = {}): Picture {
  const cell = (x: number, y: number): string => rows[y]?.[x] ?? ".";
  const isEmpty = (x: number, y: number): boolean => cell(x, y) === ".";
  // Ink needs no outline, which keeps a whisker one pixel thin.
  const isFilled = (x: number, y: number): boolean => !isEmpty(x, y) && cell(x, y) !== "#";
  const width = rows[0]?.length ?? 0;

  function toneAt(x: number, y: number): 0 | 1 | 2 {
    if ("flat" in notes) return 1;
    if (isEmpty(x, y + 1) || isEmpty(x + 1, y)) return isEmpty(x, y - 1) || isEmpty(x - 1, y) ? 1 : 2;
    if (isEmpty(x, y - 1) || isEmpty(x - 1, y)) return 0;
    return width > 16 && isEmpty(x + 2, y + 1) && y > rows.length / 2 ? 2 : 1;
  }

  function colorOf(x: number, y: number): number {
    const mark = cell(x, y);
    if (mark === ".") {
      const touches = isFilled(x - 1, y) || isFilled(x + 1, y) || isFilled(x, y - 1) || isFilled(x, y + 1);
      return touches && !("bare" in notes) ? INK : 0;
    }
    const fixed = FIXED[mark];
    if (fixed) return fixed;
    const light = MATERIALS[Number(mark) - 1];
    const letter = light ?? mark.toLowerCase();
    const material = materials[letter] ?? notes[letter];
    if (!material) throw new Error(`The sprite ${name} names no material for "${mark}".`);
    return tonesOf(material)[light ? 0 : mark === letter ? toneAt(x, y) : 2];
  }

  return drawn(width + 2, rows.length + 2, (x, y) => colorOf(x - 1, y - 1));
}

/** Paints a grid where its own `x` and `y` put it, counted from `left` and `top`. */
export function place(onto: Picture, grid: Grid, left = 0, top = 0, materials?: Record<string, string>): void {
  const { x = 0, y = 0 } = grid.notes;
  stamp(onto, paint(grid, materials), left + Number(x) - 1, top + Number(y) - 1);
}
