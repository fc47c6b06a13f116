import { describe, expect, test } from "vitest";
import { emptyTranscript, reduceTranscript } from "../../src-engine/protocol/transcript.ts";
import { openBarn } from "../support/barn.ts";
import { call, callsTool, callsTools, never, says, scriptedModel } from "../support/scripted-model.ts";

describe.each(["openai", "anthropic"] as const)("over %s", (api) => {
  test("reasoning and text stream, calls run, and the events rebuild the stored transcript", async () => {
    const hold = Promise.withResolvers<void>();
    await using model = await scriptedModel([
      {
        reasoning: "Both files first.",
        text: "Reading.",
        hold: hold.promise,
        calls: [call("read", { path: "a.txt" }), call("read", { path: "b.txt" })],
      },
      callsTools(call("write", { path: "c.txt", content: "oats\n" }), call("bash", { command: "cat c.txt" })),
      says("All done."),
    ]);
    await using barn = await openBarn({ model, api, files: { "a.txt": "hay\n", "b.txt": "straw\n" } });

    const run = await barn.start("Look around");
    await barn.event("part.delta", ({ text }) => text === "Reading.");
    expect((await barn.messages()).at(-1)).toMatchObject({
      status: "streaming",
      parts: [{ text: "Both files first." }, { text: "Reading." }],
    });
    hold.resolve();
    const report = await barn.call("run.finished", { runId: run.id });

    expect(report).toMatchObject({ run: { status: "done" }, text: "All done." });
    expect(model.requests[1]!.toolResults).toEqual([expect.stringContaining("hay"), expect.stringContaining("straw")]);
    expect(model.requests[2]!.toolResults[1]).toContain("oats");
    const view = barn.events.reduce(reduceTranscript, emptyTranscript(barn.sessionId));
    expect(Object.values(view.messages)).toEqual(await barn.messages());
  });
});

test("stopping in mid-stream keeps the words, and the chat goes on without them", async () => {
  await using model = await scriptedModel([{ text: "Half a thou", hold: never }, says("Fresh start.")]);
  await using barn = await openBarn({ model });
  const run = await barn.start("First");
  await barn.event("part.delta");

  await barn.call("session.stop", { sessionId: barn.sessionId });

  expect((await barn.call("run.finished", { runId: run.id })).run.status).toBe("stopped");
  expect((await barn.messages())[1]).toMatchObject({ status: "stopped", parts: [{ text: "Half a thou" }] });
  expect((await barn.prompt("Second")).text).toBe("Fresh start.");
  expect(JSON.stringify(model.requests[1]!.body)).not.toContain("Half a thou");
});

test("stopping during a command ends it, and every call has a result in the next request", async () => {
  await using model = await scriptedModel([
    callsTools(call("bash", { command: "echo begun; sleep 60" }), call("write", { path: "late.txt", content: "x" })),
  ]);
  await using barn = await openBarn({ model });
  await barn.start("Go");
  await barn.event("part.updated", ({ part }) => part.type === "tool" && part.output.includes("begun"));

  await barn.call("session.stop", { sessionId: barn.sessionId });
  await barn.prompt("Again");

  expect(barn.files()).toEqual({});
  expect(model.requests[1]!.toolResults).toEqual([
    expect.stringContaining("begun"),
    expect.stringContaining("It did nothing"),
  ]);
});

test("stopping settles an open question", async () => {
  await using model = await scriptedModel([callsTool("write", { path: "a.txt", content: "x" })]);
  await using barn = await openBarn({ model, mode: "ask", answer: () => undefined });
  await barn.start("Go");
  await barn.event("question.asked");
  expect((await barn.call("session.get", { sessionId: barn.sessionId })).session.activity).toBe("waiting");

  await barn.call("session.stop", { sessionId: barn.sessionId });

  expect(await barn.call("question.list", {})).toEqual([]);
  expect((await barn.call("session.get", { sessionId: barn.sessionId })).session.activity).toBe("idle");
  expect(barn.files()).toEqual({});
});

