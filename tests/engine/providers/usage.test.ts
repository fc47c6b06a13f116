import { expect, test } from "vitest";
import { openBarn } from "../../support/barn.ts";
import { scriptedModel } from "../../support/scripted-model.ts";
import { Store } from "../../../src-engine/store/store.ts";
import { usageReport } from "../../../src-engine/store/usage-report.ts";
import { makeYard } from "../../support/yard.ts";

test("a run's cost shows by day, model, agent and chat", async () => {
  const usage = { input: 1000, output: 100 };
  await using model = await scriptedModel([{ text: "Done", usage }], { status: 400 });
  await using barn = await openBarn({
    model,
    config: { provider: { mock: { models: { m: { cost_in: 1000, cost_out: 10_000 } } } } },
  });
  await barn.prompt("Raise it");

  const report = await barn.call("usage.report", { days: 2 });

  const spent = { cost: 2, requests: 1, ...usage };
  expect(report).toMatchObject({
    total: spent,
    days: [{ cost: null }, spent],
    models: [{ key: "mock/m", ...spent }],
    agents: [{ key: "build" }],
    sessions: [{ key: barn.sessionId, ...spent }],
  });
});

test("days end at local midnight, a busy day is counted whole, and no price is not a price of zero", async () => {
  await using model = await scriptedModel([]);
  using yard = makeYard({ model });
  const store = new Store(yard.home);
  const midnight = new Date(2027, 0, 2).getTime();
  const add = (at, cost, project = "p") =>
    store.db.run("INSERT INTO usage VALUES (?, ?, 's', 's', 'build', 'a/b', 1, 0, 0, 0, ?)", at, project, cost);
  store.db.transaction(() => {
    add(midnight - 1, null);
    add(midnight, 5, "another");
    for (let row = 0; row < 9000; row++) add(midnight + Math.floor(row / 7), 1);
  });

  const report = await usageReport(store.db, 2, "p", new Date(midnight));
  store.close();

  expect(report.days).toMatchObject([
    { key: "2027-01-01", cost: null, unpriced: 1 },
    { key: "2027-01-02", cost: 9000, unpriced: 0 },
  ]);
  expect(report.sessions).toMatchObject([{ label: "Deleted chat", requests: 9001 }]);
});
