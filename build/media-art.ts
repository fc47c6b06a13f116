// The pictures that are made from the sprites alone. build/media.ts loads this through vite, for its `?raw` imports.
import iconText from "../assets/sprites/icon.txt?raw";
import { crewStyles } from "../src-engine/protocol/library.ts";
import { barn } from "../src-renderer/stage/art/barn.ts";
import { accessories, dyes, speciesOf } from "../src-renderer/stage/art/cast.ts";
import type { Accessory, Costume } from "../src-renderer/stage/art/cast.ts";
import { character, CHARACTER, portrait } from "../src-renderer/stage/art/character.ts";
import { figure } from "../src-renderer/stage/art/figure.ts";
import type { Act } from "../src-renderer/stage/art/figure.ts";
import { named, paint, parseGrids } from "../src-renderer/stage/art/grid.ts";
import { colorAt, drawn, stamp } from "../src-renderer/stage/art/picture.ts";
import type { Picture } from "../src-renderer/stage/art/picture.ts";

export interface Shelf {
  title: string;
  items: { label: string; picture: Picture }[];
}

const cow: Costume = { species: "cow", accessory: "crown", color: "#61afef" };

function centred(picture: Picture, size: number, scale: number): Picture {
  const left = (size - picture.width * scale) / 2;
  const top = (size - picture.height * scale) / 2;
  return drawn(size, size, (x, y) => colorAt(picture, Math.floor((x - left) / scale), Math.floor((y - top) / scale)));
}

const emblem = paint(named(parseGrids(iconText), "gable"));
stamp(emblem, character(cow, {}), (emblem.width - CHARACTER) / 2, emblem.height - CHARACTER - 2);

export const icon = centred(emblem, 1024, 23);
export const tray = drawn(32, 32, (x, y) => colorAt(portrait(cow), x, y - 3));

function dressed(species: string, index: number, accessory: Accessory = "none"): Costume {
  return { species, accessory, color: dyes[(index * 3 + 5) % dyes.length] ?? cow.color };
}

function acting(title: string, shown: [Act, string][]): Shelf {
  const farm = speciesOf("farm");
  const items = shown.map(([act, label], index) => {
    const species = farm[(index + title.length) % farm.length] ?? cow.species;
    return { label, picture: figure(dressed(species, index), act, act === "read" ? 0 : 3) };
  });
  return { title, items };
}

const wearers = ["cow", "pig", "goat", "horse", "rabbit", "tabby"];

export const shelves: Shelf[] = [
  ...crewStyles.map((title) => ({
    title,
    items: speciesOf(title).map((label, index) => ({ label, picture: character(dressed(label, index), {}) })),
  })),
  {
    title: "accessories",
    items: accessories
      .filter((label) => label !== "none")
      .map((label, index) => ({ label, picture: character(dressed(wearers[index] ?? cow.species, index, label), {}) })),
  },
  acting("tools", [
    ["think", "thinking"],
    ["read", "read"],
    ["search", "search"],
    ["edit", "edit"],
    ["shell", "shell"],
    ["mail", "web and MCP"],
    ["check", "checks"],
    ["idle", "waiting"],
  ]),
  acting("states", [
    ["sleep", "queued"],
    ["wait", "needs you"],
    ["retry", "retrying"],
    ["carry", "merging"],
    ["done", "done"],
    ["cheer", "verified"],
    ["failed", "failed"],
    ["stopped", "stopped"],
  ]),
  {
    title: "barn",
    items: [
      { label: "started", picture: barn({ built: 0, top: "open" }, false) },
      { label: "under way", picture: barn({ built: 0.5, top: "open" }, false) },
      { label: "failed", picture: barn({ built: 0.8, top: "scaffolding" }, false) },
      { label: "unverified", picture: barn({ built: 1, top: "open" }, false) },
      { label: "verified", picture: barn({ built: 1, top: "roof" }, false) },
    ],
  },
];