test.each([
  ["a call", [call("glob", { pattern: "*" })]],
  ["the last words", undefined],
])("a prompt typed during %s joins the same run at the next step", async (_, calls) => {
  const hold = Promise.withResolvers<void>();
  await using model = await scriptedModel([{ text: "Working.", hold: hold.promise, calls }, says("Blue it is.")]);
  await using barn = await openBarn({ model });
  const run = await barn.start("Paint the barn");
  await barn.event("part.delta");

  expect((await barn.start("Make it blue")).id).toBe(run.id);
  hold.resolve();

  expect((await barn.call("run.finished", { runId: run.id })).text).toBe("Blue it is.");
  expect(model.requests[1]!.prompts).toEqual(["Paint the barn", "Make it blue"]);
});

test("the small model names the chat", async () => {
  await using model = await scriptedModel([says("ok")], says('"Paint the barn."'));
  await using barn = await openBarn({
    model,
    config: { small_model: "mock/tiny", provider: { mock: { models: { tiny: { context: 8000 } } } } },
  });
  await barn.prompt("Could you please paint it");
  await barn.event("session.updated", ({ session }) => session.title === "Paint the barn");
  expect(model.sideRequests.map(({ body }) => body.model)).toEqual(["tiny"]);
});

test("a changed mode or instruction file is told at the end, and the prefix stays the same", async () => {
  await using model = await scriptedModel([says("one"), says("two")]);
  await using barn = await openBarn({ model, files: { "AGENTS.md": "Use tabs." } });
  await barn.prompt("First");
  await barn.restart();
  barn.write("AGENTS.md", "Use spaces.");
  await barn.call("session.update", { sessionId: barn.sessionId, mode: "safe" });
  await barn.prompt("Second");

  const [first, second] = model.requests.map(({ body }) => body);
  expect(second.tools).toEqual(first.tools);
  expect(second.messages.slice(0, first.messages.length)).toEqual(first.messages);
  expect(JSON.stringify(second.messages.slice(first.messages.length))).toMatch(/Use spaces.*Mode: Safe/);
});

test("an approved plan is carried out in the chosen mode, by an agent that can edit", async () => {
  await using model = await scriptedModel([
    says("Plan A"),
    says("Plan B"),
    callsTool("write", { path: "a.txt", content: "x" }),
    says("Built."),
  ]);
  await using barn = await openBarn({
    model,
    mode: "plan",
    agent: "plan",
    answer: (question) =>
      question.kind === "plan" && question.plan === "Plan A"
        ? { kind: "reject", comment: "Simpler" }
        : { kind: "approve", mode: "auto" },
  });

  expect((await barn.prompt("Plan it")).text).toBe("Built.");
  expect(model.requests[1]!.prompts).toContain("Simpler");
  expect(barn.files()).toEqual({ "a.txt": "x" });
  expect((await barn.call("session.get", { sessionId: barn.sessionId })).session).toMatchObject({
    mode: "auto",
    agent: "build",
  });
});

test("a reply cut by the output limit is continued", async () => {
  await using model = await scriptedModel([{ text: "First half", finish: "length" }, says("second half")]);
  await using barn = await openBarn({ model });
  expect((await barn.prompt("Go")).text).toBe("First half\nsecond half");
});

test.each([1, 2, 3])("a cycle of %i repeated steps is warned about and then stopped", async (period) => {
  await using model = await scriptedModel(({ step }) => callsTool("glob", { pattern: `*.${step % period}` }));
  await using barn = await openBarn({ model });
  expect((await barn.prompt("Go")).run).toMatchObject({
    status: "failed",
    reason: expect.stringContaining("same calls"),
  });
  expect(model.requests).toHaveLength(8 * period);
  expect(model.requests.at(-1)!.prompts.join()).toContain("Try another way");
});

