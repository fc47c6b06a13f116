import { Argument, type Command } from "commander";
import { BarnError } from "../../src-engine/protocol/errors.ts";
import { LOCAL, printList, subcommand } from "../manage.ts";

interface AddFlags {
  tool: string;
  match: string;
  run?: string;
  deny?: string;
}

export default function define(program: Command): void {
  const hook = program.command("hook").description("block tool calls, or run commands around them");

  subcommand(hook, "list", "list the hooks", async ({ engine, projectId, flags }) =>
    printList(
      flags,
      (await engine.call("hook.list", { projectId })).map((each, at) => ({ number: at + 1, ...each })),
      ({ number, when, tool, match, action, command, message, active }) => [
        String(number),
        when === "pre_tool" ? "before" : "after",
        tool,
        match,
        action === "deny" ? `deny: ${message ?? ""}` : (command ?? ""),
        active ? "" : "(not trusted)",
      ],
      "There are no hooks.",
    ),
  );
  subcommand<[string], AddFlags>(hook, "add", "add a hook", async ({ engine, projectId, layer, flags }, moment) => {
    const { tool, match, run: command, deny: message } = flags;
    if ((command === undefined) === (message === undefined))
      throw new BarnError("usage", "Give either --run or --deny.");
    const when = moment === "before" ? "pre_tool" : "post_tool";
    await engine.call("hook.add", { projectId, layer, when, tool, match, command, message });
  })
    .addArgument(new Argument("<when>").choices(["before", "after"]))
    .option("--tool <pattern>", "such as edit|write", "*")
    .option("--match <pattern>", "for the path or command, such as *.ts", "*")
    .option("--run <command>", "a shell command, which gets $BARN_FILE")
    .option("--deny <message>", "block the call, and tell the model this")
    .option(...LOCAL);
  subcommand(
    hook,
    "remove <number>",
    "remove a hook, by its number in the list",
    async ({ engine, projectId }, number) => {
      const found = (await engine.call("hook.list", { projectId }))[Number(number) - 1];
      if (!found) throw new BarnError("usage", `There is no hook ${number}. "barn hook list" numbers them.`);
      await engine.call("hook.remove", { projectId, ...found });
    },
  );
}
