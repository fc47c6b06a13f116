import { readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonLines, runBarn } from "../support/cli.ts";
import { edits, meeting, pins, runs, task, writes } from "../support/crew.ts";
import { byPrompt, call, callsTools, says, scriptedModel } from "../support/scripted-model.ts";
import { makeYard } from "../support/yard.ts";

async function goal(yard, ...flags: string[]) {
  const { code, stdout } = await runBarn(yard, ["goal", "do it", "--mode", "auto", "--json", ...flags]);
  return { code, ...jsonLines(stdout).at(-1) };
}

test("16 writers and an uncommitted edit all land in one file, and the user's repository is untouched", async () => {
  const text = Array.from({ length: 36 }, (_, n) => `line ${n}.\n`).join("");
  const lines = Array.from({ length: 16 }, (_, n) => 2 * n);
  const meet = meeting(16);
  await using model = await scriptedModel(
    byPrompt({
      Goal: [callsTools(...lines.map((n) => task(`w${n}`)))],
      ...Object.fromEntries(lines.map((n) => [`<w${n}>`, [edits("a.txt", `line ${n}.`, `worker ${n}.`), meet()]])),
    }),
  );
  using yard = makeYard({ model, git: true, files: { "a.txt": text } });
  yard.write("a.txt", text.replace("line 34.", "user 34."));
  const repository = () => [
    readFileSync(join(yard.project, ".git/index")),
    yard.git("show-ref", "--head"),
    yard.git("count-objects"),
  ];
  const before = repository();

  const result = await goal(yard);

  expect(result.tasks.map(({ status }) => status)).toEqual(Array(16).fill("done"));
  expect(yard.files()).toEqual({
    "a.txt": lines.reduce((all, n) => all.replace(`line ${n}.`, `worker ${n}.`), text.replace("line 34.", "user 34.")),
  });
  expect(repository()).toEqual(before);
});

test.each([true, false])("a true conflict goes back to its worker, who resolves it: %s", async (resolves) => {
  const meet = meeting(2);
  const resolve = callsTools(
    call("read", { path: "a.txt" }),
    call("write", { path: "a.txt", content: "red and blue\n" }),
  );
  const painter = (colour) => [edits("a.txt", "bare", colour), meet(), ...(resolves ? [resolve] : [])];
  await using model = await scriptedModel(
    byPrompt({ Goal: [callsTools(task("a"), task("b"))], "<a>": painter("red"), "<b>": painter("blue") }),
  );
  using yard = makeYard({ model, files: { "a.txt": "bare\n" } });

  const { tasks } = await goal(yard);

  expect(tasks.map(({ status }) => status).toSorted()).toEqual([resolves ? "done" : "conflict", "done"]);
  expect(yard.read("a.txt")).toMatch(resolves ? /^red and blue\n$/ : /^(red|blue)\n$/);
  if (!resolves)
    expect(readFileSync(join(tasks.find(({ keptAt }) => keptAt).keptAt, "a.txt"), "utf8")).toMatch(
      /red[^]*blue|blue[^]*red/,
    );
});

const check = "grep -q right a.txt";
const crew = { "<wrong>": writes("a.txt", "wrong"), "<right>": [edits("a.txt", "wrong", "right")] };

test.each([
  [
    "claims success while a check fails",
    [pins(check), callsTools(task("wrong")), says("Done!"), says("Really done!")],
    "failed",
    1,
    [check, false],
  ],
  [
    "repairs a failing check",
    [pins(check), callsTools(task("wrong")), says("Done!"), callsTools(task("right"))],
    "verified",
    0,
    [check, true],
  ],
  ["pins only true", [pins("true"), callsTools(task("wrong"))], "unverified", 0, ["true", true]],
] as const)("an orchestrator that %s", async (_, steps, status, code, [command, passed]) => {
  await using model = await scriptedModel(byPrompt({ Goal: [...steps], ...crew }));
  using yard = makeYard({ model });
  expect(await goal(yard)).toMatchObject({ type: "result", status, code, checks: [{ command, passed }] });
});

