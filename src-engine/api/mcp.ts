import { resolve } from "node:path";
import { Credentials } from "../config/credentials.ts";
import type { McpConfig } from "../config/settings.ts";
import type { Setup } from "../config/setup.ts";
import { removeSetting, switchTool } from "../config/switches.ts";
import { mapValues, valueAt } from "../config/values.ts";
import { chooseDirect, tokensOf } from "../mcp/listing.ts";
import { recipes } from "../mcp/recipes.ts";
import { INLINE_SECRET, secretsId, VARIABLE, type Server } from "../mcp/server.ts";
import { isServerOn, switchOf } from "../mcp/servers.ts";
import { isSwitchedOn } from "../permissions/rules.ts";
import { BarnError } from "../protocol/errors.ts";
import { MASK } from "../protocol/methods/config.ts";
import type { mcpMethods, McpServerInfo } from "../protocol/methods/mcp.ts";
import { expandTilde } from "../support/paths.ts";
import { layerDirectory, setupFor, type Handlers, type Services } from "./services.ts";

type Named = { projectId?: string; name: string };

const SECRET_FLAG = /^--?[\w-]*(key|token|secret|password)$/i;

function describe(setup: Setup, servers: Server[]): McpServerInfo[] {
  const isOn = (id: string): boolean => isSwitchedOn(setup.settings.tools, id);
  const offered = servers.map(
    (server) => (isServerOn(setup, server) && server.tools?.filter(({ id }) => isOn(id))) || [],
  );
  const direct = chooseDirect(offered);
  return servers.map((server, at) => {
    const { name, owner, config } = server.spec;
    const tools = offered[at] ?? [];
    const target = config.url ?? [config.command, ...(config.args ?? [])].join(" ");
    return {
      name,
      source: owner === null ? "user" : "project",
      target: target.replace(INLINE_SECRET, MASK),
      state: isServerOn(setup, server) ? server.state : "off",
      problem: server.problem,
      revision: server.live?.revision ?? null,
      pid: server.live?.pid ?? null,
      tools: (server.tools ?? []).map(({ id, name: own, description, tokens }) => ({
        id,
        name: own,
        description,
        tokens,
        enabled: isOn(id),
      })),
      tokens: tools.reduce((sum, tool) => sum + (direct.has(tool) ? tool.tokens : tokensOf(`${tool.name}, `)), 0),
      onDemand: tools.length > 0 && !tools.some((tool) => direct.has(tool)),
      variables: [...new Set([...JSON.stringify(config).matchAll(VARIABLE)].map(([, variable = ""]) => variable))],
    };
  });
}

/** The config names each value that may be secret, and `variables` holds it. */
function withoutSecrets(
  target: string[],
  given: { env: Record<string, string>; headers: Record<string, string> },
): { config: McpConfig; variables: Record<string, string> } {
  const variables: Record<string, string> = {};
  const lift = (value: string, key: string): string => {
    if (value.includes("${")) return value;
    const name = key.replace(/\W/g, "_").toUpperCase();
    const [scheme = ""] = /^Bearer /.exec(value) ?? [];
    variables[name] = value.slice(scheme.length);
    return `${scheme}\${${name}}`;
  };
  let count = 0;
  const liftInline = (secret: string): string => lift(secret, `SECRET_${++count}`);
  const [first = "", ...args] = target.map((part, at) =>
    SECRET_FLAG.test(target[at - 1] ?? "") ? liftInline(part) : part.replace(INLINE_SECRET, liftInline),
  );
  const isRemote = /^https?:\/\//i.test(first);
  const [used, unused] = isRemote ? (["headers", "env"] as const) : (["env", "headers"] as const);
  if (Object.keys(given[unused]).length > 0 || (isRemote && args.length > 0))
    throw new BarnError("usage", "An address takes only headers, and a program only arguments and variables.");
  const values = Object.keys(given[used]).length > 0 && { [used]: mapValues(given[used], lift) };
  return { config: { ...(isRemote ? { url: first } : { command: first, args }), ...values }, variables };
}

