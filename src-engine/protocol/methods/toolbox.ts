import * as z from "zod";
import { method } from "../method.ts";

export interface ToolInfo {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: Record<string, unknown>;
  /** The MCP server that it comes from. */
  server: string | null;
  enabled: boolean;
}

export const searchServiceNames = ["exa", "brave", "tavily", "searxng"] as const;
export type SearchService = (typeof searchServiceNames)[number];

export const searchServices: Record<SearchService, { label: string; keyVariable?: string; needsKey: boolean }> = {
  exa: { label: "Exa", keyVariable: "EXA_API_KEY", needsKey: false },
  brave: { label: "Brave Search", keyVariable: "BRAVE_API_KEY", needsKey: true },
  tavily: { label: "Tavily", keyVariable: "TAVILY_API_KEY", needsKey: true },
  searxng: { label: "SearXNG", needsKey: false },
};

const projectId = z.string().optional();

export const toolboxMethods = {
  /** The built-in tools, and those that each MCP server had at its last start. */
  "tool.list": method(() => z.object({ projectId })).returns<ToolInfo[]>(),
  /** Without a layer: the user's, or the project's for a tool of the project's own server. */
  "tool.switch": method(() =>
    z.object({ projectId, name: z.string(), enabled: z.boolean(), layer: z.enum(["user", "project"]).optional() }),
  ).returns<void>(),
  /** Makes one call with no model. It needs no question, since the user typed it; deny rules and hooks hold. */
  "tool.test": method(() =>
    z.object({ projectId: z.string(), name: z.string(), input: z.record(z.string(), z.unknown()) }),
  ).returns<{ status: "done" | "error" | "refused"; output: string }>(),

  "web.get": method(() => z.object({ projectId })).returns<{
    search: SearchService | "off";
    url: string | null;
    hasKey: boolean;
  }>(),
  /** In the user's own config. The key goes to auth.json; without one, a saved key stays. */
  "web.set": method(() =>
    z.object({
      search: z.enum([...searchServiceNames, "off"]),
      url: z.url({ protocol: /^https?$/, error: "Give the address with its http:// or https://." }).optional(),
      key: z.string().trim().optional(),
    }),
  ).returns<void>(),
};
