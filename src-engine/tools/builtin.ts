// The contract between the built-in tools and the one path that every call takes.
import type * as z from "zod";
import type { Setup } from "../config/setup.ts";
import type { Place } from "../permissions/places.ts";
import type { Policy } from "../permissions/policy.ts";
import type { Seen } from "../store/seen.ts";
import type { Shell } from "./shell.ts";
import type { ToolContext, ToolResult } from "./tool.ts";

export type Access =
  | { kind: "read" | "list"; path: string }
  /** `preview` gives the diff for a question. It throws if the change cannot be made, so nobody is asked in vain. */
  | { kind: "write"; path: string; preview(): string }
  | { kind: "command"; line: string; unsandboxed?: boolean }
  /** `isPrivate` is known once the name has been looked up. `settled`: only a denial counts. */
  | { kind: "page"; url: URL; isPrivate?: boolean; settled?: boolean }
  | { kind: "search" }
  | { kind: "memory"; changes: boolean }
  | { kind: "mcp"; server: string; tool: string };

export interface Request {
  tool: string;
  subject: string;
  access: Access | undefined;
}

/** How a command that was permitted is to run. */
export interface Clearance {
  readOnly: boolean;
  sandboxed: boolean;
  /** Guarded places that it may write. */
  opens: string[];
  /** More of its environment. */
  variables?: Record<string, string>;
}

export interface Call {
  context: ToolContext;
  seen: Seen;
  shell: Shell;
  /** As of now: the mode, the grants and the agent's root can all change during a call. */
  policy(): Policy;
  locate(path: string): Place;
  /** For a need that shows only once the call runs. Gives the refusal, or null to go on. */
  permit(request: Request): Promise<ToolResult | null>;
}

export interface Builtin<Input = never> {
  name: string;
  description: string | ((setup: Setup) => string);
  input: z.ZodType;
  /** A schema from outside, which stands in for that of `input`. The arguments then go on as they are. */
  parameters?: Record<string, unknown>;
  /** It only looks, so it may run beside its neighbours. */
  concurrent?: boolean;
  /** The most characters of output that the model gets. */
  limit?: number;
  title(input: Input): string;
  /** Without it, only the tool's own rule applies. */
  access?(input: Input, call: Call): Access;
  run(input: Input, call: Call, clearance: Clearance): Promise<ToolResult>;
}

export function defineTool<Schema extends z.ZodType>(tool: Builtin<z.output<Schema>> & { input: Schema }): Builtin {
  return tool;
}
