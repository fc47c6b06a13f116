import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import * as z from "zod";
import description from "../../assets/tools/skill.md?raw";
import { parseFrontmatter } from "../config/frontmatter.ts";
import { decodeText } from "../support/encoding.ts";
import { defineTool } from "./builtin.ts";
import { failure, success } from "./tool.ts";

export const skill = defineTool({
  name: "skill",
  description: ({ skills }) => description + skills.map((each) => `- ${each.name}: ${each.description}`).join("\n"),
  concurrent: true,
  limit: 100_000,
  input: z.object({ name: z.string().min(1) }),
  title: ({ name }) => name,
  async run({ name }, { context: { setup } }) {
    const found = setup.skills.find((each) => each.name.toLowerCase() === name.trim().toLowerCase());
    if (!found)
      return failure(`There is no skill ${name}. Skills: ${setup.skills.map((each) => each.name).join(", ")}.`);
    const { body } = await parseFrontmatter(decodeText(await readFile(found.path)));
    return success(`${body}\n\n[Paths in this skill start from ${dirname(found.path)}.]`);
  },
});
