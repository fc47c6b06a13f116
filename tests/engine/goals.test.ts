import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { crewAt } from "../../src-engine/protocol/crew.ts";
import { openBarn } from "../support/barn.ts";
import { edits, meeting, pins, runs, task, writes } from "../support/crew.ts";
import { byPrompt, callsTool, callsTools, never, says, scriptedModel } from "../support/scripted-model.ts";

const statuses = (report) => Object.fromEntries(report.tasks.map(({ description, status }) => [description, status]));

test("a task starts when those that it needs have merged, with their files and reports, and does not wait for the rest", async () => {
  const meet = meeting(2);
  await using model = await scriptedModel(
    byPrompt({
      Goal: [callsTools(task("walls", { after: ["frame"] }), task("frame"), task("slow"))],
      "<frame>": writes("frame.txt", "oak\n"),
      "<walls>": [runs("cat frame.txt > walls.txt"), meet()],
      "<slow>": [meet()],
    }),
  );
  await using barn = await openBarn({ model });

  const report = await barn.prompt("/goal raise it");

  expect(barn.files()).toEqual({ "frame.txt": "oak\n", "walls.txt": "oak\n" });
  expect(model.requests.find(({ prompts }) => prompts[0]!.includes("<walls>"))!.prompts[0]).toContain(
    "Wrote frame.txt.",
  );
  expect(report.tasks.find(({ description }) => description === "walls")).toMatchObject({
    status: "done",
    files: ["walls.txt"],
  });
  const crew = crewAt(await barn.call("run.beats", { runId: report.run.id }), Infinity);
  expect(crew.workers.map(({ state }) => state)).toEqual(["done", "done", "done"]);
  expect(crew.outcome).toBe("unverified");
  expect(
    model.requests.filter(({ prompts }) => !prompts[0]!.includes("Goal")).flatMap(({ tools }) => tools),
  ).not.toContain("task");
});

test.each([
  ["a cycle", [task("a", { after: ["b"] }), task("b", { after: ["a"] })], "a → b → a"],
  ["an unknown id", [task("a"), task("b", { after: ["nope"] })], '"nope"'],
  ["a repeated id", [task("a"), task("a")], 'Two tasks have the id "a"'],
  ["an unknown agent", [task("a", { agent: "wizard" })], "Choose from"],
])("%s is an error that the model can fix", async (_, calls, expected) => {
  await using model = await scriptedModel(
    byPrompt({ Goal: [callsTools(...calls), callsTools(task("a"))], "<a>": writes("a.txt", "x") }),
  );
  await using barn = await openBarn({ model });

  const report = await barn.prompt("/goal go");

  expect(model.requests[1]!.toolResults[0]).toContain(expected);
  expect(statuses(report)).toEqual({ a: "done" });
});

test("a failed task is shown as failed, keeps its work, and its dependants do not start", async () => {
  await using model = await scriptedModel(
    byPrompt({
      Goal: [callsTools(task("a"), task("b", { after: ["a"] })), says("All went well!")],
      "<a>": [
        callsTool("write", { path: "half.txt", content: "half" }),
        { status: 401, body: { error: { message: "no" } } },
      ],
    }),
  );
  await using barn = await openBarn({ model });

  const report = await barn.prompt("/goal go");

  expect(statuses(report)).toEqual({ a: "failed", b: "skipped" });
  expect(report.run).toMatchObject({ status: "failed", reason: expect.stringContaining("Nothing was changed") });
  expect(barn.files()).toEqual({});
  expect(readFileSync(join(report.tasks[0]!.keptAt!, "half.txt"), "utf8")).toBe("half");
});

