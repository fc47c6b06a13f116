// Each release leaves a home folder in tests/homes, which every later one must open whole. Never change a released one.
// To save this version's: BARN_TEST_SAVE_HOME=1 npx vitest run old-homes
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { version } from "../../package.json";
import { openEngine } from "../../src-engine/engine.ts";
import { saveLivedInHome } from "../support/lived-in-home.ts";
import { restoreHome } from "../support/saved-home.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { makeYard } from "../support/yard.ts";

const homes = join(import.meta.dirname, "../homes");
if (process.env.BARN_TEST_SAVE_HOME) await saveLivedInHome(join(homes, version));

test.each(readdirSync(homes))("the home folder of %s opens whole, and work goes on in it", async (name) => {
  await using model = await scriptedModel([]);
  using yard = makeYard({ model });
  restoreHome(yard, model.origin, join(homes, name));
  const { call, close, notices } = openEngine({ env: yard.env, attended: false, resident: false });
  await using _ = { [Symbol.asyncDispose]: close };
  const messages = async (sessionId) => (await call("session.messages", { sessionId })).messages;

  expect(notices).toEqual([]);
  const findings = await call("doctor.run", { directory: yard.project });
  expect(
    findings.filter(({ check, status }) => status === "failed" || (check === "config" && status !== "ok")),
  ).toEqual([]);
  const [{ id: projectId }] = await call("project.list", {});
  expect((await call("config.get", {})).settings.theme).toBe("dark");
  expect((await call("library.get", {})).agents.map((agent) => agent.name)).toContain("shepherd");
  expect(JSON.stringify(await call("queue.get", { projectId }))).toContain("mend the fence");
  expect(await call("routine.list", { projectId })).toMatchObject([{ name: "Milking", prompt: "Milk them" }]);
  expect(await call("audit.list", {})).toContainEqual(expect.objectContaining({ subject: "echo 3 > count.txt" }));

  const [goal, chat] = await call("run.list", { projectId });
  expect(await call("run.finished", { runId: goal.id })).toMatchObject({
    run: { status: "verified" },
    checks: [{ command: "test -f count.txt", passedBefore: false, passed: true }],
    tasks: [
      { agent: "general", files: ["feed.txt"] },
      { agent: "shepherd", files: ["count.txt"] },
    ],
  });
  expect((await call("session.get", { sessionId: goal.sessionId })).todos).toHaveLength(1);
  expect((await call("run.beats", { runId: goal.id })).at(-1)).toMatchObject({ type: "ended" });
  expect(await call("session.search", { query: "and counted" })).toMatchObject([{ sessionId: goal.sessionId }]);
  await call("review.revert", { runId: goal.id });
  expect(yard.files()).toEqual({ "feed.txt": "hay\n", "goat.txt": "Gruff\n" });

  const { sessionId } = chat;
  await call("session.switchVersion", { messageId: (await messages(sessionId))[0].id, version: 0 });
  const next = await call("session.prompt", { sessionId, text: "And the hen?" });
  expect((await call("run.finished", { runId: next.id })).run.status).toBe("done");
  expect(JSON.stringify(model.requests[0].body)).toMatch(/Name the cow.*Buttercup.*And the hen/);
});
