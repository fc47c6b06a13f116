import { InvalidArgumentError, type Command } from "commander";
import { projectFlags, withEngine, type ProjectFlags } from "../host.ts";
import { print, printJson, progress } from "../output.ts";

function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError("It must be a number from 0 to 65535.");
  return Number(text);
}

function interrupted(): Promise<unknown> {
  return new Promise((resolve) => ["SIGINT", "SIGTERM", "SIGHUP"].forEach((signal) => process.on(signal, resolve)));
}

export default function define(program: Command): void {
  projectFlags(program.command("serve"))
    .description("offer the whole interface in a browser on this machine")
    .option("--port <number>", "the port (default: a free one)", portNumber)
    .action((flags: ProjectFlags & { port?: number }) =>
      withEngine(
        flags,
        async (engine) => {
          const { startServer } = await import("../serve/server.ts");
          // The page opens the project that was opened last.
          if (flags.project) await engine.call("project.open", { path: flags.project });
          const server = await startServer(engine, flags.port ?? 0);
          const stopped = interrupted();
          if (flags.json) printJson({ url: server.url });
          else print(server.url);
          progress("Open that address in a browser, and keep it to yourself. Ctrl+C stops the server.");
          await stopped;
          server.close();
        },
        { attended: true, resident: true },
      ),
    );
}
