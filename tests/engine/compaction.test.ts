import { expect, test } from "vitest";
import { openBarn } from "../support/barn.ts";
import { callsTool, says, scriptedModel } from "../support/scripted-model.ts";

const config = { provider: { mock: { models: { m: { context: 12_000 } } } } };
const page = (name: string) =>
  Array.from({ length: 100 }, (_, line) => `${name} line ${line} ${"x".repeat(40)}`).join("\n");
const files = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`${n}.txt`, page(`file-${n}`)]));
const size = ({ body }) => JSON.stringify(body).length;

test("old tool output goes first, with no summary, and stays in the store", async () => {
  await using model = await scriptedModel([
    ...Object.keys(files).map((path) => callsTool("read", { path })),
    says("Read."),
  ]);
  await using barn = await openBarn({ model, files, config });

  expect((await barn.prompt("Read every file")).run.status).toBe("done");

  const last = model.requests.at(-1)!;
  expect(Math.max(...model.requests.map(size))).toBeLessThan(12_000 * 4);
  expect(last.prompts).toEqual(["Read every file"]);
  expect(last.allResults[0]).toContain("dropped");
  expect(last.allResults.at(-1)).toContain("file-11 line 99");
  expect(JSON.stringify(await barn.messages())).toContain("file-0 line 99");
  const { used, window, slices } = await barn.call("session.context", { sessionId: barn.sessionId });
  expect(used).toBeLessThan(window);
  expect(slices.map(({ label }) => label)).toContain("Tool output");
});

test.each([
  ["a summary", says("NOTES-FROM-THE-MODEL"), "NOTES-FROM-THE-MODEL"],
  ["the log's ends, when the summary fails", { status: 400 }, "What has happened"],
])("when that is not enough, %s stands in, and the request, todos and latest turn stay", async (_, side, expected) => {
  const writes = Object.entries(files).map(([path, content]) => callsTool("write", { path, content }));
  const todos = [{ content: "Write twelve files", status: "in_progress" }];
  await using model = await scriptedModel([callsTool("todowrite", { todos }), ...writes, says("Written.")], side);
  await using barn = await openBarn({ model, config });

  expect((await barn.prompt("Write them all, and never use tabs")).run.status).toBe("done");

  const last = model.requests.at(-1)!;
  expect(Math.max(...model.requests.map(size))).toBeLessThan(12_000 * 4);
  for (const text of ["Write them all, and never use tabs", "Write twelve files", expected])
    expect(last.prompts[0]).toContain(text);
  expect(JSON.stringify(last.body)).toContain("file-11 line 99");
});

test("a file that was read before a compaction can still be edited", async () => {
  await using model = await scriptedModel([
    callsTool("read", { path: "0.txt" }),
    says("Seen."),
    callsTool("edit", { path: "0.txt", old_string: "file-0 line 99", new_string: "last" }),
  ]);
  await using barn = await openBarn({ model, files });
  await barn.prompt("Read it");
  await barn.prompt("/compact");
  await barn.prompt("Edit it");

  expect(JSON.stringify(model.requests[2]!.body)).not.toContain("file-0 line 50");
  expect(barn.read("0.txt")).toContain("last");
});

test("a server that always says the prompt is too long ends the run, and does not loop", async () => {
  const tooLong = {
    status: 400,
    body: { error: { code: "context_length_exceeded", message: "Your input exceeds the context window." } },
  };
  await using model = await scriptedModel([
    callsTool("read", { path: "0.txt" }),
    callsTool("read", { path: "1.txt" }),
    ...Array(50).fill(tooLong),
  ]);
  await using barn = await openBarn({ model, files });

  expect((await barn.prompt("Go")).run).toMatchObject({
    status: "failed",
    reason: expect.stringContaining("cannot be made shorter"),
  });
  expect(model.requests.length).toBeLessThan(12);
});
