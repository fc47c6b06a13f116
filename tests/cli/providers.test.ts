import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { serve } from "../engine/providers/support.ts";
import { runBarn } from "../support/cli.ts";
import { callsTool, scriptedModel } from "../support/scripted-model.ts";
import { makeYard } from "../support/yard.ts";

test("a provider is added with a key from standard input, made the default, tested and removed", async () => {
  await using model = await scriptedModel([]);
  await using other = await scriptedModel(() => callsTool("write", {}));
  using yard = makeYard({ model });
  const barn = (line: string, input?: string) => runBarn(yard, line.split(" "), input);

  const added = await barn(`provider add farm --url ${other.origin} --key-stdin`, "farm-key-123\n");
  expect(added).toMatchObject({ code: 0, stdout: expect.stringMatching(/Connected to farm[^]*Calls tools +yes/) });
  expect(other.requests[0]!.headers.authorization).toBe("Bearer farm-key-123");
  expect(readFileSync(join(yard.home, "auth.json"), "utf8")).toContain("farm-key-123");

  expect((await barn("model default farm/nope")).code).toBe(2);
  expect((await barn("model default farm/m")).code).toBe(0);
  expect((await barn("model list")).stdout).toMatch(/\* farm\/m +32\.8K +price unknown/);
  expect(JSON.parse((await barn("connect --json")).stdout)).toMatchObject({ provider: "farm", ok: true });
  expect((await barn("provider list")).stdout).toMatch(/farm +farm +connected/);

  await barn("provider remove farm");
  expect(readFileSync(join(yard.home, "auth.json"), "utf8")).not.toContain("farm-key-123");
  expect(JSON.parse((await barn("model list --json")).stdout).map(({ ref }) => ref)).toEqual(["mock/m"]);
});

test("a project's provider is listed, tested and given a key once it is trusted, and stays out of the user's config", async () => {
  await using model = await scriptedModel([]);
  await using farm = await scriptedModel(() => callsTool("write", {}));
  const config = { model: "farm/m", provider: { farm: { base_url: farm.origin } } };
  using yard = makeYard({ model, files: { ".barn/config.json": JSON.stringify(config) } });
  const barn = (line: string, input?: string) => runBarn(yard, line.split(" "), input);
  const own = () => readFileSync(join(yard.home, "config.json"), "utf8");
  const before = own();

  const untrusted = await barn("provider list");
  expect([untrusted.stdout.includes("farm"), untrusted.stderr]).toEqual([false, expect.stringMatching(/trust.*farm/)]);
  expect(await barn("provider test farm")).toMatchObject({ code: 2, stderr: expect.stringContaining("barn trust") });
  expect(farm.requests).toEqual([]);

  expect((await barn("provider list --trust")).stdout).toMatch(/farm +farm +connected/);
  expect((await barn("provider add farm --key-stdin --trust", "farm-key-123")).code).toBe(0);
  expect(JSON.parse((await barn("connect --json --trust")).stdout)).toMatchObject({ provider: "farm", ok: true });
  expect(farm.requests.at(-1)!.headers.authorization).toBe("Bearer farm-key-123");
  expect(own()).toBe(before);
});

test("a failed test exits with 1, and a wrong call with 2", async () => {
  await using model = await scriptedModel([{ status: 401, body: { error: "No" } }]);
  using yard = makeYard({ model });
  expect(await runBarn(yard, ["provider", "test", "mock"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("401"),
  });
  expect(await runBarn(yard, ["provider", "add", "nobody"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no provider"),
  });
  expect(await runBarn(yard, ["provider", "login", "xai"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("client id"),
  });
});

test("barn model pull shows each stage", async () => {
  const lines = [{ status: "pulling manifest" }, { digest: "a", total: 9, completed: 9 }, { status: "success" }];
  const { origin, requests } = await serve([{ raw: lines.map((line) => JSON.stringify(line)).join("\n") }]);
  await using model = await scriptedModel([]);
  using yard = makeYard({ model, config: { provider: { ollama: { base_url: origin } } } });
  expect(await runBarn(yard, ["model", "pull", "ollama/qwen3"])).toEqual({
    code: 0,
    stdout: "Downloaded ollama/qwen3\n",
    stderr: "starting\npulling manifest\ndownloading\nsuccess\n",
  });
  expect(requests[0]!.body).toEqual({ model: "qwen3" });
});

test("Bedrock finds a profile through the AWS credential chain", async () => {
  await using model = await scriptedModel([callsTool("write", {})]);
  const files = { "~/../.aws/credentials": "[farm]\naws_access_key_id = FARMKEY\naws_secret_access_key = shh\n" };
  const bedrock = { base_url: model.origin, profile: "farm" };
  using yard = makeYard({
    model,
    files,
    env: { AWS_EC2_METADATA_DISABLED: "true" },
    config: { provider: { bedrock } },
  });
  expect((await runBarn(yard, ["provider", "test", "bedrock", "--model", "anthropic.claude-sonnet-5-5"])).code).toBe(0);
  expect(model.requests[0]!.headers.authorization).toContain("Credential=FARMKEY/");
});
