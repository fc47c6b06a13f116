import type { Command } from "commander";
import { inProject, projectFlags, type ProjectFlags } from "../host.ts";
import { print, printJson, progress } from "../output.ts";

export default function define(program: Command): void {
  projectFlags(program.command("init"))
    .description("write AGENTS.md and a starter config, with no model")
    .option("--minimal", "only the commands and the checks")
    .option("--force", "replace what is there")
    .action((flags: ProjectFlags & { minimal?: boolean; force?: boolean }) =>
      inProject(flags, async (engine, projectId) => {
        const result = await engine.call("project.init", { projectId, minimal: flags.minimal, force: flags.force });
        if (flags.json) return printJson(result);
        print(`Found: ${result.stack.join(", ") || "no framework that I know"}`);
        print(
          `Checks: ${result.checks.join("; ") || "none. Add one with: barn config set --local goal.checks '[\"make test\"]'"}`,
        );
        if (result.protected.length > 0) print(`Protected: ${result.protected.join(", ")}`);
        for (const path of result.written) print(`Wrote ${path}`, "green");
        for (const path of result.kept) progress(`Kept ${path} as it is. --force replaces it.`, "yellow");
      }),
    );
}
