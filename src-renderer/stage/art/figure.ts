// A character in the act: each frame is a pose of the rig, with the props that go with it.
import propsText from "../../../assets/sprites/props.txt?raw";
import type { Costume } from "./cast.ts";
import { animations, character, eyeRowOf } from "./character.ts";
import type { Pose } from "./character.ts";
import { named, parseGrids, place } from "./grid.ts";
import { blank, remembered, stamp } from "./picture.ts";
import type { Picture } from "./picture.ts";

/** A figure's size, and how far down in it the character stands. */
export const FIGURE = { width: 42, height: 42, top: 10 };

interface Frame {
  pose: Pose;
  behind?: string[];
  props?: string[];
  /** How far off the ground the character is. */
  lift?: number;
}

const props = parseGrids(propsText);

const { idle, walk, think, work, wait, sleep, cheer, slump } = animations;
const each = (poses: Pose[], rest: (index: number) => Partial<Frame> = () => ({})): Frame[] =>
  poses.map((pose, index) => ({ pose, ...rest(index) }));
const slowly = (frames: Frame[]): Frame[] => frames.flatMap((frame) => [frame, frame]);
const holding = (prop: string, pose: Pose): Frame[] =>
  slowly(each([pose, { ...pose, wag: 1 }], (index) => ({ props: [`${prop}-${index}`] })));

export const acts = {
  idle: each(idle),
  walk: each(walk),
  think: each(think, (index) => ({ props: [`thought-${index >> 1}`] })),
  read: holding("book", {}),
  search: holding("spyglass", { right: "up" }),
  edit: each(work, (index) => ({ props: ["sawhorse", `hammer-${index}`] })),
  shell: each(work, (index) => ({ props: ["anvil", `hammer-${index}`, ...(index ? ["sparks"] : [])] })),
  mail: holding("letter", { right: "wave" }),
  check: holding("list", { right: "out" }),
  wait: each(wait, () => ({ props: ["question"] })),
  retry: each(
    [
      { eyes: "sad", nod: 1 },
      { eyes: "sad", nod: 1 },
    ],
    (index) => ({ props: ["cloud", `rain-${index}`] }),
  ),
  sleep: slowly(each(sleep, (index) => ({ behind: ["bale"], props: [`snore-${index}`], lift: 5 }))),
  carry: each(walk, (index) => ({ props: ["plank"], lift: index % 2 })),
  cheer: each(cheer, (index) => ({ lift: index ? 0 : 3 })),
  slump: slowly(each(slump)),
  stand: [{ pose: {} }],
  done: [{ pose: { eyes: "happy" }, props: ["badge-done"] }],
  failed: each(slump.slice(0, 1), () => ({ props: ["badge-failed"] })),
  stopped: [{ pose: { legs: "sit" }, props: ["badge-stopped"] }],
} satisfies Record<string, Frame[]>;
export type Act = keyof typeof acts;

const figureOf = remembered(600, (costume: Costume, { pose, behind = [], props: held = [], lift = 0 }: Frame) => {
  const picture = blank(FIGURE.width, FIGURE.height);
  for (const name of behind) place(picture, named(props, name), 0, FIGURE.top);
  stamp(picture, character(costume, pose), 0, FIGURE.top - lift);
  for (const name of held) {
    const prop = named(props, name);
    place(picture, prop, 0, FIGURE.top + (prop.notes["on"] === "eyes" ? eyeRowOf(costume.species) : 0));
  }
  return picture;
});

/** `step` counts frames, and wraps round. */
export function figure(costume: Costume, act: Act, step: number): Picture {
  const frames: Frame[] = acts[act];
  return figureOf(costume, frames[step % frames.length] ?? { pose: {} });
}
