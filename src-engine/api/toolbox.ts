import { Credentials } from "../config/credentials.ts";
import { switchTool } from "../config/switches.ts";
import { toolName } from "../config/tool-names.ts";
import { isSwitchedOn } from "../permissions/rules.ts";
import { BarnError } from "../protocol/errors.ts";
import { searchServices, type toolboxMethods, type ToolInfo } from "../protocol/methods/toolbox.ts";
import { newId } from "../support/ids.ts";
import type { ToolContext } from "../tools/tool.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { layerDirectory, setupFor, projectPath, type Handlers, type Services } from "./services.ts";

/** A trial belongs to no run, so there is nothing to record its changes in. */
function unrecorded(root: string): Workspace {
  return {
    root,
    origin: root,
    readable: [],
    translate: (text) => text,
    lookAhead() {},
    recordJob() {},
    prepareToChange: async () => {},
    recordWrite: (_path, _before, _after, write) => write(),
    recordCommand: (_command, run) => run(),
  };
}

export default function handlers(services: Services): Handlers<typeof toolboxMethods> {
  const { home, configs, toolbox, journal, runs } = services;
  const credentials = new Credentials(home);

  async function list(projectId: string | undefined): Promise<(ToolInfo & { owner: string | null })[]> {
    const setup = await setupFor(services, projectId);
    const servers = Object.keys(setup.settings.mcp).length > 0 ? (await toolbox.servers()).of(setup) : [];
    return [
      ...toolbox.builtins(setup).map((spec) => ({ ...spec, server: null, owner: null })),
      ...servers.flatMap(({ spec: { name: server, owner }, tools }) =>
        (tools ?? []).map(({ id, description, parameters }) => ({ name: id, description, parameters, server, owner })),
      ),
    ].map((tool) => ({ ...tool, enabled: isSwitchedOn(setup.settings.tools, tool.name) }));
  }

  return {
    "tool.list": async ({ projectId }) => (await list(projectId)).map(({ owner: _, ...tool }) => tool),

    async "tool.switch"({ projectId, name: typed, enabled, layer: chosen }) {
      const name = toolName(typed);
      const tool = (await list(projectId)).find((each) => each.name === name);
      if (!tool) throw new BarnError("usage", `There is no tool ${typed}. "barn tools list" names them.`);
      const layer = chosen ? layerDirectory(services, { projectId, layer: chosen }) : tool.owner;
      await switchTool(configs, await setupFor(services, projectId), { layer, name, enabled }, ({ settings }) =>
        isSwitchedOn(settings.tools, name),
      );
    },

    async "tool.test"({ projectId, name, input }) {
      const directory = projectPath(services, projectId);
      const setup = await configs.load(directory);
      if (!isSwitchedOn(setup.settings.tools, name))
        throw new BarnError("usage", `${name} is switched off. "barn tools enable ${name}" turns it on.`);
      const agent = {
        name: "you",
        description: "",
        mode: "primary" as const,
        prompt: "",
        hidden: true,
        permission: {},
        origins: [],
      };
      const tools = await toolbox.open({ agent, setup, attended: false, subagent: false, extra: [] });
      const { id } = journal.createSession({
        projectId,
        directory,
        agent: "build",
        model: null,
        mode: "ask",
        private: true,
      });
      const context: ToolContext = {
        sessionId: id,
        rootId: id,
        projectId,
        runId: "",
        partId: "",
        agent,
        setup,
        workspace: unrecorded(setup.directory ?? directory),
        vision: true,
        attended: false,
        typed: true,
        signal: services.closing,
        mode: () => "ask",
        ask: async () => null,
        started() {},
        progress() {},
        setTodos() {},
      };
      const run = (tool: string): ReturnType<ReturnType<typeof tools.prepare>["run"]> =>
        tools.prepare({ type: "call", id: newId(), name: tool, input }).run(context);
      try {
        // An edit needs an earlier read.
        if (toolName(name) === "edit") await run("read");
        const { status, output } = await run(name);
        return { status, output };
      } finally {
        await runs.delete(id);
      }
    },

    async "web.get"({ projectId }) {
      const { search, search_url: url = null } = (await setupFor(services, projectId)).settings.web;
      const key =
        search !== "off" &&
        ((await credentials.searchKey(search)) ?? home.env[searchServices[search].keyVariable ?? ""]);
      return { search, url, hasKey: Boolean(key) };
    },

    async "web.set"({ search, url, key }) {
      const { web } = (await configs.load(null)).settings;
      if (search === "off") return configs.patch(null, ["web", "search"], search);
      const { label, needsKey, keyVariable = "" } = searchServices[search];
      // One service's address is of no use to another, and must not get its key.
      const address = url ?? (web.search === search ? web.search_url : undefined);
      if (search === "searxng" && !address) throw new BarnError("usage", "SearXNG needs the address of your instance.");
      if (needsKey && !key && !(await credentials.searchKey(search)) && !home.env[keyVariable])
        throw new BarnError("usage", `${label} needs a key.`);
      if (key) await credentials.setSearchKey(search, key);
      await configs.patch(null, ["web"], { search, ...(address && { search_url: address }) });
    },
  };
}