test("the user's checks run before the work and after, and a spent budget exits 1", async () => {
  await using model = await scriptedModel(
    byPrompt({ Goal: [callsTools(task("wrong"), task("right", { after: ["wrong"] }))], ...crew }),
  );
  using yard = makeYard({ model, config: { provider: { mock: { models: { m: { cost_in: 100, cost_out: 100 } } } } } });

  expect(await goal(yard, "--budget", "0.01")).toMatchObject({ status: "stopped", code: 1 });
  expect(await goal(yard, "--check", check, "--check", "true")).toMatchObject({
    status: "verified",
    checks: [
      { passedBefore: false, passed: true },
      { passedBefore: true, passed: true },
    ],
  });
});

test("undo restores what a command changed, made and deleted, and keeps a later edit by the user", async () => {
  await using model = await scriptedModel([
    runs("sed -i s/one/ONE/ a.txt; mkdir new; echo x > new/made.txt; rm gone.txt"),
  ]);
  using yard = makeYard({ model, git: true, files: { "a.txt": "one\r\ntwo\r\n", "gone.txt": "precious" } });
  await runBarn(yard, ["run", "go", "--mode", "auto"]);
  yard.write("a.txt", "ONE\r\nmine\r\n");

  expect((await runBarn(yard, ["diff", "--file", "./a.txt"])).stdout).toBe(
    "# build: go\n--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n-one\r\n+ONE\r\n two\r\n",
  );
  expect(await runBarn(yard, ["undo", "--file", "gone.txt"])).toMatchObject({ code: 0, stdout: "Reverted gone.txt\n" });
  expect((await runBarn(yard, ["undo"])).code).toBe(0);
  expect(yard.files()).toEqual({ "a.txt": "one\r\nmine\r\n", "gone.txt": "precious" });

  await runBarn(yard, ["undo", "--redo"]);
  expect(yard.files()).toEqual({ "a.txt": "ONE\r\nmine\r\n", "gone.txt": "precious", "new/made.txt": "x\n" });
});

test("the diff is a patch that git can reverse, and --file takes a full path but never an empty one", async () => {
  await using model = await scriptedModel([
    runs("sed -i s/one/ONE/ *.txt; printf x >> 'é ü.txt'; touch empty; chmod +x run.sh; echo >> bin"),
  ]);
  const files = { "crlf.txt": "\ufeffone\r\ntwo\r\n", "é ü.txt": "one\ntwo", "run.sh": "true\n", bin: "\0" };
  using yard = makeYard({ model, git: true, files });
  await runBarn(yard, ["run", "go", "--mode", "auto"]);

  const { stdout } = await runBarn(yard, ["diff"]);
  expect(stdout).toContain("# bin: binary file modified\n");
  expect(stdout).toContain("# empty: empty file added\n# run.sh: permissions changed\n");
  yard.write("~/run.patch", stdout);
  yard.git("apply", "-R", "--whitespace=nowarn", `${yard.home}/run.patch`);
  expect(yard.files()).toEqual({ ...files, bin: "\0\n", empty: "" });

  expect((await runBarn(yard, ["undo", "--file", ""])).code).toBe(2);
  expect((await runBarn(yard, ["undo", "--file", `${yard.project}/bin`])).stdout).toBe("Reverted bin\n");
});

test("a link that a worker makes by its full path leads into the project, and not into the fork", async () => {
  const links = 'ln -s "$PWD/a.txt" link; ln -s "$PWD/a.txt" ignored';
  await using model = await scriptedModel(byPrompt({ Goal: [callsTools(task("a"))], "<a>": [runs(links)] }));
  using yard = makeYard({ model, git: true, files: { "a.txt": "", ".gitignore": "ignored" } });
  await goal(yard);
  for (const name of ["link", "ignored"]) expect(readlinkSync(`${yard.project}/${name}`)).toBe(`${yard.project}/a.txt`);
});
