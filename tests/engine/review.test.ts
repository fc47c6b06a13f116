import { chmodSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { openBarn } from "../support/barn.ts";
import { edits, runs, task } from "../support/crew.ts";
import { byPrompt, callsTool, callsTools, says, scriptedModel } from "../support/scripted-model.ts";

const text = Array.from({ length: 40 }, (_, n) => `line ${n}.\n`).join("");
const changed = (...lines: number[]) => lines.reduce((all, n) => all.replace(`line ${n}.`, `new ${n}.`), text);
const change = (n: number) => edits("a.txt", `line ${n}.`, `new ${n}.`);

test("a hunk, an agent and the run can each be reverted after a restart, and brought back", async () => {
  await using model = await scriptedModel(
    byPrompt({
      Goal: [callsTools(task("a"), task("b", { after: ["a"] }))],
      "<a>": [change(2), change(30)],
      "<b>": [change(15), runs("echo x > b.txt")],
    }),
  );
  await using barn = await openBarn({ model, files: { "a.txt": text } });
  const runId = (await barn.prompt("/goal go")).run.id;
  await barn.restart();

  const { agents } = await barn.call("review.get", { runId });
  expect(agents).toMatchObject([
    { description: "a", files: [{ path: "a.txt", kind: "modified", additions: 2, deletions: 2 }] },
    {
      description: "b",
      files: [
        { path: "a.txt", additions: 1 },
        { path: "b.txt", kind: "added" },
      ],
    },
  ]);
  const [a, b] = agents.map(({ sessionId }) => ({ runId, sessionId }));
  const file = { ...a!, path: "a.txt" };

  await barn.call("review.revert", { ...file, hunk: 1 });
  expect(barn.read("a.txt")).toBe(changed(2, 15));
  expect(await barn.call("review.diff", file)).toEqual([
    {
      oldStart: 1,
      newStart: 1,
      lines: [" line 0.", " line 1.", "-line 2.", "+new 2.", " line 3.", " line 4.", " line 5."],
    },
  ]);

  await barn.call("review.revert", b!);
  expect(barn.files()).toEqual({ "a.txt": changed(2) });
  await barn.call("review.revert", { runId });
  expect(barn.files()).toEqual({ "a.txt": text });
  expect(
    (await barn.call("review.get", { runId })).agents.flatMap(({ files }) => files.map(({ reverted }) => reverted)),
  ).toEqual([true, true, true]);

  for (let step = 0; step < 3; step++) await barn.call("review.redo", { runId });
  expect(barn.files()).toEqual({ "a.txt": changed(2, 15, 30), "b.txt": "x\n" });
  expect((await barn.call("review.get", { runId })).canRedo).toBe(false);
});

test("what the user typed between two steps of a run is not the agent's, and an overlapping later edit is a conflict", async () => {
  await using model = await scriptedModel([
    change(2),
    runs("echo x > made.txt"),
    async () => {
      await barn.event("review.changed", () => barn.events.filter(({ type }) => type === "review.changed").length > 1);
      barn.write("a.txt", changed(2, 20));
      barn.write("mine.txt", "mine");
      return runs("sed -i s/line.30/new\\ 30/ a.txt");
    },
  ]);
  await using barn = await openBarn({ model, files: { "a.txt": text } });
  const runId = (await barn.prompt("Go")).run.id;
  barn.write("made.txt", "rewritten by the user\n");

  expect(await barn.call("review.revert", { runId })).toMatchObject({
    reverted: ["a.txt"],
    conflicts: [{ path: "made.txt" }],
  });
  expect(barn.files()).toEqual({ "a.txt": changed(20), "mine.txt": "mine", "made.txt": "rewritten by the user\n" });
});

test("undo deletes no file that a command only stopped ignoring, and names a huge file that it cannot restore", async () => {
  await using model = await scriptedModel([runs("sleep 0.05"), runs("rm .gitignore; truncate -s 5 huge.bin")]);
  await using barn = await openBarn({
    model,
    files: { ".gitignore": "data/\n", "data/results.csv": "hours of work", "huge.bin": Buffer.alloc(21e6, "x") },
  });
  const runId = (await barn.prompt("Go")).run.id;

  expect((await barn.call("review.revert", { runId })).reverted).toEqual([".gitignore"]);
  expect(barn.files()).toEqual({ ".gitignore": "data/\n", "data/results.csv": "hours of work", "huge.bin": "xxxxx" });
  expect((await barn.call("review.get", { runId })).notCovered.join()).toContain("huge.bin");
});

test("with its snapshots gone, or a folder turned into a link, a revert changes nothing and says why", async () => {
  await using model = await scriptedModel([change(2), says("ok"), runs("rm dir/b.txt; touch dir/c.txt")]);
  await using barn = await openBarn({ model, files: { "a.txt": text, "dir/b.txt": "b", "../outside/c.txt": "" } });
  const first = (await barn.prompt("One")).run.id;
  const second = (await barn.prompt("Two")).run.id;

  rmSync(join(barn.project, "dir"), { recursive: true });
  symlinkSync("../outside", join(barn.project, "dir"));
  expect((await barn.call("review.revert", { runId: second })).conflicts).toMatchObject([{ path: "dir/b.txt" }]);
  expect(readdirSync(join(barn.scratch, "outside"))).toEqual(["c.txt"]);

  rmSync(join(barn.home, "snapshots"), { recursive: true });
  expect((await barn.call("review.revert", { runId: first })).conflicts).toMatchObject([
    { path: "a.txt", reason: expect.stringContaining("missing") },
  ]);
  expect(barn.read("a.txt")).toBe(changed(2));
});

test("a commit takes the run's files and leaves what else is staged", async () => {
  await using model = await scriptedModel(
    [change(2), runs("rm old.txt; echo x > 'new [1].txt'; echo x > out.log")],
    says("Change line two"),
  );
  await using barn = await openBarn({
    model,
    git: true,
    files: { "a.txt": text, "old.txt": "x", "other.txt": "x", ".gitignore": "*.log\n" },
  });
  barn.write("other.txt", "staged");
  barn.git("add", "other.txt");
  const runId = (await barn.prompt("Go")).run.id;
  expect((await barn.call("review.get", { runId })).canCommit).toBe(true);

  await barn.call("review.commit", { runId, ...(await barn.call("review.draftCommit", { runId })) });

  expect(barn.git("show", "--name-status", "--no-renames", "--format=%s")).toBe(
    "Change line two\n\nM\ta.txt\nA\tnew [1].txt\nD\told.txt\n",
  );
  expect(barn.git("status", "--short")).toBe("M  other.txt\n");
  expect((await barn.call("review.get", { runId })).canCommit).toBe(false);
});

test("pruning drops the objects of old runs, keeps those of recent ones, and says so", async () => {
  await using model = await scriptedModel([
    runs("echo 2 > a.txt"),
    says("ok"),
    runs("echo 4 > b.txt"),
    says("ok"),
    runs("touch c.txt"),
  ]);
  await using barn = await openBarn({ model, files: { "a.txt": "1\n", "b.txt": "3\n" } });
  const old = (await barn.prompt("One")).run.id;
  const recent = (await barn.prompt("Two")).run.id;
  await barn.restart();
  const store = join(barn.home, "snapshots", readdirSync(join(barn.home, "snapshots"))[0]!);
  const db = new Sqlite(join(barn.home, "barn.db"));
  db.prepare("UPDATE run SET startedAt = 0 WHERE id = ?").run(old);
  db.close();
  for (const path of readdirSync(store, { recursive: true })) utimesSync(join(store, String(path)), 1, 1);

  await barn.prompt("Three");

  expect(await barn.call("review.get", { runId: old })).toMatchObject({
    agents: [],
    notCovered: expect.arrayContaining([expect.stringContaining("pruned")]),
  });
  expect(barn.git("--git-dir", store, "cat-file", "--batch-all-objects", "--batch")).not.toMatch(/blob 2\n1\n/);
  await barn.call("review.revert", { runId: recent });
  expect(barn.files()).toEqual({ "a.txt": "2\n", "b.txt": "3\n", "c.txt": "" });
});

test.each([
  ["a file that the command also changes", "a.txt", changed(20)],
  ["a new file in a new folder", "fresh/deep/mine.txt", "mine"],
  ["a file in a folder that was made again", "dir/b.txt", "mine"],
  ["a file in an empty folder", "empty/mine.txt", "mine"],
])("a snapshot taken while the model thinks never hides the user's save of %s", async (_, path, content) => {
  // The snapshot that looks ahead gives no sign, so the model thinks for long enough.
  const thinks = () => new Promise((resolve) => setTimeout(resolve, 250));
  await using model = await scriptedModel([
    runs("touch first"),
    async () => (await thinks(), runs("mv dir old; mkdir dir; cp old/b.txt dir; rm -r old")),
    async () => {
      await thinks();
      barn.write(path, content);
      await thinks();
      return runs("sed -i s/line.30/new\\ 30/ a.txt");
    },
  ]);
  await using barn = await openBarn({ model, files: { "a.txt": text, "dir/b.txt": "b" } });
  mkdirSync(join(barn.project, "empty"));
  const runId = (await barn.prompt("Go")).run.id;

  await barn.call("review.revert", { runId });

  expect(barn.files()).toEqual({ "a.txt": text, "dir/b.txt": "b", [path]: content });
});

test("what a command puts into a folder that was empty is undone, and a fork gets what the user put into one", async () => {
  const thinks = () => new Promise((resolve) => setTimeout(resolve, 250));
  await using model = await scriptedModel(
    byPrompt({
      Goal: [
        runs("mkdir -p out/deep mine/deep"),
        async () => (await thinks(), runs("touch out/deep/made.txt")),
        async () => (await thinks(), barn.write("mine/deep/note.txt", "mine"), callsTools(task("a"))),
      ],
      "<a>": [runs("cp mine/deep/note.txt copy.txt")],
    }),
  );
  await using barn = await openBarn({ model, files: { "a.txt": "" } });
  const runId = (await barn.prompt("/goal go")).run.id;

  expect((await barn.call("review.revert", { runId })).reverted).toEqual(["copy.txt", "out/deep/made.txt"]);
  expect(barn.files()).toEqual({ "a.txt": "", "mine/deep/note.txt": "mine" });
});

test.runIf(process.platform === "linux")(
  "undo keeps what the user saved in a folder that was made just as the engine began to watch",
  async () => {
    const thinks = () => new Promise((resolve) => setTimeout(resolve, 400));
    await using model = await scriptedModel([
      runs("touch first"),
      async () => (await thinks(), barn.write("new/mine.txt", "typed"), runs("touch second")),
      says("done"),
    ]);
    await using barn = await openBarn({ model, files: { "a.txt": "" } });
    // A git that makes the folder right after it has listed those that there are.
    const git = `PATH=$USUAL; git "$@" || exit; case "$*" in *"--others --directory"*) mkdir -p new; sleep 0.05;; esac`;
    writeFileSync(join(barn.scratch, "git"), `#!/bin/sh\nUSUAL='${barn.env.PATH}'; ${git}`, { mode: 0o755 });
    barn.env.PATH = `${barn.scratch}:${barn.env.PATH}`;

    const { run } = await barn.prompt("Go.");
    await barn.call("review.revert", { runId: run.id });

    expect(barn.files()).toEqual({ "a.txt": "", "new/mine.txt": "typed" });
  },
);

test("undo covers the start of a background job, and review says that it covers no more", async () => {
  const command = "touch early.txt; sleep 60";
  await using model = await scriptedModel([callsTool("bash", { command, background: true }), says("done")]);
  await using barn = await openBarn({ model, files: { "a.txt": "" } });
  const runId = (await barn.prompt("Go.")).run.id;

  expect((await barn.call("review.get", { runId })).notCovered.join()).toContain(command);
  await barn.call("review.revert", { runId });
  expect(barn.files()).toEqual({ "a.txt": "" });
});

test.runIf(process.platform !== "win32")(
  "a private file stays private through a move, a merge, undo and redo",
  async () => {
    await using model = await scriptedModel(
      byPrompt({
        Goal: [runs("rm key"), callsTools(task("a"))],
        "<a>": [runs("mv token moved; rm run.sh; umask 077; echo new > made")],
      }),
    );
    const files = { key: "k", token: "t", "run.sh": "r" };
    await using barn = await openBarn({ model, files });
    for (const [path, mode] of Object.entries({ key: 0o600, token: 0o640, "run.sh": 0o700 }))
      chmodSync(join(barn.project, path), mode);
    const modes = () =>
      Object.keys(barn.files()).map(
        (path) => `${path} ${(statSync(join(barn.project, path)).mode & 0o777).toString(8)}`,
      );

    const runId = (await barn.prompt("/goal go")).run.id;
    expect(modes()).toEqual(["made 600", "moved 640"]);
    await barn.restart();
    await barn.call("review.revert", { runId });
    expect(modes()).toEqual(["key 600", "run.sh 700", "token 640"]);
    await barn.call("review.redo", { runId });
    expect(modes()).toEqual(["made 600", "moved 640"]);
  },
);

describe.each(["lead", "worker"])("undo of the %s's", (who) => {
  async function play(command: string, files: Record<string, string>, prepare = (_project: string) => {}) {
    await using model = await scriptedModel(
      byPrompt({ Goal: [who === "lead" ? runs(command) : callsTools(task("a"))], "<a>": [runs(command)] }),
    );
    const barn = await openBarn({ model, files });
    prepare(barn.project);
    const runId = (await barn.prompt("/goal go")).run.id;
    return Object.assign(barn, { undo: async () => (await barn.call("review.revert", { runId })).conflicts });
  }

  // This bites where the disk ignores case, as on macOS and Windows.
  test("rename that changes only case brings back the old names", async () => {
    const files = { "Readme.md": "r", "Src/a.txt": "a" };
    await using barn = await play("mv Readme.md x; mv x README.md; mv Src y; mv y src", files);
    expect(readdirSync(barn.project).sort()).toEqual(["README.md", "src"]);

    expect(await barn.undo()).toEqual([]);
    expect(readdirSync(barn.project).sort()).toEqual(["Readme.md", "Src"]);
    expect([barn.read("Readme.md"), barn.read("Src/a.txt")]).toEqual(["r", "a"]);
  });

  test.runIf(process.platform === "linux")("link from a folder's old case to its new one loses no file", async () => {
    await using barn = await play("mv Docs docs; ln -s docs Docs", { "Docs/a.txt": "a" });

    expect(await barn.undo()).toEqual([]);
    expect(barn.files()).toEqual({ "Docs/a.txt": "a" });
  });

  test("swap of files and folders is not stopped by an empty folder or a cache", async () => {
    const files = { a: "a", "d/b.py": "b", "d/__pycache__/b.pyc": "" };
    await using barn = await play("rm -r a d; mkdir -p a/empty; echo x > a/x; echo y > d", files);
    expect([barn.read("a/x"), barn.read("d")]).toEqual(["x\n", "y\n"]);

    expect(await barn.undo()).toEqual([]);
    expect([barn.read("a"), barn.read("d/b.py")]).toEqual(["a", "b"]);
  });

  test.runIf(process.platform !== "win32")("removal of a private folder brings it back private", async () => {
    await using barn = await play("rm -r etc", { "etc/keys/a.txt": "a" }, (project) =>
      chmodSync(join(project, "etc/keys"), 0o700),
    );
    expect(barn.files()).toEqual({});

    expect(await barn.undo()).toEqual([]);
    expect(statSync(join(barn.project, "etc/keys")).mode & 0o777).toBe(0o700);
  });
});
