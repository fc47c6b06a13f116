import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { barnEntry, jsonLines, runBarn } from "../support/cli.ts";
import { callsTool, says, scriptedModel } from "../support/scripted-model.ts";
import { makeYard } from "../support/yard.ts";

test("chats are listed, renamed, searched, shown, exported and deleted, by name or id", async () => {
  await using model = await scriptedModel([says("Oak_beams() hold."), says("And elm.")]);
  using yard = makeYard({ model });
  const session = (...args: string[]) => runBarn(yard, ["session", ...args]);
  await runBarn(yard, [], "Which wood?");
  const [{ id }] = JSON.parse((await session("list", "--json")).stdout);

  await session("rename", id, "Wood", "talk");
  await runBarn(yard, ["run", "More?", "--continue"]);

  expect((await session("list")).stdout).toMatch(new RegExp(`^${id} .* Wood talk\n$`));
  expect((await session("search", "oak_beams(")).stdout).toBe(`${id}  Wood talk\n  Oak_beams() hold.\n`);
  expect((await session("show", "wood TALK")).stdout).toMatch(/Which wood\?[^]*And elm/);
  await session("export", id, "--output", "chat.json");
  expect(JSON.parse(yard.read("chat.json")).messages).toHaveLength(4);
  expect(await session("export", id, "--format", "md", "--output", "chat.json")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--force"),
  });
  expect(await session("delete", id)).toMatchObject({ code: 2, stderr: expect.stringContaining("--force") });
  await session("delete", "Wood talk", "--force");
  expect((await session("list", "--json")).stdout).toBe("[]\n");
});

test("the tuning flags reach the request and the loop", async () => {
  await using model = await scriptedModel(({ step }) => callsTool("glob", { pattern: `${step}*` }));
  using yard = makeYard({ model });

  const { code, stdout } = await runBarn(
    yard,
    ["--eval", "--max-iterations", "2", "--temperature", "0", "--context-size", "9000", "--no-stream", "--debug"],
    '{"prompt": "Go"}',
  );

  const events = jsonLines(stdout);
  expect([code, events.at(-1).reason]).toEqual([1, "build used all of its 2 steps."]);
  expect(model.requests.map(({ body }) => [body.temperature, Boolean(body.stream)])).toEqual([
    [0, false],
    [0, false],
  ]);
  expect(events.findLast(({ type }) => type === "session.updated").session.contextWindow).toBe(9000);
  const log = readFileSync(join(yard.home, "logs/barn.log"), "utf8");
  expect(log).toContain("run.updated");
  expect(log).not.toContain("test-key");
  expect(await runBarn(yard, ["--eval"], "Go")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('{"prompt"'),
  });
});

