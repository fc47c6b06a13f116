// What goes wrong around the product: disks, folders, other programs and providers.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import Sqlite from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { barnEntry, jsonLines, runBarn, spawnBarn } from "../support/cli.ts";
import { edits, meeting, runs, task, writes } from "../support/crew.ts";
import { byPrompt, callsTool, callsTools, never, says, scriptedModel } from "../support/scripted-model.ts";
import { makeYard, type Yard } from "../support/yard.ts";

const auto = ["--mode", "auto"];
const stackTrace = /^\s+at .*:\d+/m;

const canMount =
  process.platform === "linux" && spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "x", "/tmp"]).status === 0;

/** A mount namespace that lasts for one test. Nothing that is mounted in it shows outside. */
async function privateMounts(yard: Yard, setUp: string) {
  const options = { cwd: yard.scratch, env: yard.env };
  const holder = spawn("unshare", ["-rm", "sh", "-ec", `${setUp}; echo; cat`], options);
  await once(createInterface(holder.stdout), "line");
  const enter = ["--preserve-credentials", "-U", "-m", "-t", `${holder.pid}`, "sh", "-c"];
  return {
    sh: (line: string) =>
      execFileSync("nsenter", [...enter, `cd "$0"; ${line}`, yard.scratch], { ...options, encoding: "utf8" }),
    async barn(...args: string[]) {
      const line = 'cd "$0"; exec "$@" 2>&1';
      const child = spawn("nsenter", [...enter, line, yard.project, process.execPath, barnEntry, ...args], options);
      const output = child.stdout.setEncoding("utf8").toArray();
      const [code] = await once(child, "close");
      return { code, output: (await output).join("") };
    },
    [Symbol.dispose]: () => void holder.stdin.end(),
  };
}

const onSmallDisk = (folder: string) =>
  `cp -a ${folder} copy; mount -t tmpfs -o size=8m small ${folder}; cp -a copy/. ${folder}`;
const fill = (folder: string) => `cat /dev/zero > ${folder}/filler 2>/dev/null || true`;

describe.runIf(canMount)("with mounts of its own", () => {
  test("the home folder's disk fills in mid-goal: the cause is named, and the goal resumes once there is room", async () => {
    const fillsDisk = () => (disk.sh(fill("home/.barn")), says("Wrote it. ".repeat(2000)));
    const worker = [writes("a.txt", "a\n")[0], () => (filled ? says("Wrote it.") : ((filled = true), fillsDisk()))];
    let filled = false;
    await using model = await scriptedModel(byPrompt({ "<a>": worker, go: [callsTools(task("a"))] }));
    using yard = makeYard({ model, files: { "mine.txt": "mine\n" } });
    using disk = await privateMounts(yard, onSmallDisk("home/.barn"));

    for (const attempt of [["goal", "go", "--check", "test -f a.txt", ...auto], ["resume"]]) {
      const { code, output } = await disk.barn(...attempt);
      expect({ code, output }).toEqual({ code: 1, output: expect.stringMatching(/free space|No space/i) });
      expect(output).not.toMatch(stackTrace);
    }

    disk.sh("rm home/.barn/filler");
    expect(await disk.barn("resume")).toEqual({ code: 0, output: expect.stringMatching(/verified/i) });
    expect(yard.files()).toEqual({ "mine.txt": "mine\n", "a.txt": "a\n" });
  });

  test("an edit on a full disk leaves the file whole", async () => {
    await using model = await scriptedModel([edits("mine.txt", "mine", "ours ".repeat(5000))]);
    using yard = makeYard({ model, files: { "mine.txt": "mine\n" } });
    using disk = await privateMounts(yard, `${onSmallDisk("project")}; ${fill("project")}`);

    await disk.barn("run", "go", ...auto);

    expect(model.requests[1].toolResults[1]).toMatch(/no space|full/i);
    expect(disk.sh("ls -A project; cat project/mine.txt")).toBe("filler\nmine.txt\nmine\n");
  });

  test.each([
    ["full", `${onSmallDisk("project")}; ${fill("project")}`, /no space|full/i],
    ["read-only", "mount --bind project project; mount -o remount,bind,ro project", /read-only/i],
  ])("a worker's change to a project that is %s fails the goal, and is kept", async (_, setUp, cause) => {
    const worker = [edits("mine.txt", "mine", "ours")];
    await using model = await scriptedModel(byPrompt({ "<a>": worker, go: [callsTools(task("a"))] }));
    using yard = makeYard({ model, files: { "mine.txt": "mine\n" }, git: true });
    using disk = await privateMounts(yard, setUp);

    const { code, output } = await disk.barn("goal", "go", "--json", ...auto);

    const { status, tasks } = jsonLines(output).at(-1);
    expect({ code, status }).toEqual({ code: 1, status: "failed" });
    expect(JSON.stringify(tasks)).toMatch(cause);
    expect(readFileSync(join(tasks[0].keptAt, "mine.txt"), "utf8")).toBe("ours\n");
    expect(disk.sh("cat project/mine.txt")).toBe("mine\n");
  });
});