test("task_id continues a worker, with its history and its kept files, on the newer project", async () => {
  await using model = await scriptedModel(
    byPrompt({
      Goal: [
        callsTools(task("a", { check: "test -f other.txt" })),
        callsTools(task("b")),
        callsTools(task("again", { task_id: "a", prompt: "Finish" })),
      ],
      "<a>": [...writes("a.txt", "one\n"), runs("cat other.txt >> a.txt")],
      "<b>": writes("other.txt", "two\n"),
    }),
  );
  await using barn = await openBarn({ model, config: { goal: { rounds: 0 } } });

  const report = await barn.prompt("/goal go");

  expect(statuses(report)).toEqual({ a: "failed", b: "done", again: "done" });
  expect(barn.read("a.txt")).toBe("one\ntwo\n");
  expect(report.tasks.map(({ keptAt }) => keptAt)).toEqual([null, null, null]);
});

test("a task's own failing check goes back to its worker before anything merges", async () => {
  await using model = await scriptedModel(
    byPrompt({
      Goal: [callsTools(task("a", { check: "grep right a.txt" }))],
      "<a>": [...writes("a.txt", "wrong"), ...writes("a.txt", "right")],
    }),
  );
  await using barn = await openBarn({ model });
  expect(statuses(await barn.prompt("/goal go"))).toEqual({ a: "done" });
  expect(barn.files()).toEqual({ "a.txt": "right" });
});

test("the user can message one worker and stop another", async () => {
  const messaged = Promise.withResolvers<void>();
  await using model = await scriptedModel(
    byPrompt({
      Goal: [callsTools(task("a"), task("b"))],
      "<a>": [
        { text: "Hm", hold: messaged.promise },
        ({ prompts }) => callsTool("write", { path: "a.txt", content: prompts[1] }),
      ],
      "<b>": [{ text: "Hm", hold: never }],
    }),
  );
  await using barn = await openBarn({ model });
  const run = await barn.start("/goal go");
  const idOf = async (title) => {
    const { session } = await barn.event("session.updated", (event) => event.session.title === title);
    return (await barn.event("part.delta", ({ sessionId }) => sessionId === session.id)).sessionId;
  };

  await barn.call("session.prompt", { sessionId: await idOf("a"), text: "Use elm" });
  messaged.resolve();
  await barn.call("session.stop", { sessionId: await idOf("b") });

  expect(statuses(await barn.call("run.finished", { runId: run.id }))).toEqual({ a: "done", b: "stopped" });
  expect(barn.files()).toEqual({ "a.txt": "Use elm" });
});

test("one budget covers the whole tree", async () => {
  const dear = { usage: { input: 100_000, output: 0 } };
  await using model = await scriptedModel(({ prompts, step }) =>
    prompts[0]!.includes("Goal")
      ? callsTools(task("a"), task("b"))
      : { ...callsTool("glob", { pattern: `${step}*` }), ...dear },
  );
  await using barn = await openBarn({
    model,
    config: { provider: { mock: { models: { m: { context: 1e7, cost_in: 1, cost_out: 1 } } } } },
  });

  const { run } = await barn.prompt("/goal go", { budget: 0.5 });

  expect(run).toMatchObject({ status: "stopped", reason: expect.stringContaining("budget") });
  expect(run.cost).toBeGreaterThanOrEqual(0.5);
  expect(run.cost).toBeLessThan(0.61);
  expect((await barn.call("session.get", { sessionId: barn.sessionId })).session.cost).toBeCloseTo(run.cost!, 2);
});

test.each([
  [{ max_tokens: 500 }, "goal.max_tokens"],
  [{ max_minutes: 0.001 }, "goal.max_minutes"],
])("a model with no price is held to %o", async (goal, reason) => {
  await using model = await scriptedModel(({ step }) => callsTool("glob", { pattern: `${step}*` }));
  await using barn = await openBarn({ model, config: { goal } });
  expect((await barn.prompt("/goal go")).run).toMatchObject({
    status: "stopped",
    cost: null,
    reason: expect.stringContaining(reason),
  });
});

test("repair rounds stop at the limit while each changes something", async () => {
  await using model = await scriptedModel(({ step }) =>
    step % 2 === 0 ? runs(`echo ${step} > try.txt`) : says("Fixed!"),
  );
  await using barn = await openBarn({ model, config: { goal: { checks: ["false"], rounds: 2 } } });
  expect((await barn.prompt("/goal go")).run.status).toBe("failed");
  expect(model.requests).toHaveLength(6);
});

