import { constants, copyFile } from "node:fs/promises";
import { join } from "node:path";
import { deleteAgent, saveAgent } from "../config/agent-files.ts";
import { ownFolder } from "../config/roots.ts";
import { settingsJsonSchema } from "../config/settings.ts";
import { maskSecrets, unmask, valueAt, type Values } from "../config/values.ts";
import { MASK, type configMethods, type ConfigView } from "../protocol/methods/config.ts";
import { newId } from "../support/ids.ts";
import { nullIfMissing } from "../support/paths.ts";
import { updateFile } from "../support/update-file.ts";
import { layerDirectory, projectPath, setupFor, type Handlers, type Services } from "./services.ts";

export default function handlers(services: Services): Handlers<typeof configMethods> {
  const { configs, home } = services;
  const fileOf = (directory: string | null): string => join(ownFolder(home, directory), "config.json");

  return {
    async "library.get"({ projectId }) {
      const { agents, commands, skills, warnings } = await setupFor(services, projectId);
      return { agents, commands, skills, warnings };
    },

    async "config.get"({ projectId }) {
      const { directory, settings, layers, warnings } = await setupFor(services, projectId);
      return {
        settings: maskSecrets(settings, [], MASK) as ConfigView["settings"],
        layers: layers.map((layer) => ({ ...layer, values: maskSecrets(layer.values, [], MASK) as Values })),
        paths: { user: fileOf(null), project: directory && fileOf(directory) },
        schema: settingsJsonSchema(),
        warnings,
      };
    },
    async "config.set"({ key, value, ...layer }) {
      const directory = layerDirectory(services, layer);
      const isMasked = JSON.stringify(value ?? null).includes(MASK);
      const given = isMasked ? unmask(value, valueAt((await configs.load(directory)).settings, key), MASK) : value;
      await configs.patch(directory, key, given ?? undefined);
    },
    async "config.reset"(layer) {
      const directory = layerDirectory(services, layer);
      const path = configs.path(directory);
      const backup = `${path}.${newId()}.bak`;
      if ((await copyFile(path, backup, constants.COPYFILE_EXCL).catch(nullIfMissing)) === null)
        return { backup: null };
      await configs.edit(directory, () => updateFile(path, () => "{}\n"));
      return { backup };
    },
    "config.path": (layer) => fileOf(layerDirectory(services, layer)),

    "trust.get": async ({ projectId }) => (await setupFor(services, projectId)).requests,
    "trust.grant": ({ projectId, ids }) =>
      configs.trust(projectPath(services, projectId), (granted) => [...granted, ...ids]),
    "trust.revoke": ({ projectId, ids }) =>
      configs.trust(projectPath(services, projectId), (granted) =>
        ids ? granted.filter((id) => !ids.includes(id)) : [],
      ),

    "agent.save": ({ name, fields, ...layer }) => saveAgent(configs, layerDirectory(services, layer), name, fields),
    "agent.delete": ({ name, ...layer }) => deleteAgent(configs, layerDirectory(services, layer), name),
  };
}
