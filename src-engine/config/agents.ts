// Agents: the built-in ones, then files, then the `agent` key of each config, merged by name.
import type { Agent, PermissionRule, Source } from "../protocol/library.ts";
import { mergeRules } from "./layers.ts";
import { builtIns, type Definition, type Reader } from "./reader.ts";
import type { Root } from "./roots.ts";
import { agentSchema, type AgentFields } from "./settings.ts";
import type { ConfigLayer } from "../protocol/methods/config.ts";
import { toolName } from "./tool-names.ts";
import type { Gate } from "./trust.ts";
import type { Values } from "./values.ts";

const files = import.meta.glob<string>("../../assets/agents/*.md", { query: "?raw", import: "default", eager: true });

/** Claude Code's colour names. */
const COLORS = new Map(
  Object.entries({
    red: "#e06c75",
    orange: "#d19a66",
    yellow: "#e5c07b",
    green: "#98c379",
    cyan: "#56b6c2",
    blue: "#61afef",
    purple: "#c678dd",
    pink: "#f19cc2",
  }),
);

interface AgentLayer {
  name: string;
  source: Source;
  path: string | null;
  fields: AgentFields;
}

/** A model that names no provider, such as Claude Code's `sonnet` or `inherit`, means the parent's. */
export function modelRef(model: unknown): string | undefined {
  return typeof model === "string" && model.includes("/") ? model : undefined;
}

function toolList(tools: NonNullable<AgentFields["tools"]>): string[] | undefined {
  let names: string[];
  if (typeof tools === "string") names = tools.replace(/\([^)]*\)/g, "").split(/[\s,]+/);
  else names = Array.isArray(tools) ? tools : Object.keys(tools).filter((name) => tools[name]);
  if (names.includes("*")) return undefined;
  return [...new Set(names.filter(Boolean).map((name) => toolName(name.replace(/\(.*/, ""))))];
}

function denying(tools: string[]): Record<string, PermissionRule> {
  return Object.fromEntries(tools.map((tool) => [tool, { default: "deny", allow: [], deny: [] }]));
}

/** What `{ "*": true, bash: false }` takes out of all the tools. */
function exceptions(tools: AgentFields["tools"]): string[] {
  if (typeof tools !== "object" || Array.isArray(tools) || !tools["*"]) return [];
  return Object.keys(tools).flatMap((name) => (tools[name] ? [] : toolName(name)));
}

function fromFile({ segments, dialect, fields, body, source, path }: Definition): AgentLayer {
  const given: Values = { ...fields, ...(body && { prompt: body }) };
  for (const name of ["mode", "thinking"]) {
    if (typeof given[name] === "string") given[name] = given[name].toLowerCase();
  }
  for (const name of ["temperature", "top_p", "steps"]) {
    if (typeof given[name] === "string") given[name] = Number(given[name]);
  }
  if (given["thinking"] === false) given["thinking"] = "off";
  given["steps"] ??= fields["maxturns"];
  const parsed = agentSchema.safeParse(given);
  if (!parsed.success) {
    throw new Error(parsed.error.issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`).join("; "));
  }
  const barred = toolList(agentSchema.shape.tools.parse(fields["disallowedtools"]) ?? []) ?? [];
  if (barred.length > 0) parsed.data.permission = mergeRules(parsed.data.permission, denying(barred));
  const name = dialect === "claude" && typeof fields["name"] === "string" ? fields["name"] : (segments.at(-1) ?? "");
  return { name, source, path, fields: parsed.data };
}

function apply(below: Agent, { source, path, fields }: AgentLayer): Agent {
  const { top_p: topP, tools, permission, model, color, ...rest } = fields;
  const set = Object.entries({ ...rest, topP }).filter(([, value]) => value !== undefined);
  const agent: Agent = {
    ...below,
    ...Object.fromEntries(set),
    permission: mergeRules(mergeRules(below.permission, permission), denying(exceptions(tools))),
    origins: [...below.origins, { source, path }],
  };
  if (tools !== undefined) agent.tools = toolList(tools);
  if (model !== undefined) agent.model = modelRef(model);
  if (color !== undefined) agent.color = COLORS.get(color.toLowerCase()) ?? color;
  return agent;
}

export async function loadAgents(
  reader: Reader,
  roots: Root[],
  gate: Gate | null,
  config: { layers: ConfigLayer[]; permission: Record<string, PermissionRule> },
): Promise<Agent[]> {
  const layers: AgentLayer[] = [];
  for (const definition of [...(await builtIns(files)), ...(await reader.definitions(roots, "agent", gate))]) {
    try {
      layers.push(fromFile(definition));
    } catch (error) {
      reader.skip(definition.path ?? definition.segments.join(), error);
    }
  }
  for (const { source, path, values } of config.layers) {
    const patches = Object.entries((values["agent"] ?? {}) as Record<string, AgentFields>);
    layers.push(...patches.map(([name, fields]) => ({ name, source, path, fields })));
  }

  const agents = new Map<string, Agent>();
  for (const layer of layers) {
    const { name, source, path } = layer;
    const below = agents.get(name.toLowerCase()) ?? {
      name,
      description: "",
      mode: "subagent",
      prompt: "",
      hidden: false,
      permission: {},
      origins: [],
    };
    if (layer.fields.model !== undefined) layer.fields = { ...layer.fields, model: modelRef(layer.fields.model) ?? "" };
    if (gate && source === "project") {
      layer.fields = gate.agent(path ?? "", name, layer.fields, [config.permission, below.permission]);
    }
    agents.set(name.toLowerCase(), apply(below, layer));
  }
  return [...agents.values()];
}