export default function handlers(services: Services): Handlers<typeof mcpMethods> {
  const { home, configs, toolbox } = services;

  async function load(projectId: string | undefined): Promise<{ setup: Setup; servers: Server[] }> {
    const setup = await setupFor(services, projectId);
    return { setup, servers: (await toolbox.servers()).of(setup) };
  }

  async function find({ projectId, name }: Named): Promise<{ setup: Setup; server: Server; info(): McpServerInfo }> {
    const { setup, servers } = await load(projectId);
    const server = servers.find(({ spec }) => spec.name === name);
    if (server)
      return { setup, server, info: () => describe(setup, servers)[servers.indexOf(server)] as McpServerInfo };
    const waits = setup.requests.some(({ key }) => key.join(".") === `mcp.${name}`);
    throw new BarnError(
      "usage",
      waits ? `${name} waits for you to trust this project (barn trust).` : `There is no MCP server ${name}.`,
    );
  }

  async function connect(named: Named): Promise<McpServerInfo> {
    const { setup, server, info } = await find(named);
    if (!isServerOn(setup, server)) throw new BarnError("usage", `${named.name} is switched off.`);
    await server.stop();
    await server.connect().catch(() => {});
    return info();
  }

  async function add(
    { name, ...where }: Named & { layer: "user" | "project" },
    { config, variables }: ReturnType<typeof withoutSecrets>,
  ): Promise<void> {
    const directory = layerDirectory(services, where);
    const setup = await configs.load(directory);
    if (setup.layers.some(({ source, values }) => source === where.layer && valueAt(values, ["mcp", name])))
      throw new BarnError("usage", `There is a server ${name} already. Remove it first, or choose another name.`);
    await configs.patch(directory, ["mcp", name], config);
    const secrets = Object.keys(variables).length > 0 ? { variables } : undefined;
    await new Credentials(home).changeServerSecrets(
      secretsId({ name, owner: setup.directory }),
      config.url,
      () => secrets,
    );
  }

  return {
    async "mcp.list"({ projectId }) {
      const { setup, servers } = await load(projectId);
      return describe(setup, servers);
    },
    "mcp.recipes": () => recipes,
    "mcp.add": ({ target, env, headers, ...where }) => add(where, withoutSecrets(target, { env, headers })),
    async "mcp.addRecipe"({ value: typed, ...where }) {
      const { server, input } = recipes.find(({ name }) => name === where.name) ?? {};
      const value = typed.trim();
      if (!server)
        throw new BarnError(
          "usage",
          `There is no recipe ${where.name}. Recipes: ${recipes.map(({ name }) => name).join(", ")}.`,
        );
      if (input && !value && !(input.secret && home.env[input.variable]))
        throw new BarnError("usage", `${input.label} is missing.`);
      if (!input || input.secret)
        return add(where, { config: server, variables: input && value ? { [input.variable]: value } : {} });
      const { directory } = await setupFor(services, where.projectId);
      const folder = resolve(directory ?? home.userDir, expandTilde(value, home.userDir));
      const args = server.args?.map((arg) => (arg === `\${${input.variable}}` ? folder : arg));
      return add(where, { config: { ...server, args }, variables: {} });
    },
    async "mcp.setSecrets"({ secrets, ...named }) {
      const { server, info } = await find(named);
      const unused = Object.keys(secrets).find((name) => !info().variables.includes(name));
      if (unused) throw new BarnError("usage", `The config of ${named.name} has no \${${unused}} in it.`);
      await server.changeSecrets((saved) => ({ ...saved, variables: { ...saved.variables, ...secrets } }));
      await server.stop();
    },
    async "mcp.remove"(named) {
      const { setup, server } = await find(named);
      await removeSetting(configs, setup, server.spec.owner ? "project" : "user", ["mcp", named.name]);
      await server.stop();
      await server.changeSecrets(() => undefined);
    },
    async "mcp.switch"({ enabled, ...named }) {
      const { setup, server } = await find(named);
      const change = { layer: server.spec.owner, name: switchOf(named.name), enabled };
      await switchTool(configs, setup, change, (changed) => isServerOn(changed, server));
      if (!enabled) await server.stop();
    },
    "mcp.connect": connect,
    "mcp.log": async (named) => (await find(named)).server.log,
    "mcp.startLogin": async (named) => ({ url: await (await find(named)).server.startLogin() }),
    async "mcp.finishLogin"(named) {
      await (await find(named)).server.finishLogin();
      return connect(named);
    },
  };
}
