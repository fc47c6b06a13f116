import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openBarn } from "../support/barn.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { expandCommand } from "../../src-engine/config/commands.ts";
import { parseConfig, patchConfig } from "../../src-engine/config/config-file.ts";
import { parseFrontmatter } from "../../src-engine/config/frontmatter.ts";
import { settingsJsonSchema } from "../../src-engine/config/settings.ts";
import { MASK } from "../../src-engine/protocol/methods/config.ts";
import { openWorkbench } from "../support/tool-calls.ts";

test("a fault in a config is given with its line and column", () => {
  expect(() => parseConfig("c", '{\n  "mode": "ask"\n  "model": "a/b"\n}')).toThrow(
    "c:3:3: this is not valid JSON: comma expected",
  );
  expect(() => parseConfig("c", '{\n "goal": { "budget": "5" } }')).toThrow("c:2:22: goal.budget: expected number");
  expect(() => parseConfig("c", '{"permission": {"bash": {"denny": []}}}')).toThrow("permission.bash");
  expect(() => parseConfig("c", '{"protected": ["a"], "protected": []}')).toThrow("set twice");
});

test("ByteBarn's spellings are mapped, and what nothing acts on is named", () => {
  const theirs = {
    session_mode: "full",
    waifu: true,
    theme: "follow system",
    small_model: "",
    onboarded: true,
    runtime: "native",
  };
  const models = {
    model: "box/m",
    provider: { box: { base_url: "http://box" } },
    catalog: { m: { context_window: 9 } },
  };
  expect(parseConfig("c", JSON.stringify({ ...theirs, ...models }), true)).toEqual({
    values: {
      mode: "auto",
      crew_style: "anime",
      theme: "system",
      model: "box/m",
      provider: { box: { api: "anthropic", base_url: "http://box", models: { m: { context: 9 } } } },
    },
    unknown: ["runtime"],
  });
});

test("any run of edits keeps every comment and sets what it was told", () => {
  const start =
    '// top\n{\n  // a\n  "model": "a/b", // b\n  "goal": { /* c */ "budget": 1 /* d */, "rounds": 2 },\n  // e\n  "small_model": "a/c" // f\n}\n';
  const key = fc.constantFrom("model", "small_model", "goal.budget", "goal.rounds", "goal.parallel");
  fc.assert(
    fc.property(fc.array(fc.tuple(key, fc.option(fc.integer({ min: 1, max: 9 }), { nil: undefined }))), (edits) => {
      const expected: any = { model: "a/b", small_model: "a/c", goal: { budget: 1, rounds: 2 } };
      let text = start;
      for (const [dotted, number] of edits) {
        const path = dotted.split(".");
        const value = number && path.length === 1 ? `p/${number}` : number;
        (path.length === 1 ? expected : expected.goal)[path.at(-1)!] = value;
        text = patchConfig("c", text, path, value);
      }
      expect(parseConfig("c", text).values).toEqual(expected);
      for (const comment of ["// top", "// a", "// b", "/* c */", "/* d */", "// e", "// f"])
        expect(text).toContain(comment);
    }),
    { seed: 2, numRuns: 200 },
  );
});

test("frontmatter is read as people write it", async () => {
  const text =
    "\n--- \r\nDescription: Use it: now #1\r\n  and later\r\ncolor: #61afef\r\n# note\r\ntools:\r\n- Read\r\n\r\n- Grep\r\nsteps: 3 # few\r\nnotes: |\r\n  a\r\n  b\r\n---\r\nBody\r\n---\r\nMore";
  expect(await parseFrontmatter(text)).toEqual({
    fields: {
      description: "Use it: now #1 and later",
      color: "#61afef",
      tools: ["Read", "Grep"],
      steps: 3,
      notes: "a\nb\n",
    },
    body: "Body\n---\nMore",
  });
});

test("a field that is not valid YAML costs its file only if it restricts", async () => {
  const { fields } = await parseFrontmatter(
    '---\nallowed-tools: Bash(git commit -m "a": *)\nextra: [a] [b]\n---\nBody',
  );
  expect(fields).toEqual({ "allowed-tools": 'Bash(git commit -m "a": *)', extra: "[a] [b]" });
  await expect(parseFrontmatter("---\ntools: [read\n---")).rejects.toThrow("tools is not valid YAML");
});

test("a command's arguments go in as typed", () => {
  const fill = (template: string, args: string) =>
    expandCommand({ name: "c", description: "", source: "user", template }, args);
  expect(fill("$ARGUMENTS and $ARGUMENTS; awk $1", "$ARGUMENTS $&")).toBe("$ARGUMENTS $& and $ARGUMENTS $&; awk $1");
  expect(fill("$1 to $2 for $1.50, $3", 'a "b c"')).toBe("a to b c for $1.50, $3");
  expect(fill("Review.", "a.ts")).toBe("Review.\n\na.ts");
});