test("--no-memory leaves no word of the chat in the home folder", async () => {
  await using model = await scriptedModel([says("The answer is zanzibar.")]);
  using yard = makeYard({ model });

  expect((await runBarn(yard, ["run", "Tell me of quetzals", "--no-memory"])).stdout).toBe("The answer is zanzibar.\n");

  const files = readdirSync(yard.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(
    files.filter(({ parentPath, name }) => /zanzibar|quetzals/.test(readFileSync(join(parentPath, name), "latin1"))),
  ).toEqual([]);
});

test.each([
  [
    {
      "package.json": '\ufeff{\r\n"scripts": {"test": "vitest"}, "dependencies": {"next": "1"}}',
      "pnpm-lock.yaml": "",
    },
    "Next.js",
    ["pnpm test"],
  ],
  [{ "package.json": '{"scripts": {"test": "echo \\"Error: no test specified\\" && exit 1"}}' }, "Node.js", []],
  [
    { "pyproject.toml": 'dependencies = ["fastapi", "pytest"]', "uv.lock": "", Makefile: "test:\n\tpytest" },
    "FastAPI",
    ["uv run pytest"],
  ],
  [{ "Cargo.toml": "", "migrations/1.sql": "" }, "Rust", ["cargo test"]],
])("barn init reads %j with no model, and its checks are in force", async (files, name, checks) => {
  await using model = await scriptedModel([]);
  using yard = makeYard({ model, files });

  expect((await runBarn(yard, ["init"])).code).toBe(0);

  expect(yard.read("AGENTS.md")).toContain(name);
  const settings = JSON.parse((await runBarn(yard, ["config", "show", "--json"])).stdout);
  expect(settings.goal.checks).toEqual(checks);
  expect(settings.protected.includes("migrations/**")).toBe(name === "Rust");
  expect(model.requests).toEqual([]);
});

test("barn init keeps what is there unless it is forced", async () => {
  await using model = await scriptedModel([]);
  using yard = makeYard({ model, files: { "agents.md": "Mine.", "go.mod": "" } });
  expect((await runBarn(yard, ["init"])).stderr).toContain("Kept agents.md");
  expect(yard.read("agents.md")).toBe("Mine.");
  await runBarn(yard, ["init", "--force", "--minimal"]);
  expect(yard.read("agents.md")).toMatch(/go test[^#]*$/);
});

test("help gives the manual's pages and each command's flags", async () => {
  await using model = await scriptedModel([]);
  using yard = makeYard({ model });
  expect((await runBarn(yard, ["help", "Goals"])).stdout).toBe(
    readFileSync(new URL("../../docs/goals.md", import.meta.url), "utf8"),
  );
  expect((await runBarn(yard, ["help", "goal"])).stdout).toContain("--check");
  expect((await runBarn(yard, ["help"])).stdout).toMatch(/routine[^]*Topics/);
  expect((await runBarn(yard, ["help", "nothing"])).code).toBe(2);
});

/** Each loads the completions, and prints what is offered for its arguments. zsh's own part needs a terminal, so it is stood in for. */
const shells = {
  bash: [
    "-c",
    'eval "$(barn completion bash)"; COMP_WORDS=(barn "$@"); COMP_CWORD=$#; _barn; echo "${COMPREPLY[@]}"',
    "bash",
  ],
  zsh: [
    "-fc",
    'compinit() { compdef() { :; }; }; eval "$(barn completion zsh)"; compadd() { echo ${(P)2}; }; words=(barn "$@"); CURRENT=$#words; _barn',
    "zsh",
  ],
  fish: ["-Nc", 'barn completion fish | source; complete -C "barn $argv"', "--"],
};

test.for(Object.entries(shells))("%s completes commands, flags and their values", async ([shell, args], { skip }) => {
  if (spawnSync(shell, ["--version"]).error) skip(`${shell} is not installed`);
  await using model = await scriptedModel([]);
  using yard = makeYard({
    model,
    files: { "~/bin/barn": `#!/bin/sh\nexec "${process.execPath}" "${barnEntry}" "$@"\n` },
  });
  chmodSync(join(yard.home, "bin/barn"), 0o755);
  const env = { ...yard.env, PATH: `${join(yard.home, "bin")}:${yard.env.PATH}` };
  const complete = (line: string) =>
    execFileSync(shell, [...args, ...line.split(" ")], { encoding: "utf8", env, cwd: yard.project })
      .trim()
      .split(/\s/)
      .join(" ");

  expect(["rou", "--project . session e", "goal x --che", "run --mode a", "completion "].map(complete)).toEqual([
    "routine",
    "export",
    "--check",
    "ask auto",
    expect.stringMatching(/^bash (fish zsh|zsh fish)$/),
  ]);
});

test("a mistyped command or verb gets the nearest one", async () => {
  await using model = await scriptedModel([]);
  using yard = makeYard({ model });
  for (const [line, meant] of [
    ["sesion", "session"],
    ["session lsit", "list"],
    ["config st a b", "set"],
  ])
    expect(await runBarn(yard, line.split(" "))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`Did you mean ${meant}?`),
    });
});

test("common flags may come before a command's name, and every command takes --project", async () => {
  await using model = await scriptedModel([says("Oak.")]);
  using yard = makeYard({ model, files: { "demo/a.txt": "" } });
  const barn = (line: string) => runBarn(yard, line.split(" "));

  const ran = await barn("--project demo --agent plan --json run go");
  expect(jsonLines(ran.stdout).at(-1)).toMatchObject({ type: "result", text: "Oak." });
  for (const line of [
    "--project demo --json session list",
    "session --project=demo --json list",
    "session --json --project demo",
  ])
    expect(JSON.parse((await barn(line)).stdout)).toHaveLength(1);
  expect((await barn("provider list --project demo --trust")).code).toBe(0);
});
