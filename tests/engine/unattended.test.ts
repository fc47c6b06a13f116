import { expect, test } from "vitest";
import { openEngine } from "../../src-engine/engine.ts";
import { openBarn } from "../support/barn.ts";
import { pins, runs } from "../support/crew.ts";
import { byPrompt, never, says, scriptedModel } from "../support/scripted-model.ts";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

/** As on a real machine, timers stand still during `sleep` while the time of day moves on. */
function fakeClock(start = "2027-01-04T08:00:00Z") {
  let now = Date.parse(start);
  const timers = new Set<{ left: number; callback: () => void }>();
  return {
    timers,
    now: () => now,
    after(left: number, callback: () => void) {
      const timer = { left, callback };
      timers.add(timer);
      return () => void timers.delete(timer);
    },
    sleep: (ms: number) => void (now += ms),
    pass(ms: number) {
      while (ms > 0) {
        const step = Math.min(ms, ...[...timers].map(({ left }) => left));
        now += step;
        ms -= step;
        const due = [...timers].filter((timer) => (timer.left -= step) <= 0);
        for (const timer of due) if (timers.delete(timer)) timer.callback();
      }
    },
  };
}

async function openResident(model, clock = fakeClock(), more = {}) {
  const barn = await openBarn({ model, engine: { resident: true, clock }, ...more });
  const { projectId } = barn;
  const routine = async () => (await barn.call("routine.list", { projectId }))[0]!;
  return Object.assign(barn, {
    clock,
    routine,
    schedule: (schedule, fields = {}) =>
      barn.call("routine.save", {
        projectId,
        name: "rounds",
        prompt: "Do the rounds",
        mode: "auto",
        schedule,
        ...fields,
      }),
    history: async () => (await routine()).runs.toReversed().map(({ status }) => status),
    queue: async () =>
      Object.fromEntries((await barn.call("queue.get", { projectId })).jobs.map(({ text, status }) => [text, status])),
    add: (text: string) => barn.call("queue.add", { projectId, text, mode: "auto" }),
  });
}

test("queued goals run one at a time, in the order chosen; a failure blocks nothing; each shows its real outcome", async () => {
  await using model = await scriptedModel(
    byPrompt({
      first: [pins("test -f 1"), runs("echo first >> log; touch 1")],
      second: [pins("false")],
      third: [runs("echo third >> log")],
    }),
  );
  await using barn = await openResident(model);
  await barn.call("queue.pause", { projectId: barn.projectId, paused: true });
  const [, second, third, fourth] = [
    await barn.add("first"),
    await barn.add("second"),
    await barn.add("third"),
    await barn.add("fourth"),
  ];
  await barn.call("queue.move", { jobId: third.id, to: 0 });
  await barn.call("queue.cancel", { jobId: fourth.id });
  expect(model.requests).toEqual([]);

  await barn.call("queue.pause", { projectId: barn.projectId, paused: false });

  await expect
    .poll(barn.queue, { timeout: 20_000 })
    .toEqual({ first: "verified", second: "failed", third: "unverified", fourth: "cancelled" });
  expect(barn.read("log")).toBe("third\nfirst\n");
  expect((await barn.call("digest.get", {})).map(({ text }) => text).toSorted()).toEqual(["first", "second", "third"]);
  await barn.call("digest.dismiss", {});
  expect(await barn.call("digest.get", {})).toEqual([]);
  expect(barn.clock.timers.size).toBe(0);
  expect(await barn.call("queue.retry", { jobId: second.id })).toMatchObject({
    text: "second",
    mode: "auto",
    status: "pending",
  });
});

test("a goal cut off by a quit is shown as interrupted, the next runs, and another process can cancel it", async () => {
  await using model = await scriptedModel(() => ({ text: "Hm", hold: never }));
  await using barn = await openResident(model);
  await barn.add("first");
  const second = await barn.add("second");
  await barn.event("part.delta");

  await barn.restart();
  await expect.poll(barn.queue).toEqual({ first: "interrupted", second: "running" });

  const cli = openEngine({ env: barn.env, attended: false, resident: false });
  await cli.call("queue.cancel", { jobId: second.id });
  await cli.close();
  await expect.poll(barn.queue, { timeout: 10_000 }).toEqual({ first: "interrupted", second: "stopped" });
});

test("after sleep a routine catches up once, records what it missed, and keeps its rhythm", async () => {
  await using model = await scriptedModel(() => says("ok"));
  await using barn = await openResident(model);
  const start = barn.clock.now();
  await barn.schedule({ every: "1h" });

  barn.clock.sleep(5.5 * HOUR);
  barn.clock.pass(MINUTE);

  await expect.poll(barn.history).toEqual(["done"]);
  expect(await barn.routine()).toMatchObject({
    nextAt: start + 6 * HOUR,
    runs: [{ dueAt: start + HOUR, startedAt: barn.clock.now(), missed: 4 }],
  });
});

