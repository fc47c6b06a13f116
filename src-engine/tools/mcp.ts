// MCP servers' tools, as the one path takes them. This file is loaded only where a server is configured.
import type { CallToolResult } from "@modelcontextprotocol/client";
import * as z from "zod";
import description from "../../assets/tools/mcp.md?raw";
import type { Setup } from "../config/setup.ts";
import { chooseDirect, prefixOf, type ServerTool } from "../mcp/listing.ts";
import type { Server } from "../mcp/server.ts";
import { isServerOn, type Servers } from "../mcp/servers.ts";
import { isSwitchedOn } from "../permissions/rules.ts";
import type { Image } from "../protocol/chat.ts";
import type { Agent } from "../protocol/library.ts";
import { imageMime, imageProblem } from "../support/media.ts";
import { within } from "../support/reaper.ts";
import { defineTool, type Builtin } from "./builtin.ts";
import { failure, success, type ToolResult } from "./tool.ts";

export { Servers } from "../mcp/servers.ts";

export interface Offer {
  /** Those that go in each request. */
  listed: Builtin[];
  /** Any tool, listed or not. One of a server that has yet to start is taken on trust. */
  find(name: string): Builtin | undefined;
}

/** How long a run waits, once ever, for a new server to list its tools. */
const FIRST_START_MS = 3000;
const MAX_IMAGES = 8;
const MAX_NAMED = 100;
const anyArguments = z.record(z.string(), z.unknown());

function resultOf(server: Server, { content, structuredContent, isError }: CallToolResult): ToolResult {
  const images: Image[] = [];
  const attach = (data: string, type = "no type given"): string => {
    const bytes = Buffer.from(data, "base64");
    const mime = imageMime(bytes);
    const problem = mime ? imageProblem(bytes, mime) : "it is no image that models take";
    if (!mime || problem || images.length >= MAX_IMAGES)
      return `[Left out (${type}): ${problem ?? "too many images"}.]`;
    images.push({ mime, data: bytes.toString("base64") });
    return "[An image is attached.]";
  };
  const texts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource_link") return `[${part.name}](${part.uri}) ${part.description ?? ""}`;
    if (part.type !== "resource") return attach(part.data, part.mimeType);
    const { resource } = part;
    return `${resource.uri}\n${"text" in resource ? resource.text : attach(resource.blob, resource.mimeType)}`;
  });
  const text =
    texts.join("\n") || (structuredContent === undefined ? "[No output.]" : JSON.stringify(structuredContent));
  return { ...(isError ? failure : success)(server.redact(text)), ...(images.length > 0 && { images }) };
}

/** Without `known`, the tool is looked for once its server has started. */
function adapt(server: Server, id: string, known?: ServerTool): Builtin {
  const { name, config } = server.spec;
  return defineTool({
    name: id,
    description: known?.description ?? "",
    input: anyArguments,
    parameters: known?.parameters ?? {},
    title: (input) => JSON.stringify(input),
    access: () => ({ kind: "mcp", server: name, tool: known?.name ?? id.slice(prefixOf(name).length) }),
    async run(input, { context: { signal, workspace, sessionId, rootId } }) {
      await server.ready(signal);
      const tool = server.tools?.find((each) => each.id === id);
      if (!tool) return failure(`The MCP server ${name} has no tool ${id}.`);
      const call = async (): Promise<ToolResult> => resultOf(server, await server.call(tool.name, input, signal));
      // A local server may write to the project. It never sees a subagent's fork, so only the lead's calls are recorded.
      if (config.url || tool.readOnly || sessionId !== rootId) return call();
      await workspace.prepareToChange();
      return workspace.recordCommand(id, call);
    },
  });
}

function gateway(servers: Server[], toolsOf: (server: Server) => ServerTool[], direct: Set<ServerTool>): Builtin[] {
  const lines = servers.flatMap((server) => {
    const { name } = server.spec;
    const ids = toolsOf(server).flatMap((tool) => (direct.has(tool) ? [] : tool.id.slice(prefixOf(name).length)));
    const more = ids.length > MAX_NAMED ? `, and ${ids.length - MAX_NAMED} more` : "";
    if (!server.tools) return `- ${name}: its tools are not known yet`;
    return ids.length > 0
      ? `- ${name}, each as ${prefixOf(name)}NAME: ${ids.slice(0, MAX_NAMED).join(", ")}${more}`
      : [];
  });
  const tool = defineTool({
    name: "mcp",
    description: description + lines.join("\n"),
    concurrent: true,
    input: z.object({ tool: z.string().min(1), arguments: anyArguments.optional() }),
    title: ({ tool: name }) => name,
    // A call with arguments for a tool that exists never gets here: the toolbox sends it to that tool.
    async run({ tool: asked }, call) {
      const server = servers.find(({ spec }) => spec.name === asked || asked.startsWith(prefixOf(spec.name)));
      if (!server) return failure(`There is no tool or server ${asked}. There are:\n${lines.join("\n")}`);
      if (!server.tools) await server.ready(call.context.signal);
      const found = toolsOf(server).find(({ id }) => id === asked);
      if (found) return success(`${found.description}\n\nIts arguments: ${JSON.stringify(found.parameters)}`);
      const list = toolsOf(server).map(({ id, description: said }) => `- ${id}: ${said.split("\n")[0]?.slice(0, 160)}`);
      return server.spec.name === asked
        ? success(list.join("\n"))
        : failure(`There is no tool ${asked}. There are:\n${list.join("\n")}`);
    },
  });
  return lines.length > 0 ? [tool] : [];
}

/** An agent's `tools` may name `mcp`, a server as `mcp__NAME`, or one tool. */
export async function offerOf(pool: Servers, setup: Setup, { tools: allowed }: Pick<Agent, "tools">): Promise<Offer> {
  const admits = (id: string): boolean =>
    allowed?.some((name) => name === "mcp" || name === id || id.startsWith(`${name.replace(/__\*$/, "")}__`)) ?? true;
  const isOn = (id: string): boolean => admits(id) && isSwitchedOn(setup.settings.tools, id);
  const servers = pool.of(setup).filter((server) => {
    const prefix = prefixOf(server.spec.name);
    return isServerOn(setup, server) && (admits(prefix) || allowed?.some((name) => name.startsWith(prefix)));
  });
  // One that has never listed its tools starts in the background. Any other waits for its first call.
  const firstStarts = servers.flatMap((server) => {
    if (server.tools || server.state !== "idle") return [];
    const isFirst = server.tools === undefined;
    const start = server.connect().catch(() => {});
    return isFirst ? [start] : [];
  });
  await within(FIRST_START_MS, Promise.all(firstStarts));

  const toolsOf = (server: Server): ServerTool[] => server.tools?.filter(({ id }) => isOn(id)) ?? [];
  const direct = chooseDirect(servers.map(toolsOf));
  const listed = servers.flatMap((server) =>
    toolsOf(server).flatMap((tool) => (direct.has(tool) ? adapt(server, tool.id, tool) : [])),
  );
  return {
    listed: [...listed, ...gateway(servers, toolsOf, direct)],
    find(id) {
      for (const server of servers.filter(({ spec }) => id.startsWith(prefixOf(spec.name)) && isOn(id))) {
        const known = server.tools?.find((tool) => tool.id === id);
        if (known || !server.tools) return adapt(server, id, known);
      }
      return undefined;
    },
  };
}
