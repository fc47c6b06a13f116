// The schema of config.json. The Settings screen and docs/config.schema.json are built from it.
import * as z from "zod";
import { modes } from "../protocol/chat.ts";
import { crewStyles, themes, thinkingLevels, type PermissionRule } from "../protocol/library.ts";
import { searchServiceNames } from "../protocol/methods/toolbox.ts";
import { providerSettingsShape } from "./provider-settings.ts";

const verdict = z.enum(["allow", "ask", "deny"]);
const strings = z.array(z.string().min(1));

const ruleSchema = z
  .union(
    [
      verdict,
      z.strictObject({
        default: verdict.optional().describe("What happens when no pattern matches."),
        allow: strings.default([]).describe("Patterns that need no question."),
        deny: strings.default([]).describe("Patterns that are refused in every mode."),
      }),
    ],
    'expected "allow", "ask", "deny" or { "default": …, "allow": […], "deny": […] }',
  )
  .transform((rule): PermissionRule => (typeof rule === "string" ? { default: rule, allow: [], deny: [] } : rule));

const permissionSchema = z.record(z.string(), ruleSchema);

export const agentSchema = z
  .object({
    description: z.string().describe("When to use it. The agent that delegates reads this."),
    mode: z.enum(["primary", "subagent", "all"]).describe("Whether you talk to it, it takes tasks, or both."),
    prompt: z.string().describe("Its system prompt."),
    model: z.string().describe("Its model, as provider/id. Default: its parent's."),
    temperature: z.number().min(0).max(2).describe("The sampling temperature."),
    top_p: z.number().min(0).max(1).describe("The nucleus sampling threshold."),
    thinking: z.enum(thinkingLevels).describe("How much it reasons before it answers."),
    steps: z.int().positive().describe("The most requests in one run."),
    color: z.string().describe("Its colour on the stage."),
    species: z.string().describe("Its animal on the stage."),
    accessory: z.string().describe("What it wears on the stage."),
    hidden: z.boolean().describe("Leave it out of lists."),
    tools: z
      .union([strings, z.string(), z.record(z.string(), z.boolean())], "expected a list of tool names")
      .describe("The tools that it may use. Default: all."),
    permission: permissionSchema.describe("Rules of its own, by tool."),
  })
  .partial();
export type AgentFields = z.output<typeof agentSchema>;

const mcpSchema = z
  .object({
    command: z.string().describe("The program that serves over standard input and output."),
    args: z.array(z.string()).describe("Its arguments."),
    env: z.record(z.string(), z.string()).describe("More environment variables for it."),
    cwd: z.string().describe("Its working folder."),
    url: z.string().describe("The address of a server that speaks streamable HTTP."),
    headers: z.record(z.string(), z.string()).describe("Headers for each request to it."),
    type: z.string().describe('"sse" for a server on the older HTTP transport.'),
    timeout: z.number().positive().max(86_400).describe("The seconds that a call may be silent. Default: 120."),
  })
  .partial();
export type McpConfig = z.output<typeof mcpSchema>;

const hooks = z.array(
  z.object({
    tool: z.string().default("*").describe("A pattern for the tool's name."),
    match: z.string().default("*").describe("A pattern for the command or path."),
    action: z.string().optional().describe('"deny" blocks the call.'),
    message: z.string().optional().describe("What the model is told of a blocked call."),
    command: z.string().optional().describe("A shell command to run, with $BARN_FILE, $BARN_TOOL and $BARN_SUBJECT."),
  }),
);

export const settingsSchema = z.object({
  ...providerSettingsShape,
  mode: z.enum(modes).default("ask").describe("The mode that a new session starts in."),
  agent: z.record(z.string(), agentSchema).default({}).describe("Changes to agents, or new ones, by name."),
  permission: permissionSchema.default({}).describe("What each tool may do: allow, ask, deny, or lists of patterns."),
  protected: strings.default([]).describe("Globs of files that are never written, in any mode."),
  sandbox: z
    .object({
      enabled: z.boolean().default(true).describe("Run Full-auto's commands in an OS sandbox."),
      required: z.boolean().default(true).describe("Refuse Full-auto where no sandbox can start."),
      allow_network: z.boolean().default(true).describe("Let sandboxed commands use the network."),
      extra_writable: strings.default([]).describe("More folders that sandboxed commands may write to."),
    })
    .prefault({})
    .describe("How commands are confined in Full-auto."),
  instructions: strings
    .default(["AGENTS.md", "CLAUDE.md", "BARYO.md"])
    .describe("Files, or globs of files, that every agent is given."),
  goal: z
    .object({
      checks: strings.default([]).describe("Commands that must pass before a goal counts as verified."),
      budget: z.number().positive().default(5).describe("The most dollars that one goal may spend."),
      rounds: z.int().min(0).default(3).describe("How often failed checks go back to the orchestrator."),
      parallel: z.int().positive().default(16).describe("The most subagents at work at once."),
      max_tokens: z.int().positive().default(20_000_000).describe("The most tokens, for models with no price."),
      max_minutes: z.number().positive().default(120).describe("The most minutes, for models with no price."),
    })
    .prefault({})
    .describe("Checks and limits for goals."),
  routine: z
    .object({
      question_minutes: z.number().min(0).default(10).describe("How long an unattended run waits for an answer."),
    })
    .prefault({})
    .describe("Runs that start by themselves."),
  mcp: z.record(z.string(), mcpSchema).default({}).describe("MCP servers, by name."),
  tools: z.record(z.string(), z.boolean()).default({}).describe("Tools that are switched off, as { name: false }."),
  references: z
    .record(z.string(), z.string().min(1))
    .default({})
    .describe("Folders or git URLs, by name, that agents can read but not change."),
  web: z
    .object({
      search: z
        .enum([...searchServiceNames, "off"])
        .default("exa")
        .describe("The service that searches the web. Exa needs no key."),
      search_url: z.string().optional().describe("Its address: your SearXNG, or in place of the service's own."),
    })
    .prefault({})
    .describe("How agents search the web."),
  hooks: z
    .object({
      pre_tool: hooks.default([]).describe("Before a tool call."),
      post_tool: hooks.default([]).describe("After a tool call."),
    })
    .prefault({})
    .describe("Commands and blocks around tool calls."),
  desktop: z
    .object({
      notifications: z.boolean().default(true).describe("Notify you when a run ends or needs an answer."),
      start_at_login: z.boolean().default(false).describe("Open Barnraiser when you log in."),
    })
    .prefault({})
    .describe("The desktop app. Only your own config can set these."),
  theme: z.enum(themes).default("system").describe("The window's colours."),
  crew_style: z.enum(crewStyles).default("farm").describe("How the crew is drawn."),
});

/** Both layers of config, merged, with defaults filled in. Keys are spelled as in the file. */
export type Settings = z.output<typeof settingsSchema>;

export function settingsJsonSchema(): Record<string, unknown> {
  return { ...z.toJSONSchema(settingsSchema, { io: "input" }), title: "Barnraiser config" };
}
