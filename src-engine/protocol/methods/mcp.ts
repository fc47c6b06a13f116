import * as z from "zod";
import { method } from "../method.ts";

export interface McpServerInfo {
  name: string;
  source: "user" | "project";
  /** Its command line or address, as in the config. */
  target: string;
  /** `idle`: it starts at its first use. `login`: it wants the user to log in. */
  state: "off" | "idle" | "starting" | "running" | "failed" | "login";
  problem: string | null;
  /** The protocol revision that it speaks, while it runs. */
  revision: string | null;
  pid: number | null;
  /** As of its last start. `id` is the name that the model and the rules use. */
  tools: { id: string; name: string; description: string; tokens: number; enabled: boolean }[];
  /** What it adds to each request. */
  tokens: number;
  /** Only its tools' names are in a request, and the model asks for a schema when it needs one. */
  onDemand: boolean;
  /** The `${NAMES}` in its config, which `mcp.setSecrets` can fill. */
  variables: string[];
}

export interface McpRecipe {
  name: string;
  label: string;
  description: string;
  server: { command?: string; args?: string[]; url?: string; env?: Strings; headers?: Strings };
  /** What the user must give. It takes the place of `${variable}`. */
  input?: { variable: string; label: string; secret: boolean };
}

type Strings = Record<string, string>;

const strings = z.record(z.string(), z.string());
const projectId = z.string().optional();
const named = z.object({ projectId, name: z.string() });
const addition = named.extend({
  name: z
    .string()
    .regex(/^[A-Za-z0-9][\w-]{0,39}$/, "A server's name is up to 40 letters, digits, dashes or underscores."),
  layer: z.enum(["user", "project"]).default("user"),
});

export const mcpMethods = {
  /** Starts nothing. */
  "mcp.list": method(() => z.object({ projectId })).returns<McpServerInfo[]>(),
  "mcp.recipes": method(() => z.object({})).returns<McpRecipe[]>(),
  /** The values of `env` and `headers` go to auth.json, and the config names them. */
  "mcp.add": method(() =>
    addition.extend({
      /** An address, or a program and its arguments. */
      target: z.array(z.string()).min(1, "Give a command or an address."),
      env: strings.default({}),
      headers: strings.default({}),
    }),
  ).returns<void>(),
  "mcp.addRecipe": method(() => addition.extend({ value: z.string().default("") })).returns<void>(),
  "mcp.setSecrets": method(() => named.extend({ secrets: strings })).returns<void>(),
  /** Forgets its secrets too. */
  "mcp.remove": method(() => named).returns<void>(),
  "mcp.switch": method(() => named.extend({ enabled: z.boolean() })).returns<void>(),
  /** Starts it afresh and lists its tools. A failure is in the result's `state` and `problem`. */
  "mcp.connect": method(() => named).returns<McpServerInfo>(),
  /** The end of what it wrote to standard error, without its secrets. */
  "mcp.log": method(() => named).returns<string>(),
  /** Gives the page on which the user logs in. */
  "mcp.startLogin": method(() => named).returns<{ url: string }>(),
  /** Waits for the browser to come back, for up to five minutes. */
  "mcp.finishLogin": method(() => named).returns<McpServerInfo>(),
};

export type McpEvent =
  | { type: "mcp.changed" }
  /** At most four times a second. */
  | { type: "mcp.logged"; name: string };
