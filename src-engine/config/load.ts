// Reads everything that makes up a Setup.
import { join } from "node:path";
import { BarnError, messageOf } from "../protocol/errors.ts";
import { plural } from "../protocol/format.ts";
import type { ConfigLayer, TrustRequest } from "../protocol/methods/config.ts";
import type { Home } from "../support/home.ts";
import { loadAgents } from "./agents.ts";
import { loadCommands } from "./commands.ts";
import { parseConfig } from "./config-file.ts";
import { loadInstructions } from "./instructions.ts";
import { mergeLayers } from "./layers.ts";
import { readMcpJson } from "./mcp-json.ts";
import type { Reader } from "./reader.ts";
import { searchRoots, type Root } from "./roots.ts";
import { settingsSchema } from "./settings.ts";
import type { Setup } from "./setup.ts";
import { loadSkills } from "./skills.ts";
import { Gate, parseTrust, trustPath } from "./trust.ts";
import { mergeValues, type Values } from "./values.ts";

export interface LoadOptions {
  /** Trust all that the project asks for, without recording it. */
  trust: boolean;
  /** A top layer, from flags. */
  overrides?: Values;
}

const MAX_NAMED = 8;

async function readLayer(reader: Reader, { source, path: folder, dialect }: Root): Promise<ConfigLayer[]> {
  if (dialect !== "barn" && dialect !== "bytebarn") return [];
  const path = join(folder, "config.json");
  const text = await reader.text(path).catch((error: unknown) => {
    throw new BarnError("config", `Cannot read ${path}: ${messageOf(error)}.`);
  });
  if (text === null) return [];
  const { values, unknown } = parseConfig(path, text, dialect === "bytebarn");
  if (unknown.length > 0) reader.warnings.push(`${path}: nothing acts on ${unknown.join(", ")}.`);
  return [{ source, path, values }];
}

function distrustWarning(requests: TrustRequest[]): string[] {
  const names = [
    ...new Set(requests.filter(({ trusted }) => !trusted).map(({ file, key }) => `${key.join(".")} in ${file}`)),
  ];
  if (names.length === 0) return [];
  const more = names.length > MAX_NAMED ? `, and ${plural(names.length - MAX_NAMED, "other")}` : "";
  return [`Ignored until you trust this project (barn trust): ${names.slice(0, MAX_NAMED).join(", ")}${more}.`];
}

export async function loadSetup(
  reader: Reader,
  home: Home,
  directory: string | null,
  options: LoadOptions,
): Promise<Setup> {
  const roots = searchRoots(home, directory);
  const [trustText, ...found] = await Promise.all([
    reader.text(trustPath(home)),
    readMcpJson(reader, directory),
    ...roots.map((root) => readLayer(reader, root)),
  ]);
  const layers = found.flat();
  const granted = new Set(directory === null ? [] : parseTrust(home, trustText)[directory]);
  const gate = directory === null ? null : new Gate(directory, (id) => options.trust || granted.has(id));

  const own = layers
    .filter(({ source }) => source === "user")
    .reduce<Values>((all, { values }) => mergeLayers(all, values), {});
  const user = settingsSchema.parse(own);
  const projectLayers = layers.filter(({ source }) => source === "project");
  const merged = projectLayers.reduce(
    (all, { path, values }) => mergeLayers(all, gate?.config(path, values, user) ?? {}),
    own,
  );
  const settings = settingsSchema.parse(mergeValues(merged, options.overrides ?? {}));

  const namedIn = projectLayers.findLast(({ values }) => values["instructions"])?.path;
  const [agents, commands, skills, instructions] = await Promise.all([
    loadAgents(reader, roots, gate, { layers, permission: settings.permission }),
    loadCommands(reader, roots, gate),
    loadSkills(reader, roots, gate),
    loadInstructions(
      reader,
      home,
      gate && directory ? { directory, gate, patterns: settings.instructions, namedIn } : null,
    ),
  ]);
  const requests = (gate?.requests ?? []).toSorted((a, b) => (a.file < b.file ? -1 : Number(a.file > b.file)));
  const warnings = [...reader.warnings.sort(), ...distrustWarning(requests)];
  const ownPermission = user.permission;
  return { directory, settings, ownPermission, layers, requests, agents, commands, skills, instructions, warnings };
}