test("a provider's refusal fails the run with its reason, and an unknown command stores nothing", async () => {
  await using model = await scriptedModel([{ status: 401, body: { error: { message: "bad key" } } }]);
  await using barn = await openBarn({ model });
  await expect(barn.start("/gaol x")).rejects.toThrow(/no command \/gaol.*\/goal/);
  expect(await barn.messages()).toEqual([]);
  expect((await barn.prompt("/usr/bin is odd")).run).toMatchObject({
    status: "failed",
    reason: expect.stringContaining("bad key"),
  });
});

test("@path attaches a project file, but no secret and nothing outside; ! runs a command without the model", async () => {
  await using model = await scriptedModel([says("ok")]);
  await using barn = await openBarn({
    model,
    mode: "ask",
    files: { "src/a b.ts": "wren", "b.ts": "lark", ".env": "KEY=owl", "../out.txt": "rook" },
  });
  expect((await barn.prompt("!echo finch | tee made.txt")).text).toContain("finch");
  expect(model.requests).toEqual([]);

  await barn.prompt('See @"src/a b.ts" and @b.ts, not @.env or @../out.txt');

  const sent = model.requests[0]!.prompts.join();
  expect(sent).toMatch(/finch[^]*wren[^]*lark/);
  expect(sent).not.toMatch(/owl|rook/);
});

test("an edited prompt keeps its earlier version, and can rewind the files", async () => {
  await using model = await scriptedModel([
    says("Hello"),
    callsTool("write", { path: "a.txt", content: "red" }),
    says("Red"),
    says("Blue"),
  ]);
  await using barn = await openBarn({ model });
  const texts = async () =>
    (await barn.messages()).flatMap(({ parts }) => parts.flatMap((part) => (part.type === "text" ? [part.text] : [])));
  await barn.prompt("Hi");
  await barn.prompt("Paint it red");

  const run = await barn.call("session.rerun", {
    messageId: (await barn.messages())[2]!.id,
    text: "Paint it blue",
    rewindFiles: true,
  });
  await barn.call("run.finished", { runId: run.id });

  expect(barn.files()).toEqual({});
  expect(model.requests.at(-1)!.prompts).toEqual(["Hi", "Paint it blue"]);
  const edited = (await barn.messages())[2]!;
  expect(edited.version).toEqual({ at: 1, count: 2 });
  await barn.call("session.switchVersion", { messageId: edited.id, version: 0 });
  expect(await texts()).toEqual(["Hi", "Hello", "Paint it red", "Red"]);
});

test("search finds code, punctuation and CJK words, and a side question leaves no trace", async () => {
  await using model = await scriptedModel([says('Call foo_bar("x") 然后配置文件 in C#.')], says("An aside."));
  await using barn = await openBarn({ model });
  await barn.prompt("How?");

  for (const query of ['FOO_BAR("', "配置", "件", "c#", '") 然']) {
    const hits = await barn.call("session.search", { query });
    expect(hits.map(({ index, match }) => [index, match.toLowerCase()])).toEqual([[1, query.toLowerCase()]]);
    expect(await barn.call("session.search", { query, sessionId: barn.sessionId })).toHaveLength(1);
  }
  expect(
    await barn.call("aside.ask", { sessionId: barn.sessionId, asideId: "a", question: "Why?", earlier: [] }),
  ).toEqual({ answer: "An aside." });
  expect(model.sideRequests.at(-1)!.system).toContain("foo_bar");
  expect(await barn.messages()).toHaveLength(2);
  expect((await barn.call("session.export", { sessionId: barn.sessionId, format: "md" })).text).toMatch(
    /## You\n\nHow\?\n\n## build\n\nCall foo_bar/,
  );

  await barn.call("session.delete", { sessionId: barn.sessionId });
  expect(await barn.call("session.search", { query: "foo_bar" })).toEqual([]);
});