test.each([
  [
    "a skipped time runs at the next valid one",
    "30 2 * * *",
    "2027-03-13T00:00Z",
    ["03-13T07:30", "03-14T07:00", "03-15T06:30"],
  ],
  ["a repeated time runs once", "30 1 * * *", "2027-11-06T00:00Z", ["11-06T05:30", "11-07T05:30", "11-08T06:30"]],
])("across daylight saving, %s", async (_, cron, start, expected) => {
  await using model = await scriptedModel(() => says("ok"));
  await using barn = await openResident(model, fakeClock(start));
  await barn.schedule({ cron, timeZone: "america/new_york" });

  for (let hours = 0; hours < 72; hours++) {
    barn.clock.pass(HOUR);
    await expect.poll(barn.history, { interval: 5 }).not.toContain("running");
  }

  const { runs: history, when } = await barn.routine();
  expect(history.toReversed().map(({ startedAt }) => new Date(startedAt!).toISOString().slice(5, 16))).toEqual(
    expected,
  );
  expect(when).toMatch(/^At 0[12]:30, every day \(America\/New_York\)$/);
});

test("a routine never overlaps itself, and its deadline stops it", async () => {
  await using model = await scriptedModel(() => ({ text: "Hm", hold: never }));
  await using barn = await openResident(model);
  await barn.schedule({ every: "10m" }, { deadlineMinutes: 35 });
  barn.clock.pass(10 * MINUTE);
  await barn.event("part.delta");

  barn.clock.pass(36 * MINUTE);

  await expect.poll(barn.history).toEqual(["stopped", "skipped"]);
  expect((await barn.routine()).runs).toMatchObject([{ missed: 2 }, { reason: expect.stringContaining("deadline") }]);
  expect(model.requests).toHaveLength(1);
});

test("a run that waits its turn follows an edit of its routine, and is called off by a pause", async () => {
  await using model = await scriptedModel(byPrompt({ first: [{ text: "Hm", hold: never }] }));
  await using barn = await openResident(model);
  const first = await barn.add("first");
  await barn.event("part.delta");
  const { id: routineId } = await barn.schedule({ every: "10m" });
  barn.clock.pass(10 * MINUTE);

  const edited = await barn.schedule({ every: "10m" }, { routineId, prompt: "Only look", mode: "safe", budget: 1 });
  expect.soft(edited.runs).toMatchObject([{ status: "pending", text: "Only look", mode: "safe", budget: 1 }]);

  await barn.call("routine.pause", { routineId, paused: true });
  await barn.call("queue.cancel", { jobId: first.id });
  await expect.poll(barn.queue).toEqual({ first: "stopped" });
  expect(await barn.history()).toEqual(["cancelled"]);
});

test("with two long-lived engines, each occurrence fires once", async () => {
  await using model = await scriptedModel(() => says("ok"));
  await using barn = await openResident(model);
  const other = openEngine({ env: barn.env, attended: false, resident: true, clock: barn.clock });
  await barn.schedule({ every: "30m" });
  await expect.poll(() => barn.clock.timers.size).toBe(2);

  for (let count = 1; count <= 4; count++) {
    barn.clock.pass(30 * MINUTE);
    await expect.poll(barn.history).toEqual(Array(count).fill("done"));
  }

  await other.close();
  expect(model.requests).toHaveLength(4);
});

test("three failures in a row pause a routine and tell the user", async () => {
  await using model = await scriptedModel(() => ({ status: 401, body: { error: { message: "bad key" } } }));
  await using barn = await openResident(model);
  await barn.schedule({ every: "1d" });

  for (let count = 1; count <= 4; count++) {
    barn.clock.sleep(24 * HOUR);
    await barn.call("queue.wake", {});
    await expect.poll(barn.history).toEqual(Array(Math.min(count, 3)).fill("failed"));
  }

  expect((await barn.event("routine.paused")).reason).toMatch(/3 times in a row.*bad key/);
  expect((await barn.routine()).nextAt).toBeNull();
});

test("a question that nobody answers becomes a counted refusal", async () => {
  await using model = await scriptedModel([runs("touch made")]);
  await using barn = await openResident(model, fakeClock(), {
    answer: () => undefined,
    config: { routine: { question_minutes: 0.001 } },
  });
  const { id } = await barn.schedule({ every: "1d" }, { mode: "ask" });

  await barn.call("routine.run", { routineId: id });

  expect((await barn.event("question.asked")).question.deadline).not.toBeNull();
  await expect.poll(async () => (await barn.routine()).runs).toMatchObject([{ status: "done", refusals: 1 }]);
  expect(barn.files()).toEqual({});
});

test.each([
  [{ every: "soon" }, "such as 30m"],
  [{ every: "0s" }, "such as 30m"],
  [{ every: "5" }, "such as 30m"],
  [{ every: "-5m" }, "such as 30m"],
  [{ cron: "61 * * * *" }, "0 9 * * 1-5"],
  [{ cron: "2027-05-01T00:00:00" }, "0 9 * * 1-5"],
  [{ cron: "0 0 30 2 *" }, "0 9 * * 1-5"],
  [{ cron: "0 9 * * *", timeZone: "Mars/Base" }, "Europe/Berlin"],
])("the schedule %o is refused with an example", async (schedule, example) => {
  await using model = await scriptedModel([]);
  await using barn = await openResident(model);
  await expect(barn.schedule(schedule)).rejects.toThrow(example);
});
