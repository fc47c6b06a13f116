// In one run, each command after the first meets a sandbox that was set up before it was known.
import { linkSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openBarn } from "../support/barn.ts";
import { runs } from "../support/crew.ts";
import { says, scriptedModel } from "../support/scripted-model.ts";
import { processesOf } from "../support/yard.ts";

const config = { sandbox: { required: true } };

describe.runIf(process.platform === "linux")("a sandbox that waits", () => {
  test("gets any command whole, and is gone when the run ends", async () => {
    const piece = fc.oneof(
      fc.constantFrom(..."'\"\\$`{};\n\r\t!#\u0081\u0088\u0001é"),
      fc.string({ unit: "grapheme" }),
    );
    const texts = fc.sample(fc.array(piece), { seed: 5, numRuns: 25 }).map((pieces) => pieces.join(""));
    await using model = await scriptedModel([
      ...texts.map((text, n) => runs(`printf %s '${text.replaceAll("'", `'"'"'`)}' > ${n}.txt`)),
      runs("cat; echo nothing on its input"),
      says("done"),
    ]);
    await using barn = await openBarn({ model, config });

    await barn.prompt("Go.");

    expect(barn.files()).toEqual(Object.fromEntries(texts.map((text, n) => [`${n}.txt`, text])));
    expect(model.requests.at(-1)?.toolResults).toEqual(["nothing on its input"]);
    await expect.poll(() => processesOf(barn.env.HOME)).toEqual([]);
  });

  test.each<[string, string, (at: (path: string) => string) => void]>([
    ["saved by a rename", "a.lock", (at) => renameSync(at("spare"), at("a.lock"))],
    [
      "linked back",
      "a.lock",
      (at) => (linkSync(at("a.lock"), at("b")), rmSync(at("a.lock")), linkSync(at("b"), at("a.lock"))),
    ],
    ["made anew", "db/1.sql", (at) => (rmSync(at("db"), { recursive: true }), mkdirSync(at("db")))],
    ["new", "b.lock", (at) => renameSync(at("spare"), at("b.lock"))],
  ])("does not leave open a protected path that was %s meanwhile", async (_, path, change) => {
    await using model = await scriptedModel([
      runs("sleep 0.2"),
      () => (change((name) => join(barn.project, name)), runs("sh try.sh")),
      says("done"),
    ]);
    await using barn = await openBarn({
      model,
      files: { "a.lock": "", spare: "", "db/1.sql": "", "try.sh": `echo changed > ${path}` },
      config: { ...config, protected: ["db/**", "*.lock"] },
    });

    await barn.prompt("Go.");

    expect(model.requests.at(-1)?.toolResults[0]).toContain("Read-only file system");
  });
});
