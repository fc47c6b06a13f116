import { basename } from "node:path";
import type { Command } from "commander";
import { BarnError } from "../../src-engine/protocol/errors.ts";
import { print } from "../output.ts";

const pages = import.meta.glob<string>("../../docs/*.md", { query: "?raw", import: "default" });
export const topics = new Map(Object.entries(pages).map(([path, load]) => [basename(path, ".md"), load]));

export default function define(program: Command): void {
  program
    .helpCommand(false)
    .addHelpText("after", `\nTopics, for "barn help TOPIC":\n  ${[...topics.keys()].join(", ")}`);
  program
    .command("help [topic]")
    .description("show a page of the manual, or a command's flags")
    .action(async (typed: string | undefined) => {
      const topic = typed?.toLowerCase() ?? "";
      const command = topic ? program.commands.find((each) => each.name() === topic) : program;
      const page = await topics.get(topic)?.();
      if (!command && !page)
        throw new BarnError("usage", `There is no help on "${typed}". Topics: ${[...topics.keys()].join(", ")}.`);
      if (!page) return command?.outputHelp();
      if (!process.stdout.isTTY) return print(page.trimEnd());
      const { markdownLines } = await import("../markdown.ts");
      process.stdout.write(`${markdownLines(page, Math.min(process.stdout.columns - 1, 100)).join("\n")}\n`);
    });
}
