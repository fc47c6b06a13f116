import type { Command } from "commander";
import { printList, subcommand, textOf } from "../manage.ts";
import { print, printJson } from "../output.ts";
import { gist } from "../tool-list.ts";

export default function define(program: Command): void {
  const skill = program.command("skill").description("list, write and delete skills");

  subcommand(skill, "list", "list the skills", async ({ engine, projectId, flags }) =>
    printList(
      flags,
      (await engine.call("library.get", { projectId })).skills,
      ({ name, source, description }) => [name, source, gist(description)],
      "There are no skills.",
    ),
  );
  subcommand(
    skill,
    "show <name>",
    "print a skill's file name and instructions",
    async ({ engine, projectId, flags }, name) => {
      const found = await engine.call("skill.get", { projectId, name });
      if (flags.json) return printJson(found);
      print(found.path, "dim");
      print(found.body);
    },
  );
  subcommand<[string, string[]], { description: string; force?: boolean }>(
    skill,
    "save <name> [text...]",
    "write a skill, from the text or standard input",
    async ({ engine, projectId, layer, flags: { description, force: replace } }, name, words) => {
      const body = await textOf(words);
      print((await engine.call("skill.save", { projectId, layer, name, description, body, replace })).path);
    },
  )
    .requiredOption("--description <text>", "when an agent should use it")
    .option("-f, --force", "replace the skill if it exists")
    .option("--local", "in the project, and not your home folder");
  subcommand(skill, "delete <name>", "delete a skill's Markdown file", ({ engine, projectId }, name) =>
    engine.call("skill.delete", { projectId, name }),
  );
}