test("the report points out a check that already passed and a test that was changed", async () => {
  await using model = await scriptedModel(
    byPrompt({ Goal: [callsTools(task("a"))], "<a>": [edits("test/a.test.js", "strict", "lax")] }),
  );
  await using barn = await openBarn({ model, files: { "test/a.test.js": "strict" } });
  expect(await barn.prompt("/goal go", { checks: ["true"] })).toMatchObject({
    run: { status: "verified" },
    remarks: ["This check already passed before the work: true", "An existing test was changed: test/a.test.js"],
  });
  expect((await barn.messages()).at(-1)!.parts).toMatchObject([
    { type: "report", report: { run: { status: "verified" } } },
  ]);
});

test("a model's check needs permission, and a subagent has no more rights than the mode", async () => {
  await using model = await scriptedModel(
    byPrompt({
      Goal: [pins("touch pinned"), callsTools(task("a", { check: "touch checked" }))],
      "<a>": [runs("touch ran"), ...writes("a.txt", "x")],
    }),
  );
  await using barn = await openBarn({ model, mode: "safe" });
  expect(await barn.prompt("/goal go")).toMatchObject({ run: { status: "failed", refusals: 4 }, checks: [] });
  expect(barn.files()).toEqual({});
});

test("one grant for the session answers the same question of the whole crew", async () => {
  const names = ["a", "b", "c"];
  await using model = await scriptedModel(
    byPrompt({
      Goal: [callsTools(...names.map((name) => task(name)))],
      ...Object.fromEntries(names.map((name) => [`<${name}>`, [runs("sh make.sh")]])),
    }),
  );
  await using barn = await openBarn({
    model,
    mode: "ask",
    files: { "make.sh": "echo ok > made.txt" },
    answer: () => undefined,
  });
  const run = await barn.start("/goal go");
  for (const name of names) await barn.event("question.asked", ({ question }) => question.description === name);

  const [first] = await barn.call("question.list", {});
  await barn.call("question.answer", { questionId: first!.id, answer: { kind: "allow", scope: "session" } });

  expect(statuses(await barn.call("run.finished", { runId: run.id }))).toEqual({ a: "done", b: "done", c: "done" });
  expect(barn.read("made.txt")).toBe("ok\n");
});

test("after a quit, a goal resumes: merged tasks are not redone, and a cut-off command is reported, not run again", async () => {
  await using model = await scriptedModel(
    byPrompt({
      Goal: [callsTools(task("a"), task("b", { after: ["a"] }))],
      "<a>": [runs("echo a >> a.log")],
      "<b>": [runs("echo b >> b.log; echo begun; sleep 60")],
    }),
  );
  await using barn = await openBarn({ model });
  const run = await barn.start("/goal go");
  await barn.event("part.updated", ({ part }) => part.type === "tool" && part.output.includes("begun"));

  await barn.restart();
  expect((await barn.call("session.get", { sessionId: barn.sessionId })).runs).toMatchObject([
    { status: "interrupted" },
  ]);
  await barn.call("session.resume", { sessionId: barn.sessionId });

  expect(statuses(await barn.call("run.finished", { runId: run.id }))).toEqual({ a: "done", b: "done" });
  expect(barn.files()).toEqual({ "a.log": "a\n", "b.log": "b\n" });
});

test("a new prompt in place of a resume ends the old goal and keeps its unmerged work", async () => {
  await using model = await scriptedModel(
    byPrompt({
      Goal: [callsTools(task("a"))],
      "<a>": [callsTool("write", { path: "a.txt", content: "x" }), { text: "Hm", hold: never }],
    }),
  );
  await using barn = await openBarn({ model });
  const run = await barn.start("/goal go");
  await barn.event("part.delta");
  await barn.restart();

  expect((await barn.prompt("Never mind")).run.status).toBe("done");

  const old = await barn.call("run.finished", { runId: run.id });
  expect(old.run.status).toBe("stopped");
  expect(readFileSync(join(old.tasks[0]!.keptAt!, "a.txt"), "utf8")).toBe("x");
});
