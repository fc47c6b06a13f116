import type { Command } from "commander";
import { positiveNumber, withEngine } from "../host.ts";
import { printReport } from "../model-output.ts";

interface Flags {
  url?: string;
  model?: string;
  timeout?: number;
  save?: boolean;
  json?: boolean;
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
    .action((id: string | undefined, { url, model, timeout, save, json }: Flags) =>
      withEngine({ json }, async (engine) => {
        const report = await engine.call(save ? "provider.connect" : "provider.test", {
          id,
          url,
          model,
          seconds: timeout,
        });
        printReport(report, json, save ? "Connected to" : "Reached");
      }),
    );
}
