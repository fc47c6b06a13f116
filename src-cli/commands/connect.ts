import type { Command } from "commander";
import { folderOf, positiveNumber, type ProjectFlags, withEngine } from "../host.ts";
import { printReport } from "../model-output.ts";

interface Flags extends ProjectFlags {
  url?: string;
  model?: string;
  timeout?: number;
  save?: boolean;
}

export default function define(program: Command): void {
  program
    .command("connect [provider]")
    .description("test a model server: its window, and whether its model can call a tool")
    .option("--url <address>", "the server (default: that of the default model)")
    .option("--model <id>", "the model to try")
    .option("--timeout <seconds>", "how long to wait for an answer", positiveNumber)
    .option("--save", "keep the server as a provider if it passes")
    .option("--json", "print JSON")
    .action((id: string | undefined, flags: Flags) =>
      withEngine(flags, async (engine) => {
        const { url, model, timeout, save, json } = flags;
        const report = await engine.call(save ? "provider.connect" : "provider.test", {
          id,
          url,
          model,
          seconds: timeout,
          directory: folderOf(flags),
        });
        printReport(report, json, save ? "Connected to" : "Reached");
      }),
    );
}
