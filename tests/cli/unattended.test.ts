import { expect, test } from "vitest";
import { runBarn, spawnBarn } from "../support/cli.ts";
import { byPrompt, never, says, scriptedModel } from "../support/scripted-model.ts";
import { makeYard } from "../support/yard.ts";

const list = async (yard, what: string) => JSON.parse((await runBarn(yard, [what, "list", "--json"])).stdout);
const patiently = { timeout: 30_000, interval: 200 };

async function serve(yard) {
  const { child, output, ended } = spawnBarn(yard, ["serve", "--port", "0"]);
  await expect.poll(() => output.stdout, patiently).toContain("http://");
  return { child, ended, [Symbol.asyncDispose]: async () => void (child.kill(), await ended) };
}

test("a running barn serve notices a routine that the CLI adds, and fires it every 2 seconds", async () => {
  await using model = await scriptedModel(() => says("Fed."));
  using yard = makeYard({ model });
  await using _ = await serve(yard);

  expect(await runBarn(yard, ["routine", "add", "feed", "--prompt", "Feed them", "--every", "2s"])).toMatchObject({
    code: 0,
    stderr: "",
  });

  await expect
    .poll(async () => (await list(yard, "routine"))[0].runs.filter(({ status }) => status === "done").length, patiently)
    .toBeGreaterThan(1);
  await runBarn(yard, ["routine", "pause", "FEED"]);
  expect(await list(yard, "routine")).toMatchObject([{ name: "feed", next: null, paused: true }]);
});

test("with nothing running, adding says so, and a routine can be run by hand and removed", async () => {
  await using model = await scriptedModel([says("Fed.")]);
  using yard = makeYard({ model });

  const added = await runBarn(yard, [
    "routine",
    "add",
    "feed",
    "--prompt",
    "Feed them",
    "--cron",
    "0 9 * * 1-5",
    "--time-zone",
    "Asia/Tokyo",
  ]);

  expect(added).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Monday through Friday"),
    stderr: expect.stringContaining("Nothing is running"),
  });
  expect(await runBarn(yard, ["routine", "run", "feed"])).toMatchObject({ code: 0, stdout: "Fed.\n" });
  expect(await list(yard, "routine")).toMatchObject([
    { next: expect.stringMatching(/T00:00:00/), runs: [{ status: "done" }] },
  ]);
  expect(await runBarn(yard, ["routine", "add", "x", "--prompt", "y", "--every", "often"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("30m"),
  });
  await runBarn(yard, ["routine", "remove", "feed"]);
  expect(await list(yard, "routine")).toEqual([]);
});

test("a server that is killed in one queued goal does not block the next", async () => {
  await using model = await scriptedModel(byPrompt({ first: [{ hold: never }] }));
  using yard = makeYard({ model });
  const ids = [];
  for (const text of ["first", "second", "third"])
    ids.push((await runBarn(yard, ["queue", "add", text, "--mode", "auto"])).stdout.trim());
  await runBarn(yard, ["queue", "cancel", ids[2]!]);
  const doomed = await serve(yard);
  await expect.poll(() => model.requests.length, patiently).toBe(1);

  doomed.child.kill("SIGKILL");
  await doomed.ended;
  await using _ = await serve(yard);

  const outcomes = async () =>
    Object.fromEntries((await list(yard, "queue")).map(({ text, status }) => [text, status]));
  await expect.poll(outcomes, patiently).toEqual({ first: "interrupted", second: "unverified", third: "cancelled" });
});
