import { createInterface } from "node:readline/promises";
import type { Command } from "commander";
import { plural } from "../../src-engine/protocol/format.ts";
import type { TrustRequest } from "../../src-engine/protocol/methods/config.ts";
import { hasTerminal, openProject, projectFlags, withEngine, type ProjectFlags } from "../host.ts";
import { print, printJson, progress } from "../output.ts";

interface TrustFlags extends ProjectFlags {
  list?: boolean;
  revoke?: boolean;
  yes?: boolean;
}

function show(requests: TrustRequest[]): void {
  for (const [file, own] of Map.groupBy(requests, (request) => request.file)) {
    print(file, "bold");
    for (const { text, trusted } of own) print(`  ${trusted ? "trusted" : "asks   "}  ${text}`);
  }
}

async function confirmed(): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const typed = await terminal.question("Trust all of this? [y/N] ").catch(() => "");
  terminal.close();
  return /^y(es)?$/i.test(typed.trim());
}

export default function define(program: Command): void {
  projectFlags(program.command("trust"))
    .description("show what this project's files ask for, and trust it")
    .option("--list", "only show it")
    .option("--revoke", "take back all trust in this project")
    .option("-y, --yes", "do not ask")
    .action((flags: TrustFlags) =>
      withEngine({ ...flags, trust: false }, async (engine) => {
        const { id: projectId } = await openProject(engine, flags);
        if (flags.revoke) {
          await engine.call("trust.revoke", { projectId });
          return flags.json ? printJson([]) : print("This project is no longer trusted.");
        }
        const requests = await engine.call("trust.get", { projectId });
        const ids = requests.filter(({ trusted }) => !trusted).map(({ id }) => id);
        if (!flags.json) show(requests);
        if (ids.length === 0) progress("This project asks for nothing that is not trusted.");
        else if (!flags.list && (flags.yes || !hasTerminal(flags) || (await confirmed()))) {
          await engine.call("trust.grant", { projectId, ids });
          progress(`Trusted ${plural(ids.length, "request")}. A changed one will ask again.`);
        }
        if (flags.json) printJson(await engine.call("trust.get", { projectId }));
      }),
    );
}
