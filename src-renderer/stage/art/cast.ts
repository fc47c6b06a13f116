// Who looks like what: the species of each style, and the look that an agent's name gives it.
import anime from "../../../assets/sprites/species/anime.txt?raw";
import cats from "../../../assets/sprites/species/cats.txt?raw";
import critters from "../../../assets/sprites/species/critters.txt?raw";
import dogs from "../../../assets/sprites/species/dogs.txt?raw";
import farm from "../../../assets/sprites/species/farm.txt?raw";
import type { crewStyles, Look } from "../../../src-engine/protocol/library.ts";
import { parseGrids } from "./grid.ts";

export type CrewStyle = (typeof crewStyles)[number];

export const accessories = ["none", "crown", "goggles", "glasses", "hat", "scarf", "bow"] as const;
export type Accessory = (typeof accessories)[number];

/** A look with nothing left open. */
export interface Costume {
  species: string;
  accessory: Accessory;
  color: string;
  /** Worn as well, to tell apart workers of one agent. */
  favour?: { accessory: Accessory; color: string };
}

const styles = {
  farm: parseGrids(farm),
  critters: parseGrids(critters),
  anime: parseGrids(anime),
  dogs: parseGrids(dogs),
  cats: parseGrids(cats),
};

export const heads = new Map(Object.values(styles).flatMap((grids) => [...grids]));

export function speciesOf(style: CrewStyle): string[] {
  return [...styles[style].keys()];
}

export const dyes = ["#e06c75", "#d19a66", "#e5c07b", "#98c379", "#56b6c2", "#61afef", "#c678dd", "#f19cc2"];

/** The first that matches a name gives its place among the style's species, and its accessory. */
const roles: [RegExp, number, Accessory][] = [
  [/^orchestrator$/, 0, "crown"],
  [/test/, 2, "goggles"],
  [/review|verif/, 5, "glasses"],
  [/explor/, 1, "none"],
  [/research/, 7, "glasses"],
  [/plan/, 4, "hat"],
  [/^general$/, 3, "none"],
  [/^build$/, 6, "scarf"],
  [/^chat$/, 1, "bow"],
];

/** FNV-1a. */
function hashOf(text: string): number {
  return [...text].reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 16_777_619), 2_166_136_261) >>> 0;
}

function pick<Item>(items: readonly Item[], index: number): Item {
  return items[index % items.length] as Item;
}

/** `#rrggbb`, from that or `#rgb`. */
export function dyeOf(color = ""): string | undefined {
  if (/^#[\da-f]{3}$/i.test(color)) return color.replace(/\w/g, "$&$&");
  return /^#[\da-f]{6}$/i.test(color) ? color : undefined;
}

/** Strong colours, each far from the one before. */
const favourDyes = ["#3f8cf0", "#f5c02e", "#a85ce0", "#2fb8a6", "#f58232", "#f276b4", "#4a4458"];

/** Headwear shows from furthest away. An agent that has some keeps it, in another colour. */
function favourOf(twin: number, worn: Accessory): Costume["favour"] {
  const accessory = ["hat", "bow", "crown"].includes(worn) ? worn : pick<Accessory>(["hat", "bow"], twin - 1);
  return { accessory, color: pick(favourDyes, twin - 1) };
}

/** What the look leaves out, or names wrongly, comes from the agent's name. */
export function costumeOf(agent: string, look: Look, style: CrewStyle, twin = 0): Costume {
  const name = agent.trim().toLowerCase();
  const hash = hashOf(name);
  const species = speciesOf(style);
  const [, place, accessory] = roles.find(([pattern]) => pattern.test(name)) ?? [
    null,
    // The first species and the crown are the orchestrator's.
    1 + (hash % (species.length - 1)),
    pick<Accessory>(["none", "glasses", "hat", "scarf", "bow"], hash >>> 8),
  ];
  const wanted = look.species?.trim().toLowerCase() ?? "";
  const worn = accessories.find((known) => known === look.accessory?.trim().toLowerCase()) ?? accessory;
  return {
    species: heads.has(wanted) ? wanted : pick(species, place),
    accessory: worn,
    color: dyeOf(look.color) ?? pick(dyes, hash >>> 16),
    ...(twin > 0 && { favour: favourOf(twin, worn) }),
  };
}
