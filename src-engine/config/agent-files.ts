// Saving and removing agent files, for the agent editor.
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { BarnError } from "../protocol/errors.ts";
import type { AgentSaveResult } from "../protocol/methods/config.ts";
import { followLinks, isInside } from "../support/paths.ts";
import { updateFile } from "../support/update-file.ts";
import { modelRef } from "./agents.ts";
import type { Configs } from "./configs.ts";
import { frontmatterPatch } from "./frontmatter.ts";
import { agentSchema } from "./settings.ts";
import { isValues, valueAt, type Values } from "./values.ts";

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}._ -]{0,63}$/u;
const NAME_RULE = "Use up to 64 letters, digits, spaces, dots, dashes or underscores.";

function errorsIn(name: string, fields: Values): Record<string, string> {
  const errors: Record<string, string> = NAME.test(name) ? {} : { name: NAME_RULE };
  const set: Values = JSON.parse(JSON.stringify(fields, (_, value: unknown) => value ?? undefined));
  for (const issue of agentSchema.safeParse(set).error?.issues ?? []) errors[String(issue.path[0])] = issue.message;
  for (const field of Object.keys(fields))
    if (!Object.hasOwn(agentSchema.shape, field)) errors[field] = "An agent has no such field.";
  if (set["model"] && set["model"] !== "inherit" && !modelRef(set["model"]))
    errors["model"] = "Write it as provider/id.";
  return errors;
}

/** Where a layer defines an agent: our own Markdown file, the keys of our own config, and any file of another program's. */
async function placesOf(
  configs: Configs,
  directory: string | null,
  name: string,
): Promise<{ file: string; key: string[]; patch: unknown; foreign: string | undefined }> {
  const { agents, layers } = await configs.load(directory);
  const isNamed = (other: string): boolean => other.toLowerCase() === name.toLowerCase();
  const origins = agents.find((agent) => isNamed(agent.name))?.origins ?? [];
  const paths = origins.flatMap(({ source, path }) =>
    path && source === (directory === null ? "user" : "project") ? path : [],
  );
  const isOurs = (path: string): boolean =>
    isInside(followLinks(configs.path(directory, "")), followLinks(join(path, "..")));
  const values = layers.find(({ path }) => followLinks(path) === followLinks(configs.path(directory)))?.values;
  const key = ["agent", Object.keys(values?.["agent"] ?? {}).find(isNamed) ?? name];
  const file =
    paths.findLast((path) => isOurs(path) && /\.md$/i.test(path)) ??
    configs.path(directory, join("agent", `${name}.md`));
  return { file, key, patch: valueAt(values, key), foreign: paths.find((path) => !isOurs(path)) };
}

export async function saveAgent(
  configs: Configs,
  directory: string | null,
  name: string,
  fields: Values,
): Promise<AgentSaveResult> {
  const errors = errorsIn(name, fields);
  if (Object.keys(errors).length > 0) return { ok: false, errors };
  const { file, key, patch } = await placesOf(configs, directory, name);
  const { prompt, ...head } = fields;
  const change = await frontmatterPatch(head, prompt === undefined ? undefined : String(prompt ?? ""));
  await configs.edit(directory, () => updateFile(file, change));
  // The config's word would win over the file's.
  for (const field of Object.keys(fields)) {
    const value = fields[field];
    const paths =
      field === "permission" && isValues(value) ? Object.keys(value).map((tool) => [field, tool]) : [[field]];
    for (const path of paths)
      if (valueAt(patch, path) !== undefined) await configs.patch(directory, [...key, ...path], undefined);
  }
  return { ok: true, path: file };
}

export async function deleteAgent(configs: Configs, directory: string | null, name: string): Promise<void> {
  if (!NAME.test(name)) throw new BarnError("usage", `There is no agent ${name}.`);
  const { file, key, patch, foreign } = await placesOf(configs, directory, name);
  if (foreign && patch === undefined && !existsSync(file)) {
    throw new BarnError(
      "usage",
      `${name} comes from ${foreign}. Barnraiser changes only its own folders: delete that file, or hide the agent.`,
    );
  }
  await configs.edit(directory, () => rm(file, { force: true }));
  if (patch !== undefined) await configs.patch(directory, key, undefined);
}
