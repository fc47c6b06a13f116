// Saving and removing skill files, for the skill editor.
import { existsSync } from "node:fs";
import { cp, rm, rmdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { BarnError } from "../protocol/errors.ts";
import type { Skill } from "../protocol/library.ts";
import { followLinks, isInside } from "../support/paths.ts";
import { updateFile } from "../support/update-file.ts";
import type { Configs } from "./configs.ts";
import { frontmatterPatch } from "./frontmatter.ts";
import { findSkill } from "./skills.ts";

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u;
const hasFolder = (path: string): boolean => basename(path).toLowerCase() === "skill.md";

export function isOwnSkill(configs: Configs, directory: string | null, { source, path }: Skill): boolean {
  return isInside(configs.path(source === "project" ? directory : null, ""), path);
}

export async function saveSkill(
  configs: Configs,
  directory: string | null,
  { name, description, body, replace }: { name: string; description: string; body: string; replace: boolean },
): Promise<string> {
  const source = directory === null ? "user" : "project";
  const { skills } = await configs.load(directory);
  const old = skills.find((each) => each.source === source && each.name.toLowerCase() === name.toLowerCase());
  const inPlace = old && isOwnSkill(configs, directory, old);
  if (!inPlace && !NAME.test(name))
    throw new BarnError("usage", "A skill's name is up to 64 letters, digits, dots, dashes or underscores.");
  const path = inPlace ? old.path : configs.path(directory, join("skills", name, "SKILL.md"));
  if ((old && !replace) || (!inPlace && existsSync(path)))
    throw new BarnError("usage", `There is a skill ${name} already, in ${old?.path ?? path}.`);
  const change = await frontmatterPatch({ name, description: description || null }, body);
  await configs.edit(directory, async () => {
    // The instructions may speak of files that lie beside them.
    if (old && !inPlace && hasFolder(old.path)) {
      const filter = (file: string): boolean => !hasFolder(file);
      await cp(followLinks(dirname(old.path)), dirname(path), { recursive: true, force: false, filter });
    }
    await updateFile(path, change);
  });
  return path;
}

export async function deleteSkill(configs: Configs, directory: string | null, name: string): Promise<void> {
  const skill = findSkill((await configs.load(directory)).skills, name);
  if (!isOwnSkill(configs, directory, skill))
    throw new BarnError("usage", `${skill.name} comes from ${skill.path}. Barnraiser changes only its own folders.`);
  await configs.edit(directory, async () => {
    await rm(skill.path);
    // This fails, as it should, if the folder holds other files.
    if (hasFolder(skill.path)) await rmdir(dirname(skill.path)).catch(() => {});
  });
}
