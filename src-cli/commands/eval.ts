import type { Command } from "commander";
import * as z from "zod";
import { BarnError } from "../../src-engine/protocol/errors.ts";
import { runFlags, type RunFlags } from "../host.ts";
import { promptFrom, runOnce } from "../one-shot.ts";

export default function define(program: Command): void {
  runFlags(program.command("eval"))
    .description('read {"prompt": "…"} on standard input, and print the --json events (also: barn --eval)')
    .action(async (flags: RunFlags) => {
      const text = await promptFrom(["-"]);
      let prompt: string;
      try {
        prompt = z.object({ prompt: z.string() }).parse(JSON.parse(text)).prompt;
      } catch {
        throw new BarnError(
          "usage",
          'Standard input must be one JSON object, such as {"prompt": "Explain this project"}.',
        );
      }
      await runOnce(prompt, { ...flags, json: true });
    });
}
