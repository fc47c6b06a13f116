import * as z from "zod";
import description from "../../assets/tools/skill.md?raw";
import { findSkill, skillText } from "../config/skills.ts";
import { defineTool } from "./builtin.ts";
import { success } from "./tool.ts";

export const skill = defineTool({
  name: "skill",
  description: ({ skills }) => description + skills.map((each) => `- ${each.name}: ${each.description}`).join("\n"),
  concurrent: true,
  limit: 100_000,
  input: z.object({ name: z.string().min(1) }),
  title: ({ name }) => name,
  run: async ({ name }, { context }) => success(skillText(findSkill(context.setup.skills, name))),
});
