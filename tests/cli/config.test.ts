import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { runBarn, spawnBarn } from "../support/cli.ts";
import { callsTool, scriptedModel } from "../support/scripted-model.ts";
import { makeYard } from "../support/yard.ts";

test("barn config sets, shows and unsets, and processes that write at once lose nothing", async () => {
  await using model = await scriptedModel([]);
  using yard = makeYard({ model, files: { ".barn/config.json": "{\n  // ours\n}\n" } });
  const config = (...args: string[]) => runBarn(yard, ["config", ...args]);
  const goal = { budget: 9, rounds: 8, parallel: 7, max_minutes: 6 };

  await Promise.all(Object.entries(goal).map(([key, value]) => config("set", `goal.${key}`, String(value), "--local")));
  expect(JSON.parse((await config("show", "goal")).stdout)).toMatchObject(goal);
  await config("unset", "goal.budget", "--local");
  expect((await config("show", "goal.budget")).stdout).toBe("5\n");
  expect((await config("unset", "goal.rounds")).stderr).toContain("Nothing changed");
  await config("set", "provider.cloudflare.account_id", "1200");
  expect((await config("show", "provider.cloudflare.account_id", "--json")).stdout).toBe('"1200"\n');
  expect(yard.read(".barn/config.json")).toContain("// ours");
  expect((await config("show")).stdout).not.toContain("test-key");
  expect(await config("set", "goal.budgit", "1")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("goal.budgit"),
  });
  expect(await config("set", "mode", "yolo")).toMatchObject({ code: 2, stderr: expect.stringContaining('"safe"') });
});

test("a broken config is never overwritten by a change, and reset keeps a copy", async () => {
  await using model = await scriptedModel([]);
  using yard = makeYard({ model, files: { ".barn/config.json": "{ broken" } });
  expect((await runBarn(yard, ["config", "set", "mode", "safe", "--local"])).stderr).toContain("config.json:1:3");
  const { backup } = JSON.parse((await runBarn(yard, ["config", "reset", "--local", "--json"])).stdout);
  expect([readFileSync(backup, "utf8"), yard.read(".barn/config.json")]).toEqual(["{ broken", "{}\n"]);
});

test("barn trust lists what the project asks for, grants it and takes it back", async () => {
  await using model = await scriptedModel([]);
  using yard = makeYard({ model, files: { ".barn/config.json": '{ "mode": "auto" }' } });
  const modeAfter = async (...flags: string[]) => {
    await runBarn(yard, ["trust", ...flags]);
    return (await runBarn(yard, ["config", "show", "mode"])).stdout.trim();
  };
  expect((await runBarn(yard, ["trust", "--list"])).stdout).toMatch(/asks +mode: "auto"/);
  expect([await modeAfter("--list"), await modeAfter(), await modeAfter("--revoke")]).toEqual(["ask", "auto", "ask"]);
});

test.runIf(process.platform === "linux").each([true, false])(
  "no command outlives a killed barn (sandbox: %s)",
  async (enabled) => {
    await using model = await scriptedModel([callsTool("bash", { command: "flock lock sh -c 'touch up; sleep 60'" })]);
    using yard = makeYard({ model, config: { sandbox: { enabled } } });
    const { child, ended } = spawnBarn(yard, ["run", "Serve.", "--mode", "auto"]);
    await vi.waitUntil(() => existsSync(join(yard.project, "up")), { timeout: 30_000 });
    child.kill("SIGKILL");
    await ended;
    expect(spawnSync("flock", ["-w", "10", "lock", "true"], { cwd: yard.project }).status).toBe(0);
  },
);
