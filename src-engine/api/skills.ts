import type { Settings } from "../config/setup.ts";
import { deleteSkill, isOwnSkill, saveSkill } from "../config/skill-files.ts";
import { findSkill, skillBody } from "../config/skills.ts";
import { ownLayer } from "../config/switches.ts";
import { requestId } from "../config/trust.ts";
import { valueAt } from "../config/values.ts";
import { BarnError } from "../protocol/errors.ts";
import type { HookInfo, skillMethods } from "../protocol/methods/skills.ts";
import { settingsSchema } from "../config/settings.ts";
import { layerDirectory, setupFor, type Handlers, type Services } from "./services.ts";

export default function handlers(services: Services): Handlers<typeof skillMethods> {
  const { configs } = services;

  async function listHooks({ projectId }: { projectId?: string }): Promise<HookInfo[]> {
    const { layers, requests } = await setupFor(services, projectId);
    const waiting = new Set(requests.filter(({ trusted }) => !trusted).map(({ id }) => id));
    return layers.flatMap(({ source, path, values }) =>
      (["pre_tool", "post_tool"] as const).flatMap((when) =>
        ((valueAt(values, ["hooks", when]) ?? []) as Settings["hooks"][typeof when]).map((hook, index) => {
          const active = source === "user" || !waiting.has(requestId(["hooks", when], hook));
          return { ...hook, when, source, path, index, active };
        }),
      ),
    );
  }

  return {
    async "skill.get"({ projectId, name }) {
      const { skills, directory } = await setupFor(services, projectId);
      const skill = findSkill(skills, name);
      return { ...skill, body: skillBody(skill), own: isOwnSkill(configs, directory, skill) };
    },
    async "skill.save"({ projectId, layer, ...skill }) {
      const { directory } = await configs.load(layerDirectory(services, { projectId, layer }));
      return { path: await saveSkill(configs, directory, skill) };
    },
    "skill.delete": async ({ projectId, name }) =>
      deleteSkill(configs, (await setupFor(services, projectId)).directory, name),

    "hook.list": listHooks,
    async "hook.add"({ when, tool, match, command, message, ...layer }) {
      if (when === "post_tool" && !command?.trim())
        throw new BarnError("usage", "A hook after a call needs a command.");
      const given = {
        tool,
        match,
        ...(command?.trim() ? { command } : { action: "deny", ...(message && { message }) }),
      };
      // As it will be read back, which is what trust is granted to.
      const [hook = given] = settingsSchema.shape.hooks.parse({ [when]: [given] })[when];
      await configs.append(layerDirectory(services, layer), ["hooks", when], hook);
    },
    async "hook.remove"({ projectId, when, path, index }) {
      await configs.drop(ownLayer(configs, await setupFor(services, projectId), path), ["hooks", when], index);
    },
  };
}
