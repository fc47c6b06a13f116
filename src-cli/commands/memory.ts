import type { Command } from "commander";
import type { Note } from "../../src-engine/protocol/methods/memory.ts";
import { printList, subcommand, textOf } from "../manage.ts";
import { print, printJson } from "../output.ts";
import { gist } from "../tool-list.ts";

const row = ({ file, summary }: Note): string[] => [file, gist(summary)];

export default function define(program: Command): void {
  const memory = program.command("memory").description("see and change the project's notes");

  subcommand(memory, "list", "list the notes, newest first", async ({ engine, projectId, flags }) =>
    printList(flags, (await engine.call("memory.list", { projectId })).notes, row, "This project has no notes."),
  );
  subcommand<[string[]]>(memory, "search <words...>", "find notes", async ({ engine, projectId, flags }, words) =>
    printList(
      flags,
      (await engine.call("memory.list", { projectId, query: words.join(" ") })).notes,
      row,
      "Nothing matches.",
    ),
  );
  subcommand(memory, "show <note>", "print a note", async ({ engine, projectId, flags }, file) => {
    const text = await engine.call("memory.read", { projectId, file });
    return flags.json ? printJson({ file, text }) : print(text.trimEnd());
  });
  subcommand<[string, string[]], { force?: boolean }>(
    memory,
    "save <note> [text...]",
    "write a note, from the text or standard input",
    async ({ engine, projectId, flags }, file, words) => {
      const text = `${(await textOf(words)).trim()}\n`;
      const before = flags.force ? await engine.call("memory.read", { projectId, file }).catch(() => null) : null;
      await engine.call("memory.save", { projectId, file, text, before });
    },
  ).option("-f, --force", "replace the note if it exists");
  subcommand(memory, "delete <note>", "delete a note", ({ engine, projectId }, file) =>
    engine.call("memory.delete", { projectId, file }),
  );
  subcommand(memory, "path", "print the folder that holds the notes", async ({ engine, projectId }) =>
    print((await engine.call("memory.list", { projectId })).folder),
  );
}
