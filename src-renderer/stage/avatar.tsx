import type { Look } from "../../src-engine/protocol/library.ts";
import { costumeOf } from "./art/cast.ts";
import type { Costume } from "./art/cast.ts";
import { CHARACTER, portrait } from "./art/character.ts";
import { colorAt, drawn, remembered } from "./art/picture.ts";
import { PictureView, useCrewStyle } from "./picture-view.tsx";

const HEAD = { width: CHARACTER, height: 28 };

const head = remembered(100, (costume: Costume) =>
  drawn(HEAD.width, HEAD.height, (x, y) => colorAt(portrait(costume), x, y - 1)),
);

export function Avatar({ agent, look = {}, size }: { agent: string; look?: Look; size: number }) {
  const costume = costumeOf(agent, look, useCrewStyle());
  return (
    <span className="avatar" style={{ width: Math.max(size, HEAD.width - 4), height: size }}>
      <PictureView picture={head(costume)} />
    </span>
  );
}
