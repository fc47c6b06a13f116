import { existsSync, statSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { isGitUrl, isTooWide, referenceFolder } from "../config/references.ts";
import type { Setup } from "../config/setup.ts";
import { removeSetting } from "../config/switches.ts";
import { valueAt } from "../config/values.ts";
import { BarnError } from "../protocol/errors.ts";
import type { memoryMethods, Reference } from "../protocol/methods/memory.ts";
import { Notes } from "../store/notes.ts";
import { newId } from "../support/ids.ts";
import { git, withoutGitVariables } from "../workspace/git.ts";
import { layerDirectory, setupFor, projectPath, type Handlers, type Services } from "./services.ts";

export default function handlers(services: Services): Handlers<typeof memoryMethods> {
  const { home, configs, publish } = services;
  const notesOf = (projectId: string): Notes => new Notes(home, projectPath(services, projectId));

  function referencesIn({ settings, layers, directory }: Setup): Reference[] {
    return Object.entries(settings.references).map(([name, from]) => {
      const folder = referenceFolder(home, directory, from);
      const source = layers.findLast(({ values }) => valueAt(values, ["references", name]) === from)?.source ?? "user";
      return { name, from, folder, cloned: isGitUrl(from), source, present: existsSync(folder) };
    });
  }

  async function find({ projectId, name }: { projectId: string; name: string }): Promise<Reference> {
    const found = referencesIn(await setupFor(services, projectId)).find((each) => each.name === name);
    if (!found) throw new BarnError("usage", `There are no reference docs called ${name}.`);
    return found;
  }

  /** Beside the old copy, so that a fetch that fails leaves that one in place. Links are checked out as plain files. */
  async function clone(from: string, folder: string): Promise<void> {
    const draft = `${folder}.${newId()}`;
    await mkdir(dirname(folder), { recursive: true });
    try {
      const env = { ...withoutGitVariables(home.env), GIT_TERMINAL_PROMPT: "0", GIT_LFS_SKIP_SMUDGE: "1" };
      const args = ["-c", "core.symlinks=false", "clone", "--quiet", "--depth=1", "--", from, draft];
      await git(args, { cwd: dirname(folder), env });
      await rm(folder, { recursive: true, force: true });
      await rename(draft, folder);
    } finally {
      await rm(draft, { recursive: true, force: true });
    }
  }

  return {
    async "memory.list"({ projectId, query }) {
      const notes = notesOf(projectId);
      return { folder: notes.folder, notes: await (query?.trim() ? notes.search(query) : notes.list()) };
    },
    async "memory.read"({ projectId, file }) {
      const text = await notesOf(projectId).read(file);
      if (text === null) throw new BarnError("usage", `There is no note ${file}.`);
      return text;
    },
    async "memory.save"({ projectId, file, text, before }) {
      const notes = notesOf(projectId);
      await notes.save(file, text, before);
      publish({ type: "memory.changed", projectId });
      return { file: notes.nameOf(file) };
    },
    async "memory.delete"({ projectId, file }) {
      await notesOf(projectId).delete(file);
      publish({ type: "memory.changed", projectId });
    },

    "reference.list": async ({ projectId }) => referencesIn(await setupFor(services, projectId)),
    async "reference.add"({ projectId, from, name: given, layer }) {
      const { directory, settings } = await setupFor(services, projectId);
      const folder = referenceFolder(home, directory, from);
      const isRepository = isGitUrl(from);
      const name = given?.trim() || basename(isRepository ? from : folder, ".git");
      if (Object.hasOwn(settings.references, name))
        throw new BarnError("usage", `There are reference docs called ${name} already. Choose another name.`);
      if (/^https?:\/\/[^/]*@/.test(from))
        throw new BarnError(
          "usage",
          "That address would put a login into the config. Leave it to git's credential helper.",
        );
      if (isTooWide(home, directory, folder))
        throw new BarnError("usage", `${folder} holds the project, or Barnraiser's own folder. Choose a smaller one.`);
      if (isRepository) await clone(from, folder);
      else if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
        throw new BarnError("usage", `There is no folder ${folder}.`);
      await configs.patch(
        layerDirectory(services, { projectId, layer }),
        ["references", name],
        isRepository ? from : folder,
      );
      return find({ projectId, name });
    },
    async "reference.update"(named) {
      const { from, folder } = await find(named);
      if (!isGitUrl(from)) throw new BarnError("usage", `${named.name} is a folder, which is read as it is.`);
      await clone(from, folder);
      publish({ type: "memory.changed", projectId: named.projectId });
    },
    async "reference.remove"(named) {
      const { name, from, folder, source } = await find(named);
      await removeSetting(configs, await setupFor(services, named.projectId), source, ["references", name]);
      const { references } = (await setupFor(services, named.projectId)).settings;
      if (isGitUrl(from) && !Object.values(references).includes(from))
        await rm(folder, { recursive: true, force: true });
    },
  };
}