test.each([
  ["run", [callsTool("read", { path: "mine.txt" })]],
  ["goal", [callsTools(task("a"))]],
])("a project that is deleted in the middle of a %s fails it, and is not made again", async (command, start) => {
  const deletes = () => (rmSync(yard.project, { recursive: true, force: true }), writes("src/b.txt", "b\n")[0]);
  const rest = [deletes, runs("echo c > c.txt")];
  const scripts = { "<a>": [writes("a.txt", "a\n")[0], ...rest], go: [...start, ...(command === "run" ? rest : [])] };
  await using model = await scriptedModel(byPrompt(scripts));
  using yard = makeYard({ model, files: { "mine.txt": "mine\n" }, git: true });

  const outside = { ...yard, project: yard.scratch };
  const { code, stderr } = await runBarn(outside, [command, "go", "--project", yard.project, ...auto]);

  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining(`${yard.project} is gone`) });
  expect(stderr).not.toMatch(stackTrace);
  expect(existsSync(yard.project)).toBe(false);
});

test("a database that another program holds is named, and nothing is set aside", async () => {
  await using model = await scriptedModel([]);
  using yard = makeYard({ model });
  await runBarn(yard, ["run", "first"]);
  const other = new Sqlite(join(yard.home, "barn.db")).exec("BEGIN EXCLUSIVE");

  const { code, stderr } = await runBarn(yard, ["run", "second"]);
  other.close();

  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/^barn: Another program has .* locked/) });
  expect(JSON.parse((await runBarn(yard, ["session", "list", "--json"])).stdout)).toHaveLength(1);
});

test("damage deep in the database is named when it is met, and set aside at the next start", async () => {
  await using model = await scriptedModel([]);
  using yard = makeYard({ model });
  await runBarn(yard, ["run", "first"]);
  const path = join(yard.home, "barn.db");
  const db = new Sqlite(path);
  const page = db.prepare("SELECT rootpage FROM sqlite_schema WHERE name = 'message'").pluck().get() as number;
  db.close();
  writeFileSync(path, readFileSync(path).fill("?", (page - 1) * 4096, page * 4096));

  const met = await runBarn(yard, ["run", "second", "--continue"]);
  expect(met).toMatchObject({ code: 1, stderr: expect.stringMatching(/^barn: .* is damaged/) });
  const damaged = readFileSync(path);

  const next = await runBarn(yard, ["run", "third"]);
  expect(next.code).toBe(0);
  expect(readFileSync(/kept as (.*)\./.exec(next.stderr)![1]).equals(damaged)).toBe(true);
});

test("four processes that start together on a new home folder each finish a goal in one project", async () => {
  const names = ["a", "b", "c", "d"];
  const together = meeting(names.length);
  const scripts = names.flatMap((name) => [
    [`<${name}>`, [edits("shared.txt", `${name}=0`, `${name}=1`), together()]],
    [`go ${name}`, [callsTools(task(name))]],
  ]);
  await using model = await scriptedModel(byPrompt(Object.fromEntries(scripts)));
  using yard = makeYard({ model, files: { "shared.txt": "a=0\nb=0\nc=0\nd=0\n" }, git: true });

  const ends = await Promise.all(names.map((name) => runBarn(yard, ["goal", `go ${name}`, ...auto])));

  expect(ends).toMatchObject(names.map(() => ({ code: 0 })));
  expect(yard.files()).toEqual({ "shared.txt": "a=1\nb=1\nc=1\nd=1\n" });
});

