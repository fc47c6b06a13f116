import type { Command } from "commander";
import { positiveNumber, runFlags } from "../host.ts";
import { promptFrom, runOnce, type OneShotFlags } from "../one-shot.ts";

export default function define(program: Command): void {
  runFlags(program.command("run"))
    .description("run one prompt or /command")
    .argument("<prompt...>", 'the prompt; "-" reads standard input')
    .option("--budget <dollars>", "stop once this much is spent", positiveNumber)
    .action(async (words: string[], flags: OneShotFlags) => runOnce(await promptFrom(words), flags));
}
