// Memory, reference docs, skills and hooks.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openWorkbench } from "../support/tool-calls.ts";

type Bench = Awaited<ReturnType<typeof openWorkbench>>;

async function newChat(barn: Bench, text: string) {
  const { id: sessionId } = await barn.call("session.create", { projectId: barn.projectId });
  await barn.call("run.finished", { runId: (await barn.call("session.prompt", { sessionId, text })).id });
  return barn.model.requests.at(-1)!;
}

test("a note saved in one session is in the prompt of the next, and leaves its own session's prompt alone", async () => {
  await using barn = await openWorkbench();
  const note = { file: "deploy", description: 'Ship with "make ship"', content: "Never on a Friday." };
  expect((await barn.use("memory", { action: "save", ...note })).output).toBe("Saved deploy.md.");
  await barn.restart();
  expect((await barn.use("memory", { action: "read", file: "deploy.md" })).output).toContain(note.content);
  expect(new Set(barn.model.requests.map(({ system }) => system)).size).toBe(1);
  expect((await newChat(barn, "How do I deploy?")).system).toContain('- deploy.md: Ship with "make ship"');
  expect(barn.files()).toEqual({});

  const [{ system, body }] = barn.model.requests as any;
  expect(system.length + JSON.stringify(body.tools).length).toBeLessThan(7500);
});

test("the index is bounded, and reads notes as people save them", async () => {
  await using barn = await openWorkbench();
  const bare = (await newChat(barn, "Hello.")).system.length;
  const { folder } = await barn.call("memory.list", { projectId: barn.projectId });
  mkdirSync(folder, { recursive: true });
  for (let at = 0; at < 200; at++)
    writeFileSync(join(folder, `${at}.MD`), `\ufeff---\r\nDescription: ${"hay ".repeat(20)}\r\n---\r\nBody`);
  const { system } = await newChat(barn, "Hello.");
  expect(system).toMatch(/\.MD: (hay ){19}hay\n[^]*older notes/);
  expect(system.length - bare).toBeLessThan(3200);
});

test("memory searches notes and other chats, and loses nothing that the user wrote", async () => {
  await using barn = await openWorkbench();
  const { projectId } = barn;
  await newChat(barn, "The staging database is called quince.");
  await barn.call("memory.save", { projectId, file: "ops/db", text: "Back the database up first.", before: null });
  expect((await barn.use("memory", { action: "search", query: "database for staging" })).output).toMatch(
    /Notes:\n- ops\/db.md: Back[^]*Earlier chats:\n.*quince/,
  );
  const save = () => barn.use("memory", { action: "save", file: "ops/db.md", content: "New." });
  expect(await save()).toMatchObject({ status: "error", output: expect.stringContaining("Back the database up") });
  expect((await save()).status).toBe("done");
  await expect(
    barn.call("memory.save", { projectId, file: "ops/db", text: "x", before: "Back the database up first." }),
  ).rejects.toThrow("has changed");
  expect((await barn.use("memory", { action: "read", file: "../../AGENTS.md" })).output).toContain("outside");
  await barn.call("session.update", { sessionId: barn.sessionId, mode: "safe" });
  expect((await barn.use("memory", { action: "delete", file: "ops/db" })).status).toBe("refused");
});

test("a stateless engine has no memory", async () => {
  await using barn = await openWorkbench({ engine: { stateless: true } });
  await barn.call("memory.save", { projectId: barn.projectId, file: "a", text: "quince", before: null });
  const { system, tools } = await newChat(barn, "Hello.");
  expect([system.includes("quince"), tools.includes("memory")]).toEqual([false, false]);
});

test("reference docs can be searched and read, but not changed", async () => {
  await using barn = await openWorkbench({ git: true, files: { "guide.md": "Stack bales crosswise.\n" } });
  const { projectId } = barn;
  const own = join(barn.scratch, "manual");
  barn.git("clone", "-q", ".", own);
  const added = [
    await barn.call("reference.add", { projectId, from: own }),
    await barn.call("reference.add", { projectId, from: `file://${own}`, name: "cloned" }),
  ];
  for (const { name, folder } of added) {
    const path = join(folder, "guide.md");
    expect((await barn.use("grep", { pattern: "bales", path: folder })).output).toContain("guide.md");
    expect((await barn.bash(`cat ${path}`)).output).toContain("crosswise");
    expect((await barn.use("write", { path, content: "x" })).output).toContain("read-only");
    expect((await barn.bash(`echo x > ${path}`)).status).toBe("refused");
    expect(barn.model.requests[0]!.system).toContain(`- ${name}: ${folder}`);
    await barn.call("reference.remove", { projectId, name });
  }
  expect(added.map(({ folder }) => existsSync(folder))).toEqual([true, false]);
  await expect(barn.call("reference.add", { projectId, from: ".." })).rejects.toThrow("holds the project");
  await expect(barn.call("reference.add", { projectId, from: `file://${own}-gone` })).rejects.toThrow("repository");
});

