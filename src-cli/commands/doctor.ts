import type { Command } from "commander";
import { projectFlags, withEngine, type ProjectFlags } from "../host.ts";
import { paint, printable, printJson } from "../output.ts";

const styles = { ok: "green", warning: "yellow", failed: "red" } as const;

export default function define(program: Command): void {
  projectFlags(program.command("doctor"))
    .description("check git, the shell, search, the sandbox, config, providers and the database")
    .action((flags: ProjectFlags) =>
      withEngine(flags, async (engine) => {
        const findings = await engine.call("doctor.run", { directory: flags.project ?? "." });
        if (findings.some(({ status }) => status === "failed")) process.exitCode = 1;
        if (flags.json) return printJson(findings);
        for (const { check, status, text } of findings)
          process.stdout.write(`${paint(styles[status], status.padEnd(8))} ${check.padEnd(10)} ${printable(text)}\n`);
      }),
    );
}
