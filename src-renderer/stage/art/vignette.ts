// A finished barn with its crew in front, for the welcome screen.
import { barn, BARN } from "./barn.ts";
import { costumeOf } from "./cast.ts";
import type { CrewStyle } from "./cast.ts";
import { CHARACTER } from "./character.ts";
import { figure, FIGURE } from "./figure.ts";
import type { Act } from "./figure.ts";
import { remembered, stamp } from "./picture.ts";
import type { Picture } from "./picture.ts";
import { yard } from "./yard.ts";

const crew: { agent: string; color: string; act: Act; step: number; x: number; y: number }[] = [
  { agent: "orchestrator", color: "#61afef", act: "cheer", step: 1, x: 22, y: 78 },
  { agent: "explore", color: "#56b6c2", act: "read", step: 0, x: 57, y: 76 },
  { agent: "tester", color: "#c678dd", act: "shell", step: 0, x: 91, y: 79 },
  { agent: "general", color: "#98c379", act: "carry", step: 0, x: 137, y: 80 },
];

export const VIGNETTE = { width: 220, height: 86 };

export const vignette = remembered(2, (style: CrewStyle, dark: boolean): Picture => {
  const site = { x: 180, y: 73 };
  const ground = yard({ ...VIGNETTE, horizon: 58, plots: crew, barn: site }, dark);
  const picture = { ...ground, pixels: ground.pixels.slice() };
  stamp(picture, barn({ built: 1, top: "roof" }, dark), site.x - BARN.width / 2, site.y - BARN.height);
  for (const { agent, color, act, step, x, y } of crew) {
    stamp(picture, figure(costumeOf(agent, { color }, style), act, step), x - CHARACTER / 2, y - FIGURE.height);
  }
  return picture;
});

/** One figure on a plot of its own. */
export function closeUp(pose: Picture, dark: boolean): Picture {
  const plot = { x: 27, y: 50 };
  const ground = yard({ width: 60, height: 56, horizon: 36, plots: [plot], barn: { x: -99, y: 0 } }, dark);
  const picture = { ...ground, pixels: ground.pixels.slice() };
  stamp(picture, pose, plot.x - CHARACTER / 2, plot.y - FIGURE.height);
  return picture;
}
