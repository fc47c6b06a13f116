// Installs the committed source as a user would, with the Node and npm that were on the PATH before npm added its own.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "../app/fixtures.ts";
import { jsonLines } from "../support/cli.ts";
import { runs, task } from "../support/crew.ts";
import { byPrompt, callsTool, callsTools } from "../support/scripted-model.ts";
import { appRoot } from "../support/window.ts";

const run = promisify(execFile);
const PATH = process.env
  .PATH!.split(delimiter)
  .filter((folder) => !folder.includes("node_modules"))
  .join(delimiter);
const userEnv = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|FORCE_COLOR)/.test(name))),
  PATH,
};
const npm = (cwd: string, ...args: string[]) => run("npm", args, { cwd, env: userEnv, encoding: "utf8" });

const sources = {
  "npm pack's tarball": async (scratch: string) =>
    join(scratch, (await npm(appRoot, "pack", "--silent", "--pack-destination", scratch)).stdout.trim()),
  "a git URL": async () => `git+file://${appRoot.replace(/\/$/, "")}`,
};

for (const [name, source] of Object.entries(sources)) {
  test(`installed from ${name}, barn goal, demo and serve work, also from an old Node`, async ({ prepare }) => {
    const worker = [callsTool("grep", { pattern: "needle" }), runs('echo "$PATH $(node -v)" > seen.txt')];
    const yard = await prepare(byPrompt({ "<look>": worker, go: [callsTools(task("look"))] }), {
      // Were npx run in the project, this would keep it from finding Node.
      files: { "hay.txt": "a needle\n", "package.json": "{}", ".npmrc": "offline=true\ncache=./empty\n" },
    });
    const prefix = join(yard.scratch, "prefix");
    await npm(yard.scratch, "install", "--global", "--prefix", prefix, await source(yard.scratch));
    const barn = join(prefix, "bin/barn");
    // With the user's own home folder, where npm has its settings and cache.
    const options = { cwd: yard.project, env: { ...userEnv, BARN_HOME: yard.home } };
    const version = (await run("node", ["-v"], options)).stdout.trim();

    const goal = await run(barn, ["goal", "go", "--mode", "auto", "--check", "test -f seen.txt", "--json"], options);
    expect(jsonLines(goal.stdout).at(-1).status).toBe("verified");
    expect(goal.stdout).toContain("a needle");
    expect(goal.stderr).toMatch(Number.parseInt(version.slice(1)) < 24 ? /^barn needs Node 24.*\n$/ : /^$/);
    expect(yard.read("seen.txt")).toBe(`${PATH} ${version}\n`);

    const demo = run(barn, ["demo", "--json"], options);
    const serve = spawn(barn, ["serve"], options);
    const url = String((await once(serve.stdout, "data"))[0]).trim();
    const page = await (await fetch(url)).text();
    const script = await fetch(new URL(/<script.* src="(.*?)"/.exec(page)![1], url));
    serve.kill();
    expect([script.status, (await once(serve, "exit"))[0]]).toEqual([200, 0]);
    expect(jsonLines((await demo).stdout).at(-1).status).toBe("verified");
  });
}
