// Kills a goal at seeded points and resumes it. BARN_TEST_CRASHES sets how many points are tried.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { jsonLines, runBarn, spawnBarn } from "../support/cli.ts";
import { edits, pins, runs, task } from "../support/crew.ts";
import { callsTools, says, scriptedModel, type Reply, type Request } from "../support/scripted-model.ts";
import { makeYard, processesOf } from "../support/yard.ts";

const names = ["a", "b", "c"];
const many = Array.from({ length: 30 }, (_, n) => n);
const args = ["goal", "go", "--mode", "auto", "--json"];

/** A step, and what a careful model does on hearing that it was cut off. Run twice, the first form leaves a second line. */
const appendsOnce = (path: string) => [
  runs(`echo once >> ${path}; sleep 0.02`),
  runs(`grep -qs once ${path} || echo once >> ${path}`),
];
const repeatable = (reply: Reply) => [reply, reply];

function stepsOf(prompt: string): Reply[][] {
  const name = /<(\w)>/.exec(prompt)?.[1];
  if (!name) {
    const cast = callsTools(task("a"), task("b"), task("c", { after: ["a"], check: "test -f a.log" }));
    return [repeatable(pins("test -f c.log")), appendsOnce("lead.log"), repeatable(cast)];
  }
  return [
    repeatable(edits("shared.txt", `${name}=0`, `${name}=1`)),
    appendsOnce(`${name}.log`),
    repeatable(runs(`sh many.sh ${name}`)),
  ];
}

function script({ prompts, body }: Request): Reply {
  const results = body.messages.filter(
    (message, at) => message.role === "tool" && body.messages[at + 1]?.role !== "tool",
  );
  const wasCutOff = ({ content }) => content.includes("interrupted during");
  const step = stepsOf(prompts[0]!)[results.filter((result) => !wasCutOff(result)).length];
  return step?.[results.length > 0 && wasCutOff(results.at(-1)) ? 1 : 0] ?? says("done");
}

const manyScript = `sleep 600 & mkdir -p $1; for n in ${many.join(" ")}; do echo $n > $1/$n; done`;
const expected = {
  "many.sh": manyScript,
  "shared.txt": "a=1\nb=1\nc=1\n",
  "lead.log": "once\n",
  ...Object.fromEntries(
    names.flatMap((name) => [[`${name}.log`, "once\n"], ...many.map((n) => [`${name}/${n}`, `${n}\n`])]),
  ),
};
const yardFor = (model, sandbox: boolean) =>
  makeYard({
    model,
    git: true,
    files: { "many.sh": manyScript, "shared.txt": "a=0\nb=0\nc=0\n" },
    config: { sandbox: { enabled: sandbox } },
  });

let eventCount = 0;
beforeAll(async () => {
  await using model = await scriptedModel(script);
  using yard = yardFor(model, true);
  eventCount = jsonLines((await runBarn(yard, args)).stdout).length;
  expect(yard.files()).toEqual(expected);
}, 60_000);

const point = fc.record({
  share: fc.noBias(fc.integer({ min: 3, max: 95 })),
  lagMs: fc.noBias(fc.nat(15)),
  sandbox: fc.boolean(),
});
const points = fc.sample(point, { seed: 4, numRuns: Number(process.env.BARN_TEST_CRASHES ?? 10) });

test.runIf(process.platform === "linux").each(points)(
  "kill -9 at $share% of a goal, then resume (sandbox: $sandbox)",
  async ({ share, lagMs, sandbox }) => {
    await using model = await scriptedModel(script);
    using yard = yardFor(model, sandbox);
    const { child, output, ended } = spawnBarn(yard, args);
    child.stdout.on("data", () => {
      if (output.stdout.split("\n").length >= (eventCount * share) / 100)
        setTimeout(() => child.kill("SIGKILL"), lagMs);
    });
    await ended;

    const { stderr } = await runBarn(yard, ["resume"]);

    const db = new Sqlite(join(yard.home, "barn.db"), { readonly: true });
    expect(db.prepare("SELECT status FROM run").all(), stderr).toEqual([{ status: "verified" }]);
    expect(yard.files()).toEqual(expected);
    expect(db.prepare("SELECT status FROM task").pluck().all()).toEqual(["done", "done", "done"]);
    expect(db.prepare("SELECT id FROM fork WHERE sessionId IS NULL").pluck().all()).toEqual(
      expect.arrayContaining(readdirSync(join(yard.home, "forks"))),
    );
    db.close();
    await expect.poll(() => processesOf(yard.env.HOME), { timeout: 10_000 }).toEqual([]);
  },
);