test("an untrusted project can only restrict, and a changed request asks again", async () => {
  const project = {
    mode: "auto",
    model: "mock/other",
    protected: ["b"],
    instructions: ["../secret.md", "LINK.md"],
    permission: { bash: { default: "ask", allow: ["make"], deny: ["rm *"] } },
    sandbox: { enabled: false, allow_network: false, extra_writable: ["/"] },
    goal: { budget: 99, rounds: 1, checks: [] },
    mcp: { a: { command: "serve" } },
  };
  const files = {
    ".barn/config.json": JSON.stringify(project),
    ".barn/agent/build.md": "---\nmodel: mock/big\npermission:\n  edit: allow\n---",
    "../secret.md": "Outside text",
  };
  const config = { protected: ["a"], permission: { bash: "deny" }, goal: { checks: ["make test"] } };
  await using barn = await openWorkbench({ files, config });
  symlinkSync("../secret.md", join(barn.project, "LINK.md"));
  await barn.restart();
  const { projectId } = barn;
  const settings = async () => (await barn.call("config.get", { projectId })).settings;
  const waiting = async () => (await barn.call("trust.get", { projectId })).filter(({ trusted }) => !trusted);

  expect(await settings()).toMatchObject({
    mode: "ask",
    model: "mock/m",
    protected: ["a", "b"],
    permission: { bash: { default: "deny", allow: [], deny: ["rm *"] } },
    sandbox: { enabled: true, allow_network: false, extra_writable: [] },
    goal: { budget: 5, rounds: 1, checks: ["make test"] },
  });
  const build = (await barn.call("library.get", { projectId })).agents.find(({ name }) => name === "build")!;
  expect([build.model, build.permission.edit?.default]).toEqual([undefined, undefined]);
  await barn.prompt("Hello.");
  expect(JSON.stringify(barn.model.requests[0]!.body)).not.toContain("Outside text");

  await barn.call("trust.grant", { projectId, ids: (await waiting()).map(({ id }) => id) });
  expect(await settings()).toMatchObject({ mode: "auto", goal: { budget: 99 }, mcp: { a: { command: "serve" } } });
  barn.write(".barn/config.json", JSON.stringify({ ...project, mcp: { a: { command: "other" } } }));
  await barn.restart();
  expect((await waiting()).map(({ text }) => text)).toEqual(['mcp.a: {"command":"other"}']);
});

test("secrets are masked for hosts, and survive being sent back", async () => {
  await using barn = await openWorkbench();
  const view = await barn.call("config.get", {});
  expect(JSON.stringify(view)).not.toContain("test-key");
  const mock = (view.layers[0]!.values as any).provider.mock;
  expect(mock.api_key).toBe(MASK);
  await barn.call("config.set", { layer: "user", key: ["provider", "mock"], value: { ...mock, concurrency: 2 } });
  expect(JSON.parse(readFileSync(join(barn.home, "config.json"), "utf8")).provider.mock).toMatchObject({
    api_key: "test-key",
    concurrency: 2,
  });
});

test("a resident engine notices new and changed files, in folders that did not exist", async () => {
  await using barn = await openWorkbench({ engine: { resident: true } });
  const description = async () =>
    (await barn.call("library.get", { projectId: barn.projectId })).skills.find(({ name }) => name === "ship")
      ?.description;
  for (const text of ["First", "Second"]) {
    await description();
    barn.events.length = 0;
    barn.write(".claude/skills/ship/SKILL.md", text);
    await barn.event("config.changed");
    expect(await description()).toBe(text);
  }
});

test("saving an agent keeps comments and unknown keys, and deleting it brings back the built-in", async () => {
  const files = {
    ".barn/agent/tester.md": "---\n# why\ndescription: Use: often\nowner: ada\nsteps: 3\n---\nTest it.\n",
    ".barn/agent/bad.md": "---\nsteps: many\n---",
  };
  await using barn = await openWorkbench({ files });
  const target = { projectId: barn.projectId, layer: "project", name: "tester" } as const;
  const library = () => barn.call("library.get", { projectId: barn.projectId });
  const tester = async () => (await library()).agents.find(({ name }) => name === "tester")!;

  const wrong = await barn.call("agent.save", { ...target, name: "../x", fields: { temperature: 9 } });
  expect(wrong.ok || Object.keys(wrong.errors)).toEqual(["name", "temperature"]);
  await barn.call("agent.save", { ...target, fields: { steps: null, model: "mock/m" } });
  expect(barn.read(".barn/agent/tester.md")).toBe(
    "---\n# why\ndescription: Use: often\nowner: ada\nmodel: mock/m\n---\nTest it.\n",
  );
  expect((await tester()).model).toBe("mock/m");
  await barn.call("agent.delete", target);
  expect((await tester()).origins).toEqual([{ source: "builtin", path: null }]);
  expect((await library()).warnings).toEqual([expect.stringMatching(/Skipped .*bad\.md: steps/)]);
});

test("the published schema is the one in force (update it with: barn config schema > docs/config.schema.json)", () => {
  expect(JSON.parse(readFileSync("docs/config.schema.json", "utf8"))).toEqual(settingsJsonSchema());
});

test("saving one permission of an agent keeps its other rules, even untrusted ones, and their comments", async () => {
  await using model = await scriptedModel([]);
  const head = "---\npermission:\n  edit: allow # not trusted yet\n  bash:\n    allow: [make] # nor this\n";
  await using barn = await openBarn({
    model,
    files: { ".barn/agent/a.md": `${head}    deny: [rm]\n  read: ask\n---\nWork.\n` },
  });
  const permission = { bash: { deny: null, default: "deny" }, read: { deny: ["keys/"] } };

  await barn.call("agent.save", { projectId: barn.projectId, layer: "project", name: "a", fields: { permission } });

  expect(barn.read(".barn/agent/a.md")).toBe(
    `${head}    default: deny\n  read:\n    default: ask\n    deny:\n      - keys/\n---\nWork.\n`,
  );
  expect((await barn.call("trust.get", { projectId: barn.projectId })).filter(({ trusted }) => trusted)).toEqual([]);
});
