// The barn, which is the progress bar.
import barnText from "../../../assets/sprites/barn.txt?raw";
import { named, parseGrids, place, tonesOf } from "./grid.ts";
import { blank, colorAt, drawn, remembered, rgb, stamp } from "./picture.ts";
import type { Picture } from "./picture.ts";

export const BARN = { width: 74, height: 66 };
/** The share of the work that the frame stands for. The walls are the rest. */
const FRAME_SHARE = 0.25;
/** The rows between which the frame and the walls rise. */
const SILL = 61;
const RIDGE = 13;

export interface BarnState {
  /** From 0 to 1. */
  built: number;
  top: "open" | "roof" | "scaffolding";
}

const parts = parseGrids(barnText);

function layer(dark: boolean, ...names: string[]): Picture {
  const picture = blank(BARN.width, BARN.height);
  const lights = dark ? { e: "glow", f: "glow" } : { e: "blue", f: "cocoa" };
  for (const name of names) place(picture, named(parts, name), 0, 0, lights);
  return picture;
}

function risen(picture: Picture, share: number): Picture {
  const top = share <= 0 ? picture.height : SILL - Math.round((SILL - RIDGE) * Math.min(1, share));
  return drawn(picture.width, picture.height, (x, y) => (y < top ? 0 : colorAt(picture, x, y)));
}

/** The finished barn as a dashed outline, which shows how far there is to go. */
function plan(dark: boolean): Picture {
  const whole = layer(dark, "walls", "roof");
  const trim = tonesOf("milk")[1];
  const chalk = rgb(dark ? "#b9c4ff" : "#ffffff") - 255;
  return drawn(whole.width, whole.height, (x, y) => {
    if (!colorAt(whole, x, y)) return 0;
    const inside = colorAt(whole, x - 1, y) && colorAt(whole, x + 1, y) && colorAt(whole, x, y - 1);
    if (!inside) return chalk + ((x + y) % 4 < 3 ? 210 : 56);
    return chalk + (colorAt(whole, x, y) === trim ? 130 : 44);
  });
}

export const barn = remembered(40, ({ built, top }: BarnState, dark: boolean): Picture => {
  if (top === "roof") return layer(dark, "foundation", "walls", "roof", "weathervane");
  const picture = plan(dark);
  stamp(picture, layer(dark, "foundation"), 0, 0);
  stamp(picture, risen(layer(dark, "frame"), built / FRAME_SHARE), 0, 0);
  stamp(picture, risen(layer(dark, "walls"), (built - FRAME_SHARE) / (1 - FRAME_SHARE)), 0, 0);
  if (top === "scaffolding") stamp(picture, layer(dark, "scaffolding"), 0, 0);
  else if (built < 1) stamp(picture, layer(dark, "lumber"), 0, 0);
  return picture;
});
