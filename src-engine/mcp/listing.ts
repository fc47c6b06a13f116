// A server's tools as providers will take them, and which of them are sent with every request.
import { hash } from "node:crypto";
import type { Tool } from "@modelcontextprotocol/client";
import { isValues, type Values } from "../config/values.ts";

export interface ServerTool {
  /** The name that the model and the rules use. */
  id: string;
  name: string;
  description: string;
  parameters: Values;
  readOnly: boolean;
  tokens: number;
  /** A provider would refuse the whole request over its schema, so it is offered only on demand. */
  isOdd: boolean;
}

const MAX_NAME = 64;
const MAX_DESCRIPTION = 2048;
const CHARACTERS_PER_TOKEN = 4;
/** What all servers' schemas together may add to each request. */
const BUDGET = { tokens: 4000, tools: 64 };

export const tokensOf = (text: string): number => Math.ceil(text.length / CHARACTERS_PER_TOKEN);

/** One name with a dot in it, or over 64 characters, fails a whole request. A hash keeps altered names apart. */
function fitted(name: string, room: number): string {
  if (/^[\w-]+$/.test(name) && name.length <= room) return name;
  return `${name.replace(/[^\w-]/g, "_").slice(0, room - 7)}_${hash("sha1", name).slice(0, 6)}`;
}

export function prefixOf(server: string): string {
  return `mcp__${fitted(server, 40)}__`;
}

export function toolId(server: string, tool: string): string {
  return prefixOf(server) + fitted(tool, MAX_NAME - prefixOf(server).length);
}

/** OpenAI refuses an array with no `items`, and Anthropic a parameter whose name is not plain. */
function hasOddPart(schema: unknown): boolean {
  if (Array.isArray(schema)) return schema.some(hasOddPart);
  if (!isValues(schema)) return false;
  return (schema["type"] === "array" && !isValues(schema["items"])) || Object.values(schema).some(hasOddPart);
}

export function toolsOf(server: string, listed: Tool[]): ServerTool[] {
  const tools = listed.map(({ name, description: said = "", inputSchema, annotations }): ServerTool => {
    const { $schema: _dialect, ...schema } = inputSchema;
    const parameters = { ...schema, type: "object", properties: schema.properties ?? {} };
    const [id, description] = [toolId(server, name), said.trim().slice(0, MAX_DESCRIPTION).toWellFormed()];
    const isOdd =
      ["anyOf", "oneOf", "allOf", "not", "enum", "$ref"].some((keyword) => keyword in schema) ||
      Object.keys(parameters.properties).some((key) => !/^[\w.-]{1,64}$/.test(key)) ||
      hasOddPart(parameters);
    const tokens = tokensOf(JSON.stringify({ name: id, description, parameters }));
    return { id, name, description, parameters, readOnly: annotations?.readOnlyHint === true, tokens, isOdd };
  });
  // In a fixed order, since a list that changes costs the prompt cache.
  return [...new Map(tools.map((tool) => [tool.id, tool])).values()].sort((a, b) => (a.id < b.id ? -1 : 1));
}

/** The tools whose schemas go in every request. Servers get in whole, the smallest first. */
export function chooseDirect(servers: ServerTool[][]): Set<ServerTool> {
  const cost = (tools: ServerTool[]): number => tools.reduce((sum, { tokens }) => sum + tokens, 0);
  const direct: ServerTool[] = [];
  const groups = servers.map((tools) => tools.filter(({ isOdd }) => !isOdd));
  for (const tools of groups.sort((a, b) => cost(a) - cost(b))) {
    if (cost(direct) + cost(tools) <= BUDGET.tokens && direct.length + tools.length <= BUDGET.tools)
      direct.push(...tools);
  }
  return new Set(direct);
}
