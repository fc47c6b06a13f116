import { dirname } from "node:path";
import { BarnError } from "../protocol/errors.ts";
import type { Skill } from "../protocol/library.ts";
import { describe } from "./commands.ts";
import type { Reader } from "./reader.ts";
import type { Root } from "./roots.ts";
import type { Gate } from "./trust.ts";

/** Every description is in every prompt. */
const MAX_DESCRIPTION = 1024;

/** Kept apart from the skills, which are sent to every host. */
const bodies = new WeakMap<Skill, string>();

export async function loadSkills(reader: Reader, roots: Root[], gate: Gate | null): Promise<Skill[]> {
  const skills = new Map<string, Skill>();
  for (const { segments, source, path, fields, body } of await reader.definitions(roots, "skill", gate)) {
    const name = typeof fields["name"] === "string" ? fields["name"] : (segments.at(-1) ?? "");
    const description = describe(fields["description"], body).slice(0, MAX_DESCRIPTION).toWellFormed();
    const skill = { name, description, source, path: path ?? "" };
    bodies.set(skill, body);
    skills.set(name.toLowerCase(), skill);
  }
  return [...skills.values()];
}

export function findSkill(skills: Skill[], name: string): Skill {
  const found = skills.find((each) => each.name.toLowerCase() === name.trim().toLowerCase());
  if (found) return found;
  const known = skills.map((each) => each.name).join(", ") || "none yet";
  throw new BarnError("usage", `${name ? `There is no skill ${name}` : "Name a skill"}. Skills: ${known}.`);
}

export function skillBody(skill: Skill): string {
  return bodies.get(skill) ?? "";
}

/** As the model gets it. */
export function skillText(skill: Skill): string {
  return `${skillBody(skill)}\n\n[Paths in this skill start from ${dirname(skill.path)}.]`;
}
