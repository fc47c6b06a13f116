// The farmyard behind the crew, at any size: by day in the light theme, and at dusk in the dark one.
import yardText from "../../../assets/sprites/yard.txt?raw";
import { named, paint, parseGrids, tonesOf } from "./grid.ts";
import { colorAt, dot, drawn, mix, remembered, rgb, stamp } from "./picture.ts";
import type { Picture } from "./picture.ts";

export interface Point {
  x: number;
  y: number;
}

export interface Ground {
  width: number;
  height: number;
  /** The row where the fence stands. */
  horizon: number;
  /** Where each character's feet are, and the middle of the barn's sill. */
  plots: Point[];
  barn: Point;
}

const DAY = ["#6db9ec", "#84c7f0", "#9dd4f2", "#b8e1f2", "#d5ecee", "#f3f2dc"].map(rgb);
const DUSK = ["#1c1b40", "#27245a", "#3a2f6c", "#5a3d7c", "#8f4f80", "#d4747a", "#f2a274"].map(rgb);
const MOONLIGHT = rgb("#6a68a0");
/** The sky's bands end this far above the fence, where the hills begin. */
const HILLS = 15;

const grids = parseGrids(yardText);
const sprite = remembered(40, (name: string) => paint(named(grids, name)));

/** From 0 to 1, and always the same for a place, so that a resize moves no flower. */
function chance(x: number, y: number): number {
  const mixed = Math.imul(x + 31, 374_761_393) ^ Math.imul(y + 17, 668_265_263);
  return (Math.imul(mixed ^ (mixed >>> 13), 1_274_126_177) >>> 8) / 2 ** 24;
}

function washed(picture: Picture, toward: number, share: number): Picture {
  return drawn(picture.width, picture.height, (x, y) => {
    const color = colorAt(picture, x, y);
    return color && mix(color, toward, share);
  });
}

function moonlit(picture: Picture): Picture {
  const dimmed = (color: number, shift: number): number =>
    Math.min(255, 10 + Math.round((((color >>> shift) & 255) * ((MOONLIGHT >>> shift) & 255)) / 255)) << shift;
  return drawn(picture.width, picture.height, (x, y) => {
    const color = colorAt(picture, x, y);
    return color && (dimmed(color, 24) | dimmed(color, 16) | dimmed(color, 8) | 255) >>> 0;
  });
}

function stand(onto: Picture, picture: Picture, x: number, y: number): void {
  stamp(onto, picture, Math.round(x - picture.width / 2), y - picture.height + 2);
}

function sky({ width, height, horizon }: Ground, dark: boolean): Picture {
  const bands = dark ? DUSK : DAY;
  const depth = Math.max(1, horizon - HILLS);
  const picture = drawn(width, height, (x, y) => {
    // A checker where two bands meet.
    const band = Math.floor(((y + ((x + y) % 2) * 2) / depth) * (bands.length - 0.5));
    const color = bands[Math.min(band, bands.length - 1)] ?? 0;
    const isStar = dark && band < 4 && chance(x, y) < 0.007;
    return isStar ? mix(color, tonesOf("glow")[0], 0.3 + 0.7 * chance(y, x)) : color;
  });
  const sun = width * 0.41;
  stand(picture, sprite(dark ? "moon" : "sun"), sun, Math.max(14, Math.round(depth * 0.35)));
  for (let x = 14, count = 0; x < width; x += 62 + chance(x, 1) * 40, count++) {
    const cloud = sprite(count % 2 ? "cloud-large" : "cloud-small");
    if (Math.abs(x - sun) < cloud.width / 2 + 4) continue;
    const y = Math.round(depth * (0.4 + 0.45 * chance(count, 7)));
    stand(picture, dark ? washed(cloud, rgb("#6b4a8a"), 0.82) : cloud, x, y);
  }
  return picture;
}

