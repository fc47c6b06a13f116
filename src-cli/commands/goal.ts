import type { Command } from "commander";
import { positiveNumber, runFlags } from "../host.ts";
import { promptFrom, runOnce, type OneShotFlags } from "../one-shot.ts";

export default function define(program: Command): void {
  runFlags(program.command("goal"))
    .description("hand a goal to a crew, and prove it with checks")
    .argument("<text...>", 'the goal; "-" reads standard input')
    .option(
      "--check <command>",
      "a command that must pass; can be repeated",
      (check: string, earlier: string[] = []) => [...earlier, check],
    )
    .option("--budget <dollars>", "stop once this much is spent (default: goal.budget)", positiveNumber)
    .action(async (words: string[], flags: OneShotFlags) => runOnce(`/goal ${await promptFrom(words)}`, flags));
}
