import { expect, test } from "vitest";
import { addLoginEnvironment } from "../../src-main/environment.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { makeYard } from "../support/yard.ts";

test.skipIf(process.platform === "win32")(
  "a desktop launch gains the shell profile's keys and PATH, and a terminal launch does not",
  async () => {
    await using model = await scriptedModel([]);
    using yard = makeYard({
      model,
      files: { "~/../.profile": 'echo Welcome\nexport PATH="/from/profile:$PATH" NOTE="a=b\nc" OWN=theirs\n' },
    });
    const env = { HOME: yard.env.HOME, SHELL: "/bin/sh", PATH: "/usr/bin:/bin:/from/launch", OWN: "ours" };

    expect(await addLoginEnvironment({ ...env, TERM: "xterm" })).toBe(false);
    expect(await addLoginEnvironment(env)).toBe(true);
    expect(env).toMatchObject({
      NOTE: "a=b\nc",
      OWN: "ours",
      PATH: expect.stringMatching(/^\/from\/profile:.*\/from\/launch/),
    });
  },
);