test.each([
  ["before it answers", () => never as Promise<never>],
  ["in mid-reply", { text: "Half a", hold: never }],
])("a provider that stalls %s is asked again", async (_, stall) => {
  await using model = await scriptedModel([stall, says("The whole answer.")]);
  using yard = makeYard({ model, config: { provider: { mock: { timeout: 1 } } } });

  const { code, stdout } = await runBarn(yard, ["run", "go", "--json"]);

  expect(stdout).toContain("was silent for 1 s");
  expect({ code, ...jsonLines(stdout).at(-1) }).toMatchObject({ code: 0, text: "The whole answer." });
});

test("100 MB is refused as a prompt, and left out as a mention", async () => {
  await using model = await scriptedModel([]);
  const huge = Buffer.alloc(100_000_000, "hay ");
  using yard = makeYard({ model, files: { "huge.txt": huge } });

  const piped = spawnBarn(yard, ["run", "-"], huge.toString());
  piped.child.stdin.on("error", () => {});
  expect(await piped.ended).toMatchObject({ code: 2, stderr: expect.stringContaining("2,000,000 characters") });

  expect((await runBarn(yard, ["run", "Look at @huge.txt"])).code).toBe(0);
  expect(JSON.stringify(model.requests[0].body).length).toBeLessThan(100_000);
});

test("without git, a goal and barn doctor both say to install it", async () => {
  await using model = await scriptedModel(byPrompt({ "<a>": [runs("echo a > a.txt")], go: [callsTools(task("a"))] }));
  using yard = makeYard({ model });
  yard.env.PATH = join(yard.scratch, "bin");
  mkdirSync(yard.env.PATH);
  symlinkSync("/bin/sh", join(yard.env.PATH, "sh"));

  const goal = await runBarn(yard, ["goal", "go", ...auto]);
  const doctor = await runBarn(yard, ["doctor"]);

  expect(goal.stderr).toMatch(/git.*install/i);
  expect(doctor).toMatchObject({ code: 1, stdout: expect.stringMatching(/^failed +git .*install/im) });
});

test("no key reaches a log or an export, even one that is pasted, printed or echoed by the provider, and logs rotate", async () => {
  const keys = ["key-in-the-config-1", "key-in-auth-json-2", "key-in-the-environment-3"];
  keys.push("key-in-the-project-4", "key-that-the-project-names-5", "key-of-a-search-6", "key-of-an-mcp-server-7");
  const echo = { status: 401, body: { error: { message: `Wrong key: ${keys[0]}` } } };
  await using model = await scriptedModel([callsTool("read", { path: "notes.txt" }), echo]);
  using yard = makeYard({
    model,
    config: { provider: { mock: { api_key: keys[0] }, other: { base_url: model.origin, api_key_env: "OTHER" } } },
    env: { OTHER: keys[2], FARM: keys[4] },
    files: {
      "notes.txt": keys.join("\n"),
      "~/auth.json": JSON.stringify({
        other: { type: "api", key: keys[1] },
        "search:brave": { type: "search", key: keys[5] },
        "mcp:db": { type: "mcp", variables: { PASSWORD: keys[6] } },
      }),
      ".barn/config.json": JSON.stringify({ provider: { farm: { api_key: keys[3], api_key_env: "FARM" } } }),
      "~/logs/barn.log": "old\n".repeat(1_250_001),
    },
  });

  await runBarn(yard, ["run", `Why is ${keys[1]} refused?`, "--debug"]);

  expect(readdirSync(join(yard.home, "logs"))).toEqual(["barn.log", "barn.log.1"]);
  const log = readFileSync(join(yard.home, "logs/barn.log"), "utf8");
  expect(log).toContain("Wrong key");
  const [{ id }] = JSON.parse((await runBarn(yard, ["session", "list", "--json"])).stdout);
  const { stdout: exported } = await runBarn(yard, ["session", "export", id, "--format", "json"]);
  expect(JSON.parse(exported).messages[0].parts[0].text).toBe("Why is [key] refused?");
  expect(keys.filter((key) => (log + exported).includes(key))).toEqual([]);
});
