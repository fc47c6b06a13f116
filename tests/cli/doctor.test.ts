import { expect, test } from "vitest";
import { runBarn } from "../support/cli.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { makeYard } from "../support/yard.ts";

test("barn doctor passes a sound set-up without a prompt, then names a silent provider and a broken config", async () => {
  const model = await scriptedModel([]);
  using yard = makeYard({ model });

  const sound = await runBarn(yard, ["doctor", "--json"]);
  const checks = new Set(JSON.parse(sound.stdout).map(({ check }) => check));
  expect(sound.code, sound.stdout).toBe(0);
  expect([...checks]).toEqual(["git", "shell", "search", "sandbox", "config", "providers", "database"]);
  expect([...model.requests, ...model.sideRequests]).toEqual([]);

  await model.close();
  const silent = await runBarn(yard, ["doctor"]);
  expect(silent).toMatchObject({ code: 1, stdout: expect.stringContaining(`nothing answers at ${model.origin}`) });

  yard.write(".barn/config.json", '{ "mode": ');
  const broken = await runBarn(yard, ["doctor"]);
  expect(broken).toMatchObject({ code: 1, stdout: expect.stringMatching(/^failed +config .*config\.json.*1/m) });
});
