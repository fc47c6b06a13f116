import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { BarnError } from "../../src-engine/protocol/errors.ts";
import { formatTokens, plural } from "../../src-engine/protocol/format.ts";
import type { McpServerInfo } from "../../src-engine/protocol/methods/mcp.ts";
import { askLine } from "../ask-line.ts";
import { LOCAL, printList, readSecret, subcommand, type Managing } from "../manage.ts";
import { print, printJson, progress } from "../output.ts";
import { printTools } from "../tool-list.ts";

interface AddFlags {
  env?: string[];
  header?: string[];
  token?: boolean;
  start: boolean;
}

const collect = (item: string, items: string[] = []): string[] => [...items, item];

function pairs(items: string[] = [], mark: string): Record<string, string> {
  return Object.fromEntries(
    items.map((item) => {
      const at = item.indexOf(mark);
      if (at < 1) throw new BarnError("usage", `Write each as NAME${mark}VALUE.`);
      return [item.slice(0, at).trim(), item.slice(at + 1).trim()];
    }),
  );
}

function cost({ tools, tokens, onDemand }: McpServerInfo): string {
  return `${plural(tools.length, "tool")}, ${formatTokens(tokens)} tokens a request${onDemand ? ", schemas on demand" : ""}`;
}

function report({ flags }: Managing<object>, server: McpServerInfo): void {
  if (server.state !== "running") process.exitCode = 1;
  if (flags.json) printJson(server);
  else if (server.state === "running") print(`${server.name} works: ${cost(server)}.`, "green");
  else progress(`${server.name}: ${server.problem}`, "yellow");
}

async function addRecipe({ engine, projectId, layer }: Managing<object>, name: string): Promise<void> {
  const input = (await engine.call("mcp.recipes", {})).find((recipe) => recipe.name === name)?.input;
  const ask = input?.secret || !process.stdin.isTTY ? readSecret : (label: string) => askLine(`${label}: `);
  await engine.call("mcp.addRecipe", { projectId, layer, name, value: input && (await ask(input.label)) });
}

/** The user's own servers start in the home folder, so a path that was typed here is kept in full. */
function inFull(word: string, at: number): string {
  const looksLikePath = at === 0 ? /[\\/]/ : /[\\/.]/;
  return looksLikePath.test(word) && existsSync(word) ? resolve(word) : word;
}

async function add(managing: Managing<AddFlags>, name: string, target: string[]): Promise<void> {
  const { engine, projectId, layer, flags } = managing;
  if (target.length === 0) await addRecipe(managing, name);
  else {
    const headers = {
      ...pairs(flags.header, ":"),
      ...(flags.token && { Authorization: `Bearer ${await readSecret("Token")}` }),
    };
    await engine.call("mcp.add", {
      projectId,
      layer,
      name,
      target: layer === "user" ? target.map(inFull) : target,
      env: pairs(flags.env, "="),
      headers,
    });
  }
  if (!flags.start) return;
  progress(`Added ${name}. Starting it…`);
  report(managing, await engine.call("mcp.connect", { projectId, name }));
}

export default function define(program: Command): void {
  const mcp = program.command("mcp").description("add and manage MCP servers");

  subcommand(mcp, "list", "list the servers, without starting them", async ({ engine, projectId, flags }) => {
    const row = (server: McpServerInfo): string[] => [
      server.name,
      server.state === "off" ? "off" : "on",
      server.tools.length > 0 ? cost(server) : "tools not known",
      server.target,
    ];
    printList(
      flags,
      await engine.call("mcp.list", { projectId }),
      row,
      `No MCP servers. "barn mcp recipes" lists some to add.`,
    );
    for (const warning of (await engine.call("library.get", { projectId })).warnings) progress(warning, "yellow");
  });

  subcommand(mcp, "recipes", "list the servers that can be added by name", async ({ engine, flags }) =>
    printList(
      flags,
      await engine.call("mcp.recipes", {}),
      ({ name, description, input }) => [name, description, input?.label ?? ""],
      "",
    ),
  );

  subcommand(mcp, "add <name> [target...]", "add a recipe, a URL, or after --, a program and its arguments", add)
    .option("-e, --env <NAME=VALUE>", "a variable for the program", collect)
    .option("-H, --header <NAME:VALUE>", "a header for the URL", collect)
    .option("--token", "ask for a bearer token, or read it from standard input")
    .option("--no-start", "do not try it now")
    .option(...LOCAL);

  subcommand(mcp, "test <name>", "start a server, and show its tools and its log", async (managing, name) => {
    const { engine, projectId, flags } = managing;
    const server = await engine.call("mcp.connect", { projectId, name });
    const log = await engine.call("mcp.log", { projectId, name });
    if (log && server.state === "running") progress(log.trimEnd(), "dim");
    report(managing, server);
    if (!flags.json && server.state === "running") printTools(server.tools.map((tool) => ({ ...tool, name: tool.id })));
  });

  subcommand(mcp, "login <name>", "log in to a server with a browser", async (managing, name) => {
    const { engine, projectId } = managing;
    const { url } = await engine.call("mcp.startLogin", { projectId, name });
    progress(`Open this page in a browser on this machine:\n${url}`);
    report(managing, await engine.call("mcp.finishLogin", { projectId, name }));
  });

  subcommand<[string, string?]>(
    mcp,
    "secret <name> [variable]",
    "save the value of a ${VARIABLE} in a server's config",
    async ({ engine, projectId }, name, named) => {
      const { variables = [] } =
        (await engine.call("mcp.list", { projectId })).find((each) => each.name === name) ?? {};
      const variable = named ?? (variables.length === 1 ? variables[0] : undefined);
      if (!variable)
        throw new BarnError(
          "usage",
          `Name a variable in the config of ${name}: ${variables.join(", ") || "there are none"}.`,
        );
      await engine.call("mcp.setSecrets", { projectId, name, secrets: { [variable]: await readSecret(variable) } });
    },
  );

  for (const [verb, enabled] of [
    ["enable", true],
    ["disable", false],
  ] as const) {
    subcommand(mcp, `${verb} <name>`, `switch a server ${enabled ? "on" : "off"}`, ({ engine, projectId }, name) =>
      engine.call("mcp.switch", { projectId, name, enabled }),
    );
  }

  subcommand(mcp, "remove <name>", "remove a server, and forget its secrets", ({ engine, projectId }, name) =>
    engine.call("mcp.remove", { projectId, name }),
  );
}
