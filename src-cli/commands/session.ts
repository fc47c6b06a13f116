import { writeFile } from "node:fs/promises";
import { Option, type Command } from "commander";
import type { Engine } from "../../src-engine/engine.ts";
import type { Session } from "../../src-engine/protocol/chat.ts";
import { BarnError, messageOf } from "../../src-engine/protocol/errors.ts";
import { formatCost } from "../../src-engine/protocol/format.ts";
import { askLine } from "../ask-line.ts";
import { hasTerminal, openProject, projectFlags, withEngine, type ProjectFlags } from "../host.ts";
import { localTime } from "../jobs.ts";
import { printColumns } from "../model-output.ts";
import { print, printJson, progress } from "../output.ts";
import { findSession } from "../sessions.ts";

interface Flags extends ProjectFlags {
  all?: boolean;
  archived?: boolean;
  force?: boolean;
  format?: "json" | "md" | "txt";
  output?: string;
}

function withSession(
  name: string,
  flags: Flags,
  work: (engine: Engine, session: Session) => Promise<unknown>,
): Promise<unknown> {
  return withEngine(flags, async (engine) => work(engine, await findSession(engine, flags, name)));
}

async function list(engine: Engine, flags: Flags): Promise<void> {
  const projectId = flags.all ? undefined : (await openProject(engine, flags)).id;
  const sessions = await engine.call("session.list", { projectId, archived: flags.archived });
  if (flags.json) return printJson(sessions);
  printColumns(
    sessions.map(({ id, updatedAt, cost, title }) => [
      id,
      localTime(updatedAt).slice(0, -3),
      cost === null ? "" : formatCost(cost),
      title,
    ]),
  );
  if (sessions.length === 0)
    progress(flags.all ? "There are no chats." : "This project has no chats. --all lists those of every project.");
}

async function remove(engine: Engine, { id: sessionId, title }: Session, flags: Flags): Promise<void> {
  if (!flags.force && !hasTerminal(flags))
    throw new BarnError("usage", `Add --force to delete "${title}". That cannot be undone.`);
  if (!flags.force && !/^y(es)?$/i.test(await askLine(`Delete "${title}" and its subagents for good? [y/N] `)))
    return progress("Kept.");
  await engine.call("session.delete", { sessionId });
  progress(`Deleted "${title}".`);
}

async function exportTo(engine: Engine, { id: sessionId }: Session, flags: Flags): Promise<void> {
  const { output } = flags;
  const implied = (["json", "txt"] as const).find((ending) => output?.toLowerCase().endsWith(`.${ending}`));
  const { text } = await engine.call("session.export", {
    sessionId,
    format: flags.format ?? implied ?? (flags.json ? "json" : "md"),
  });
  if (!output) return print(text.trimEnd());
  await writeFile(output, text, { flag: flags.force ? "w" : "wx" }).catch((error: NodeJS.ErrnoException) => {
    throw new BarnError(
      "failed",
      error.code === "EEXIST" ? `${output} exists. Add --force to replace it.` : messageOf(error),
    );
  });
}

export default function define(program: Command): void {
  const session = program.command("session").description("list, search, rename, delete and export chats");
  const action = (name: string, description: string): Command =>
    projectFlags(session.command(name, { isDefault: name === "list" })).description(description);

  action("list", "list this project's chats")
    .option("--all", "those of every project")
    .option("--archived", "the archived ones")
    .action((flags: Flags) => withEngine(flags, (engine) => list(engine, flags)));

  action("show <chat>", "print a chat, by its name or id").action(async (name: string, flags: Flags) => {
    await withSession(name, flags, (engine, found) => exportTo(engine, found, { format: flags.json ? "json" : "txt" }));
  });

  action("search <text...>", "search all chats").action((words: string[], flags: Flags) =>
    withEngine(flags, async (engine) => {
      const hits = await engine.call("session.search", { query: words.join(" ") });
      if (flags.json) return printJson(hits);
      for (const { sessionId, title, before, match, after } of hits) {
        print(`${sessionId}  ${title}`, "bold");
        print(`  ${before}${match}${after}`);
      }
      if (hits.length === 0) progress("Nothing matches.");
    }),
  );

  action("rename <chat> <name...>", "give a chat another name").action(
    async (name: string, words: string[], flags: Flags) => {
      await withSession(name, flags, (engine, { id }) =>
        engine.call("session.update", { sessionId: id, title: words.join(" ") }),
      );
    },
  );

  action("delete <chat>", "delete a chat and its subagents")
    .option("-f, --force", "do not ask")
    .action(
      async (name: string, flags: Flags) =>
        void (await withSession(name, flags, (engine, found) => remove(engine, found, flags))),
    );

  action("export <chat>", "write a chat out")
    .addOption(new Option("--format <format>", "default: by the file's ending, else md").choices(["json", "md", "txt"]))
    .option("-o, --output <file>", "default: standard output")
    .option("-f, --force", "replace the file if it exists")
    .action(
      async (name: string, flags: Flags) =>
        void (await withSession(name, flags, (engine, found) => exportTo(engine, found, flags))),
    );
}
