import * as z from "zod";
import type { crewStyles, Library, themes } from "../library.ts";
import type { Mode } from "../chat.ts";
import { method } from "../method.ts";

/** Stands in for a secret. Sent back in `config.set`, it leaves the secret as it is. */
export const MASK = "••••••••";

export interface ConfigLayer {
  source: "user" | "project";
  path: string;
  /** What this file sets, in our spelling. */
  values: Record<string, unknown>;
}

export interface ConfigView {
  /** The settings in force, with defaults filled in and secrets masked. */
  settings: Record<string, unknown> & {
    mode: Mode;
    model?: string;
    theme: (typeof themes)[number];
    crew_style: (typeof crewStyles)[number];
    goal: { budget: number };
    routine: { question_minutes: number };
    desktop: { notifications: boolean; start_at_login: boolean };
  };
  /** Each file that exists, lowest priority first; ByteBarn's are among them. */
  layers: ConfigLayer[];
  /** The files that `config.set` writes. They need not exist. */
  paths: { user: string; project: string | null };
  /** JSON Schema, with a description and a default for each key. */
  schema: Record<string, unknown>;
  warnings: string[];
}

/** One thing that a project's files ask for, and that is ignored until the user trusts it. */
export interface TrustRequest {
  /** A digest of the key and its value, so a changed request is a new one. */
  id: string;
  /** The file that asks, relative to the project. */
  file: string;
  key: string[];
  /** The key and its exact value, in one line. */
  text: string;
  trusted: boolean;
}

export type AgentSaveResult = { ok: true; path: string } | { ok: false; errors: Record<string, string> };

const projectId = z.string();
/** `project` needs a `projectId`. */
const layer = { projectId: projectId.optional(), layer: z.enum(["user", "project"]) };

export const configMethods = {
  /** Without a project: the built-in and the user's own. */
  "library.get": method(() => z.object({ projectId: projectId.optional() })).returns<Library>(),

  "config.get": method(() => z.object({ projectId: projectId.optional() })).returns<ConfigView>(),
  /** Sets one key, or removes it when `value` is absent or null. Comments are kept, and a wrong value is refused. */
  "config.set": method(() =>
    z.object({ ...layer, key: z.array(z.string().min(1)).min(1), value: z.unknown().optional() }),
  ).returns<void>(),
  /** Empties a layer's file, even a broken one, and gives the path of the copy that it kept. */
  "config.reset": method(() => z.object(layer)).returns<{ backup: string | null }>(),
  /** Where a layer's file is, even a broken one. */
  "config.path": method(() => z.object(layer)).returns<string>(),

  "trust.get": method(() => z.object({ projectId })).returns<TrustRequest[]>(),
  /** Takes the ids that the user was shown, so that what has changed since is not granted. */
  "trust.grant": method(() => z.object({ projectId, ids: z.array(z.string()) })).returns<void>(),
  /** Without `ids`: all of them. */
  "trust.revoke": method(() => z.object({ projectId, ids: z.array(z.string()).optional() })).returns<void>(),

  /**
   * Creates or patches an agent's file. `fields` are spelled as in the file (`top_p`), with `prompt` for its body, and
   * null removes one. `permission` names only the parts of rules that change. Errors are keyed by field, or by `name`.
   */
  "agent.save": method(() =>
    z.object({ ...layer, name: z.string(), fields: z.record(z.string(), z.unknown()) }),
  ).returns<AgentSaveResult>(),
  /** Removes that layer's definition. A built-in agent goes back to how it came. */
  "agent.delete": method(() => z.object({ ...layer, name: z.string() })).returns<void>(),
};