function hills(onto: Picture, { width, horizon }: Ground, dark: boolean): void {
  const haze = rgb(dark ? "#2f2f66" : "#b4dcea");
  const ranges = [
    { rise: 17, swell: 4, length: 27, distance: dark ? 0.95 : 0.68, material: "pine" },
    { rise: 11, swell: 3, length: 37, distance: dark ? 0.7 : 0.36, material: "leaf" },
  ];
  for (const { rise, swell, length, distance, material } of ranges) {
    const crest = (x: number): number =>
      Math.round(horizon - rise - swell * Math.sin(x / length + rise) - (swell / 2) * Math.sin((x * 2.3) / length));
    const [light, middle] = tonesOf(material).map((tone) => mix(tone, haze, distance));
    for (let x = 0; x < width; x++) {
      for (let y = crest(x); y < horizon; y++) {
        const isFurrow = material === "leaf" && Math.sin(x / 23) > 0.2 && (y - crest(x)) % 3 === 0;
        dot(onto, x, y, (y - crest(x) < 2 || isFurrow ? light : middle) ?? 0);
      }
    }
    if (material !== "leaf") continue;
    for (let x = 5; x < width; x += 7) {
      const name = x % 301 === 124 ? "windmill" : chance(x, 3) < 0.5 ? "pine" : "far-tree";
      const grows = name === "windmill" || (Math.sin(x / 23) < -0.3 && chance(x, 2) < 0.7);
      if (grows) stand(onto, washed(sprite(name), haze, distance * 0.8), x, crest(x) + 1 + (x % 3));
    }
  }
}

function oval(
  onto: Picture,
  { x, y }: Point,
  wide: number,
  tall: number,
  color: (x: number, y: number) => number,
): void {
  for (let down = -tall; down <= tall; down++) {
    for (let across = -wide; across <= wide; across++) {
      const reach = (across / wide) ** 2 + (down / (tall + 0.5)) ** 2;
      if (reach < 0.85 + 0.25 * chance(across, down)) dot(onto, x + across, y + down, color(x + across, y + down));
    }
  }
}

function meadow({ width, height, horizon, plots, barn }: Ground): Picture {
  const [light, middle, shade] = tonesOf("lime");
  const greens = [mix(middle, light, 0.4), mix(middle, light, 0.15), middle, mix(middle, shade, 0.25)];
  const picture = drawn(width, height, (x, y) => {
    if (y < horizon - 2) return 0;
    const band = ((y - horizon + 2 + 2 * Math.sin(x / 11) + ((x + y) % 2)) / (height - horizon)) * 3.6;
    return greens[Math.max(0, Math.min(3, Math.floor(band)))] ?? 0;
  });
  for (let x = 70; x < width - 90; x += 132) stand(picture, sprite("apple-tree"), x + chance(x, 4) * 30, horizon - 2);
  for (let x = 0; x < width + 12; x += 12) stand(picture, sprite("fence"), x, horizon);
  for (let x = 4; x < width; x += 8) {
    const luck = chance(x, 5);
    if (luck < 0.24) stand(picture, sprite(luck < 0.1 ? "bush" : "sunflower"), x, horizon + 1 + (x % 3));
  }
  const growth = ["daisy", "poppy", "bluebell", "daisy", "stone", ...Array<string>(11).fill("tuft")];
  for (let y = horizon + 7; y < height + 3; y += 5) {
    for (let x = 0; x < width; x += 9) {
      const name = growth[Math.floor(chance(x, y - horizon) * 50)];
      if (name) stand(picture, sprite(name), x + chance(y - horizon, x) * 8, y + (x % 4));
    }
  }
  const [dust, soil, clod] = tonesOf("sand");
  const earth = (x: number, y: number): number => (chance(x, y) < 0.08 ? clod : chance(y, x) < 0.08 ? dust : soil);
  oval(picture, barn, 42, 5, earth);
  for (const plot of plots) {
    oval(picture, { x: plot.x + 2, y: plot.y - 1 }, 19, 4, earth);
    oval(picture, { x: plot.x, y: plot.y - 1 }, 10, 1, () => clod);
  }
  return picture;
}

function fireflies(onto: Picture, { width, height, horizon }: Ground): void {
  for (let x = 9; x < width; x += 23) {
    const y = Math.round(horizon - 12 + chance(x, 9) * (height - horizon + 12));
    oval(onto, { x, y }, 2, 1, (...at) => mix(colorAt(onto, ...at), tonesOf("glow")[1], 0.22));
    dot(onto, x, y, tonesOf("glow")[0]);
  }
}

export const yard = remembered(3, (ground: Ground, dark: boolean): Picture => {
  const picture = sky(ground, dark);
  hills(picture, ground, dark);
  stamp(picture, dark ? moonlit(meadow(ground)) : meadow(ground), 0, 0);
  if (dark) fireflies(picture, ground);
  return picture;
});
