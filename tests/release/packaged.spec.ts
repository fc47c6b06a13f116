import { execFile } from "node:child_process";
import { chmodSync, existsSync, globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { listPackage } from "@electron/asar";
import { FuseV1Options, getCurrentFuseWire } from "@electron/fuses";
import { expect, test } from "../app/fixtures.ts";
import { runBarn } from "../support/cli.ts";
import { runs, task } from "../support/crew.ts";
import { byPrompt, callsTool, callsTools } from "../support/scripted-model.ts";
import { send } from "../support/window.ts";
import { openPackaged, program, unpacked } from "./packaged-app.ts";

test("the package has its fuses set, its binaries outside the archive, and no development files", async () => {
  const fuses = await getCurrentFuseWire(program);
  const stateOf = (name: keyof typeof FuseV1Options) => String.fromCharCode(fuses[FuseV1Options[name]]);
  const off = ["RunAsNode", "EnableNodeOptionsEnvironmentVariable", "EnableNodeCliInspectArguments"] as const;
  expect([...off.map(stateOf), stateOf("OnlyLoadAppFromAsar")]).toEqual(["0", "0", "0", "1"]);

  const cwd = join(unpacked, "resources");
  const shipped = /^\/(package\.json|out(\/(main|preload|renderer)\b.*)?|node_modules(\/(@vscode|better-sqlite3).*)?)$/;
  const archived = listPackage(join(cwd, "app.asar"), { isPack: false });
  expect(archived.filter((path) => !shipped.test(path) || /\.(map|ts|c|cpp)$/.test(path))).toEqual([]);
  expect(globSync("app.asar.unpacked/**/{rg,*.node}", { cwd })).toHaveLength(2);
  expect(readFileSync(join(cwd, "THIRD-PARTY-NOTICES.md"), "utf8")).toMatch(/models\.dev[^]*Open Font[^]*## react /);
});

test("started with a bare PATH, it runs a goal with search, the user's tools, the sandbox and the database", async ({
  prepare,
}) => {
  const worker = [callsTool("grep", { pattern: "needle" }), runs("baler")];
  const yard = await prepare(byPrompt({ "<bale>": worker, "make hay": [callsTools(task("bale"))] }), {
    git: true,
    config: { mode: "auto", sandbox: { required: true }, goal: { checks: ["test -f bale.txt"] } },
    files: {
      "hay.txt": "a needle\n",
      "~/../.bash_profile": 'PATH="$HOME/tools:$PATH"\n',
      "~/../tools/baler": '#!/bin/sh\necho baled > bale.txt\ntouch "$HOME/outside"\n',
    },
  });
  chmodSync(join(yard.env.HOME, "tools/baler"), 0o755);

  {
    await using app = await openPackaged(yard);
    await send(app.page, "/goal make hay");
    await expect(app.page.getByRole("region", { name: "Report" })).toContainText("Verified", { timeout: 30_000 });
  }

  expect(yard.model.requests.flatMap(({ toolResults }) => toolResults).join("\n")).toMatch(/hay\.txt[^]*a needle/);
  expect(yard.read("bale.txt")).toBe("baled\n");
  expect(existsSync(join(yard.env.HOME, "outside"))).toBe(false);
  expect((await runBarn(yard, ["diff"])).stdout).toContain("+baled");
});

test("with a local model, neither the app nor barn tries to reach anything else", async () => {
  const inside = ['ip link set lo up && exec "$@"', "sh", process.execPath, join(import.meta.dirname, "offline.ts")];
  const { stdout } = await promisify(execFile)("unshare", ["-rn", "sh", "-c", ...inside]);
  const { answered, attempts, control } = JSON.parse(stdout);

  expect(answered).toBeGreaterThan(0);
  expect(attempts).toEqual({ unroutable: 0, datagrams: 0, refused: 0, chromium: [] });
  expect(control).toEqual({ unroutable: 0, datagrams: 1, refused: 1 });
});
