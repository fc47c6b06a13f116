import type { Skill } from "../protocol/library.ts";
import { describe } from "./commands.ts";
import type { Reader } from "./reader.ts";
import type { Root } from "./roots.ts";
import type { Gate } from "./trust.ts";

/** Every description is in every prompt. */
const MAX_DESCRIPTION = 1024;

export async function loadSkills(reader: Reader, roots: Root[], gate: Gate | null): Promise<Skill[]> {
  const skills = new Map<string, Skill>();
  for (const { segments, source, path, fields, body } of await reader.definitions(roots, "skill", gate)) {
    const name = typeof fields["name"] === "string" ? fields["name"] : (segments.at(-1) ?? "");
    const description = describe(fields["description"], body).slice(0, MAX_DESCRIPTION).toWellFormed();
    if (path) skills.set(name.toLowerCase(), { name, description, source, path });
  }
  return [...skills.values()];
}
