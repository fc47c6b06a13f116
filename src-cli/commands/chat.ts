import type { Command } from "commander";
import { runFlags, withEngine, type RunFlags } from "../host.ts";
import { promptFrom, runOnce } from "../one-shot.ts";

export default function define(program: Command): void {
  runFlags(program.command("chat"))
    .description("chat in the terminal (the default)")
    .action(async (flags: RunFlags) => {
      // In a pipe there is nobody to chat with, so the input is one prompt.
      if (!process.stdin.isTTY || !process.stdout.isTTY || flags.json) {
        if (process.stdin.isTTY)
          console.error("The output is not a terminal, so this is one prompt. End it with Ctrl+D.");
        return runOnce(await promptFrom(["-"]), flags);
      }
      const { startChat } = await import("../chat/start.ts");
      await withEngine(flags, (engine) => startChat(engine, flags), { attended: true, watch: true });
    });
}
