import * as z from "zod";
import type { Skill } from "../library.ts";
import { method } from "../method.ts";

export interface SkillDetails extends Skill {
  body: string;
  /** It lies in a folder of ours. Saving any other makes a copy, which takes its place. */
  own: boolean;
}

export interface HookInfo {
  when: "pre_tool" | "post_tool";
  source: "user" | "project";
  /** Its config file, and its place in that file's list. */
  path: string;
  index: number;
  tool: string;
  match: string;
  action?: string;
  message?: string;
  command?: string;
  /** False while it waits for trust. */
  active: boolean;
}

const projectId = z.string().optional();
const layer = z.enum(["user", "project"]);
const when = z.enum(["pre_tool", "post_tool"]);

export const skillMethods = {
  "skill.get": method(() => z.object({ projectId, name: z.string() })).returns<SkillDetails>(),
  /** Without `replace`, a name that is taken is refused. */
  "skill.save": method(() =>
    z.object({
      projectId,
      layer,
      name: z.string().trim(),
      description: z.string().trim().max(1024, "A description is at most 1,024 characters."),
      body: z.string().trim().min(1, "A skill needs instructions.").max(100_000),
      replace: z.boolean().default(false),
    }),
  ).returns<{ path: string }>(),
  /** Removes its Markdown file. Its other files stay. */
  "skill.delete": method(() => z.object({ projectId, name: z.string() })).returns<void>(),

  "hook.list": method(() => z.object({ projectId })).returns<HookInfo[]>(),
  /** With no command, the hook denies the call. */
  "hook.add": method(() =>
    z.object({
      projectId,
      layer,
      when,
      tool: z.string().default("*"),
      match: z.string().default("*"),
      command: z.string().optional(),
      message: z.string().optional(),
    }),
  ).returns<void>(),
  "hook.remove": method(() => z.object({ projectId, when, path: z.string(), index: z.int().min(0) })).returns<void>(),
};
