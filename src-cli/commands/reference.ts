import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { LOCAL, printList, subcommand } from "../manage.ts";
import { print, printJson } from "../output.ts";

export default function define(program: Command): void {
  const reference = program.command("reference").description("manage docs that agents can read but not change");

  subcommand(reference, "list", "list the reference docs", async ({ engine, projectId, flags }) =>
    printList(
      flags,
      await engine.call("reference.list", { projectId }),
      ({ name, from, present }) => [name, from, present ? "" : "missing"],
      "There are no reference docs.",
    ),
  );
  subcommand<[string], { name?: string }>(
    reference,
    "add <folder-or-url>",
    "add a folder, or clone a git repository",
    async ({ engine, projectId, layer, flags }, typed) => {
      const from = existsSync(typed) ? resolve(typed) : typed;
      const added = await engine.call("reference.add", { projectId, layer, from, name: flags.name });
      return flags.json ? printJson(added) : print(`Agents can now read ${added.name}, in ${added.folder}.`);
    },
  )
    .option("--name <name>", "default: that of the folder or repository")
    .option(...LOCAL);
  subcommand(reference, "update <name>", "fetch a repository again", ({ engine, projectId }, name) =>
    engine.call("reference.update", { projectId, name }),
  );
  subcommand(reference, "remove <name>", "remove them. A folder of yours stays", ({ engine, projectId }, name) =>
    engine.call("reference.remove", { projectId, name }),
  );
}