test("/skill sends a skill with the request, and the agent can read its other files", async () => {
  const files = {
    "~/skills/bale/SKILL.md": "---\r\nname: Bale Hay\r\n---\r\nSee knots.txt for $1.",
    "~/skills/bale/knots.txt": "reef",
  };
  await using barn = await openWorkbench({ files });
  await barn.prompt("/skill bale hay the top field");
  expect(barn.model.requests[0]!.prompts[0]).toMatch(
    /^<skill name="Bale Hay">\nSee knots.txt for \$1\.[^]*skills\/bale\.\]\n<\/skill>\n\nthe top field$/,
  );
  expect((await barn.use("read", { path: join(barn.home, "skills/bale/knots.txt") })).output).toContain("reef");
  await expect(barn.start("/skill mow")).rejects.toThrow("There is no skill mow. Skills: Bale Hay.");
});

test("editing another program's skill makes a copy of ours, with its files", async () => {
  const files = { ".claude/skills/bale/SKILL.md": "Old.", ".claude/skills/bale/knots.txt": "reef" };
  await using barn = await openWorkbench({ files });
  const named = { projectId: barn.projectId, name: "bale" };
  const skill = { ...named, layer: "project", description: "For hay: all of it", body: "New." } as const;
  await expect(barn.call("skill.save", skill)).rejects.toThrow("already");
  await expect(barn.call("skill.save", { ...skill, name: "../x" })).rejects.toThrow("name");
  await expect(barn.call("skill.delete", named)).rejects.toThrow("only its own");
  await barn.call("skill.save", { ...skill, replace: true });
  expect(await barn.call("skill.get", named)).toMatchObject({
    body: "New.",
    description: skill.description,
    own: true,
  });
  await barn.call("skill.delete", named);
  expect(barn.files()).toEqual({ ...files, ".barn/skills/bale/knots.txt": "reef" });
});

test("hooks format and lint after an edit, under trust, and undo covers them", async () => {
  const post_tool = [
    { tool: "edit|write", match: "src/*", command: 'echo formatted >> "$BARN_FILE"; echo chatter' },
    { tool: "Write", command: '! grep -n TODO "$BARN_FILE"' },
  ];
  const pre_tool = [{ tool: "write", match: "vendor/*", action: "deny", message: "vendor is generated" }];
  await using barn = await openWorkbench({
    files: { ".barn/config.json": JSON.stringify({ hooks: { pre_tool, post_tool } }) },
  });
  const { projectId } = barn;
  expect((await barn.use("write", { path: join(barn.project, "vendor/a"), content: "" })).output).toContain(
    "vendor is generated",
  );
  expect((await barn.use("write", { path: "src/a", content: "TODO\n" })).output).toBe("Created src/a.");
  expect((await barn.call("hook.list", { projectId })).map(({ active }) => active)).toEqual([true, false, false]);

  await barn.call("trust.grant", { projectId, ids: (await barn.call("trust.get", { projectId })).map(({ id }) => id) });
  const path = "src/$(touch x) b";
  const { output } = await barn.use("write", { path, content: "TODO\n" });
  expect(output).toMatch(/^Created [^\n]*\n\n[^\n]*complains:\]\n1:TODO[^]*A hook changed/);
  expect(barn.read(path)).toBe("TODO\nformatted\n");
  const { runs } = await barn.call("session.get", { sessionId: barn.sessionId });
  await barn.call("review.revert", { runId: runs.at(-1)!.id });
  expect(Object.keys(barn.files()).sort()).toEqual([".barn/config.json", "src/a"]);
});

test("hooks are added and removed with the config's comments kept, and Safe runs none", async () => {
  await using barn = await openWorkbench({ files: { ".barn/config.json": "{\n  // mine\n}\n", a: "" } });
  const { projectId } = barn;
  for (const command of ["echo one >> $BARN_FILE", "false"])
    await barn.call("hook.add", { projectId, layer: "project", when: "pre_tool", tool: "read", command });
  const [, second] = await barn.call("hook.list", { projectId });
  await barn.call("hook.remove", { projectId, ...second! });
  expect((await barn.use("read", { path: "a" })).output).toBe("1\tone");
  await barn.call("session.update", { sessionId: barn.sessionId, mode: "safe" });
  expect((await barn.use("read", { path: "a" })).output).toBe("1\tone");
  expect(readFileSync(join(barn.project, ".barn/config.json"), "utf8")).toContain("// mine");
});
