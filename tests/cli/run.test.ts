import { expect, test } from "vitest";
import { jsonLines, runBarn, spawnBarn } from "../support/cli.ts";
import { callsTool, never, says, scriptedModel } from "../support/scripted-model.ts";
import { makeYard } from "../support/yard.ts";

test("the answer goes to standard output and progress to standard error, and the project gets nothing else", async () => {
  await using model = await scriptedModel([
    { text: "Writing it.", ...callsTool("write", { path: "hello.txt", content: "hi\n" }) },
    says("It is written."),
  ]);
  using yard = makeYard({ model });

  const { code, stdout, stderr } = await runBarn(yard, ["run", "-", "--mode", "auto"], "\ufeffWrite hello");

  expect({ code, stdout }).toEqual({ code: 0, stdout: "It is written.\n" });
  expect(stderr).toContain("Writing it.\nwrite hello.txt");
  expect(model.requests[0]!.prompts).toEqual(["Write hello"]);
  expect(yard.files()).toEqual({ "hello.txt": "hi\n" });
});

test("--json prints events and then a result that counts refusals, and --session continues the chat", async () => {
  await using model = await scriptedModel([
    callsTool("write", { path: "a.txt", content: "x" }),
    says("I may not."),
    says("Still no."),
  ]);
  using yard = makeYard({ model });

  const { stdout, stderr } = await runBarn(yard, ["run", "Write", "--json"]);

  const events = jsonLines(stdout);
  expect(stderr).toContain("--mode auto");
  expect(events.at(-1)).toMatchObject({
    type: "result",
    status: "done",
    text: "I may not.",
    cost: null,
    refusals: 1,
    checks: [],
    tasks: [],
  });
  expect(events.map(({ type }) => type)).toContain("part.updated");
  expect((await runBarn(yard, ["run", "Again", "--session", events.at(-1).session])).stdout).toBe("Still no.\n");
  expect(model.requests[2]!.prompts).toEqual(["Write", "Again"]);
});

test.each([
  [["run"], "missing required argument"],
  [["run", "x", "--mode", "wild"], "safe, plan, ask, auto"],
  [["run", "x", "--agent", "wizard"], 'no agent "wizard"'],
  [["run", "x", "--model", "nobody/m"], "nobody"],
  [["run", "x", "--project", "missing"], "no folder"],
  [["run", "x", "--session", "nope"], "no session"],
  [["goal", "x", "--budget", "lots"], "above 0"],
  [["gaol", "x"], "Did you mean goal"],
  [["resume"], "no interrupted run"],
  [["undo"], "Nothing has run"],
])("barn %j exits 2 and says why", async (args, reason) => {
  await using model = await scriptedModel([]);
  using yard = makeYard({ model });
  expect(await runBarn(yard, args)).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(reason) });
});

test("a failed request exits 1", async () => {
  await using model = await scriptedModel([{ status: 401, body: { error: { message: "bad key" } } }]);
  using yard = makeYard({ model });
  expect(await runBarn(yard, ["run", "x"])).toMatchObject({ code: 1, stderr: expect.stringContaining("bad key") });
});

test.each([
  ["SIGINT", 2],
  ["SIGTERM", 0],
] as const)("%s exits 1, and barn resume then exits %i", async (signal, resumed) => {
  const asked = Promise.withResolvers<void>();
  await using model = await scriptedModel([() => (asked.resolve(), { hold: never }), says("Back.")]);
  using yard = makeYard({ model });
  const { child, ended } = spawnBarn(yard, ["run", "x", "--json"]);
  await asked.promise;

  child.kill(signal);

  const { code, stdout } = await ended;
  expect([code, jsonLines(stdout).at(-1).status]).toEqual([1, "stopped"]);
  expect((await runBarn(yard, ["resume"])).code).toBe(resumed);
});

test("barn demo runs a real goal with no model configured, and says that it is scripted", async () => {
  await using model = await scriptedModel([]);
  using yard = makeYard({ model });
  yard.write("~/config.json", "{}");

  const { code, stderr } = await runBarn({ ...yard, env: { ...yard.env, TMPDIR: yard.scratch } as any }, ["demo"]);

  expect(stderr).toContain("replies are scripted");
  expect(stderr).toMatch(/Goal verified[^]*✓ sh tests\/verbose.sh \(failed before\)/);
  expect(code).toBe(0);
  const project = /--project "(.*)"/.exec(stderr)![1]!;
  expect((await runBarn(yard, ["diff", "--project", project])).stdout).toContain("+    --verbose) verbose=yes ;;");
});
