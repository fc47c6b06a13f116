import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { openBarn } from "../support/barn.ts";
import { edits, meeting, runs, task } from "../support/crew.ts";
import { byPrompt, callsTool, callsTools, says, scriptedModel } from "../support/scripted-model.ts";

const numbered = (count: number) => Array.from({ length: count }, (_, n) => `line ${n}\n`).join("");
const resultOf = (model, name: string, step = 0) =>
  model.requests.findLast(({ prompts }) => prompts[0].includes(`<${name}>`)).allResults[step];
const unconfined = { sandbox: { enabled: false } };

describe.each([true, false])("with git: %s", (git) => {
  test("new, deleted, renamed, binary, linked and executable files merge, beside what the user did meanwhile", async () => {
    const script =
      "mv old.txt new.txt; rm gone.txt; printf 'a\\0b' > blob.bin; chmod +x run.sh; ln -s new.txt link; rm -r dir; echo now > dir; sed -i s/^line.1$/worker/ moved.txt";
    await using model = await scriptedModel(
      byPrompt({
        Goal: [callsTools(task("a"))],
        "<a>": [
          runs(script),
          () => {
            barn.write("old.txt", numbered(20).replace("line 9", "user"));
            barn.write("run.sh", "echo edited\r\n");
            renameSync(join(barn.project, "moved.txt"), join(barn.project, "elsewhere.txt"));
            return says("done");
          },
        ],
      }),
    );
    const files = {
      "old.txt": numbered(20),
      "gone.txt": "x",
      "run.sh": "echo hi\r\n",
      "dir/in.txt": "y",
      "moved.txt": numbered(3),
      ".gitattributes": "* text eol=lf\n",
    };
    await using barn = await openBarn({ model, git, files });

    expect((await barn.prompt("/goal go")).tasks).toMatchObject([{ status: "done" }]);

    expect(barn.files()).toEqual({
      ".gitattributes": "* text eol=lf\n",
      "new.txt": numbered(20).replace("line 9", "user"),
      "blob.bin": "a\0b",
      "run.sh": "echo edited\r\n",
      dir: "now\n",
      "elsewhere.txt": "line 0\nworker\nline 2\n",
    });
    expect(statSync(join(barn.project, "run.sh")).mode & 0o100).toBeTruthy();
    expect(readlinkSync(join(barn.project, "link"))).toBe("new.txt");
  });

  test("a fork has the live files, .env and dependencies; git shows only the worker's changes; a monorepo sees the fork's code", async () => {
    const command =
      'echo \'module.exports = "forked"\' > packages/lib/index.js; node -p \'require("lib") + require("dep")\'; sh env.sh; cat draft.txt; git status --short; git diff --stat';
    await using model = await scriptedModel(byPrompt({ Goal: [callsTools(task("a"))], "<a>": [runs(command)] }));
    const files = {
      ".gitignore": "node_modules/\n.env\n",
      ".env": "COLOUR=red\n",
      "env.sh": ". ./.env; echo colour-$COLOUR",
      "packages/lib/index.js": 'module.exports = "original"',
      "node_modules/dep/index.js": 'module.exports = "-dep"',
    };
    await using barn = await openBarn({ model, git, files });
    symlinkSync("../packages/lib", join(barn.project, "node_modules/lib"));
    barn.write("draft.txt", "uncommitted\n");

    const report = await barn.prompt("/goal go");

    expect(resultOf(model, "a")).toMatch(
      /forked-dep\ncolour-red\nuncommitted\n M packages\/lib\/index.js\n packages\/lib\/index.js \| 2/,
    );
    expect(report.tasks[0]!.files).toEqual(["packages/lib/index.js"]);
  });
});

test("the project's own path means the fork, in file tools and commands", async () => {
  await using model = await scriptedModel(
    byPrompt({
      Goal: [callsTools(task("a"))],
      "<a>": [
        () => callsTool("write", { path: `${barn.project}/a.txt`, content: "one\n" }),
        () => runs(`cd ${barn.project} && cat "${barn.project}/a.txt" > ${barn.project}/b.txt`),
        () => says(`The project had: [${Object.keys(barn.files())}]`),
      ],
    }),
  );
  await using barn = await openBarn({ model });
  await barn.prompt("/goal go");
  expect(model.requests.at(-1)!.toolResults[0]).toContain("The project had: []");
  expect(barn.files()).toEqual({ "a.txt": "one\n", "b.txt": "one\n" });
});

test("a real npm install in a fork, even unconfined, leaves the project's and a sibling's packages alone", async () => {
  const meet = meeting(2);
  await using model = await scriptedModel(
    byPrompt({
      Goal: [callsTools(task("a"), task("b"))],
      "<a>": [
        runs("npm install --offline --no-audit --install-links ./next && sh patch.sh; cat node_modules/dep/index.js"),
        meet(),
      ],
      "<b>": [runs("touch b.txt"), meet(runs("cat node_modules/dep/index.js node_modules/other/index.js"))],
    }),
  );
  const manifest = (name, version, more = {}) => JSON.stringify({ name, version, ...more });
  const files = {
    "package.json": manifest("app", "1.0.0", { dependencies: { dep: "1", other: "1" } }),
    "node_modules/dep/package.json": manifest("dep", "1.0.0"),
    "node_modules/dep/index.js": "dep-one\n",
    "node_modules/other/package.json": manifest("other", "1.0.0"),
    "node_modules/other/index.js": "other-one\n",
    "next/package.json": manifest("dep", "2.0.0"),
    "patch.sh": "echo broken > node_modules/other/index.js",
    "next/index.js": "dep-two\n",
  };
  await using barn = await openBarn({ model, files, config: unconfined });

  const report = await barn.prompt("/goal go");

  expect(resultOf(model, "a")).toContain("dep-two");
  expect(resultOf(model, "b", 1)).toContain("dep-one\nother-one");
  expect(barn.read("node_modules/dep/index.js") + barn.read("node_modules/other/index.js")).toBe(
    "dep-one\nother-one\n",
  );
  expect(report.remarks.join()).toContain("install command");
});

test("a fork is reused clean, and clearing it follows no link", async () => {
  await using model = await scriptedModel(
    byPrompt({
      Goal: [callsTools(task("a")), callsTools(task("b"))],
      "<a>": [
        () =>
          runs(
            `mkdir -p node_modules; ln -s ${barn.scratch}/outside node_modules/out; echo x > node_modules/stale; git commit -qam x --allow-empty`,
          ),
      ],
      "<b>": [runs("touch b.txt; ls node_modules; git status --short")],
    }),
  );
  await using barn = await openBarn({
    model,
    files: { "../outside/precious.txt": "keep", "node_modules/dep/index.js": "keep" },
    config: unconfined,
  });

  await barn.prompt("/goal go");

  expect(readdirSync(join(barn.home, "forks"))).toHaveLength(1);
  expect(resultOf(model, "b").trim()).toBe("dep\n?? b.txt");
  expect(barn.read("../outside/precious.txt") + barn.read("node_modules/dep/index.js")).toBe("keepkeep");
});

test("ignored files that a worker writes come back, and our own links never do", async () => {
  await using model = await scriptedModel(
    byPrompt({
      Goal: [callsTools(task("a"))],
      "<a>": [
        runs(
          "echo worker >> local.ini; mkdir gen; echo made > gen/out.js; echo worker > dist/app.js; printf 'local.ini\\ngen/\\ndist/\\n' > .gitignore",
        ),
        () => {
          barn.write("local.ini", "user\nb\nc\n");
          barn.write("dist/app.js", "user's build");
          return says("done");
        },
      ],
    }),
  );
  const files = {
    ".gitignore": "local.ini\ngen/\ndist/\nvendor/\n",
    "local.ini": "a\nb\nc\n",
    "dist/app.js": "old",
    "vendor/pkg/a.go": "go",
  };
  await using barn = await openBarn({ model, git: true, files });

  const report = await barn.prompt("/goal go");

  expect(report.tasks[0]!.files.toSorted()).toEqual([".gitignore", "gen/out.js", "local.ini"]);
  expect(barn.files()).toMatchObject({
    "local.ini": "user\nb\nc\nworker\n",
    "gen/out.js": "made\n",
    "dist/app.js": "user's build",
  });
  const kept = /Kept in (.*)\.$/.exec(report.remarks[0]!)![1]!;
  expect(readFileSync(join(kept, "dist/app.js"), "utf8")).toBe("worker\n");
});

test("files in a nested repository, and tracked files that are also ignored, reach the fork and merge back", async () => {
  await using model = await scriptedModel(
    byPrompt({ Goal: [callsTools(task("a"))], "<a>": [runs("echo two >> sub/a.txt; echo two >> kept.log")] }),
  );
  await using barn = await openBarn({ model, git: true, files: { ".gitignore": "*.log\n", "kept.log": "one\n" } });
  barn.git("add", "-f", "kept.log");
  barn.write("sub/a.txt", "one\n");
  barn.git("init", "-q", "sub");

  await barn.prompt("/goal go");

  expect(barn.files()).toMatchObject({ "sub/a.txt": "one\ntwo\n", "kept.log": "one\ntwo\n" });
  expect(existsSync(join(barn.project, "sub/.git/HEAD"))).toBe(true);
});

test("a worker's empty folders arrive, and the history of each repository that it made is kept and named", async () => {
  const script = `mkdir -p logs/old db/new; git init -q bare; git init -q tmp/lib; echo a > tmp/lib/a.txt
    for dir in src lib; do git init -q $dir; echo a > $dir/a.txt; git -C $dir add .; git -C $dir commit -qm "In $dir"; done`;
  await using model = await scriptedModel(byPrompt({ Goal: [callsTools(task("a"))], "<a>": [runs("sh make.sh")] }));
  const files = { "make.sh": script, "src/a.txt": "a\n", ".gitignore": "tmp\n" };
  await using barn = await openBarn({ model, files, config: { ...unconfined, protected: ["db/**"] } });

  const { remarks } = await barn.prompt("/goal go");

  expect(barn.files()).toEqual({ ...files, "lib/a.txt": "a\n", "tmp/lib/a.txt": "a\n" });
  expect(["logs/old", "db"].map((path) => existsSync(join(barn.project, path)))).toEqual([true, false]);
  const [, names, kept] = /not its history: (.*)\. Kept in (.*)\.$/m.exec(remarks.join("\n"))!;
  expect(names).toBe("bare/.git, lib/.git, src/.git, tmp/lib/.git");
  expect(barn.git("-C", join(kept, "src"), "log", "--format=%s")).toBe("In src\n");
});

test.runIf(process.platform === "linux")(
  "a private file stays private, and a stash and a name that is not UTF-8 are kept",
  async () => {
    const script = `echo stashed > a.txt; git stash -q; (umask 077; echo key > id); echo odd > "$(printf 'caf\\351')"`;
    await using model = await scriptedModel(byPrompt({ Goal: [callsTools(task("a"))], "<a>": [runs("sh make.sh")] }));
    await using barn = await openBarn({ model, files: { "make.sh": script, "a.txt": "a\n" }, config: unconfined });

    const { remarks } = await barn.prompt("/goal go");

    expect(statSync(join(barn.project, "id")).mode & 0o777).toBe(0o600);
    expect(remarks).toEqual([expect.stringContaining("stashed"), expect.stringContaining("not UTF-8")]);
    const kept = /Kept in (.*)\.$/.exec(remarks[0])![1];
    expect(barn.git("-C", kept, "show", "stash:a.txt")).toBe("stashed\n");
    expect(readFileSync(Buffer.from(`${kept}/caf\xe9`, "latin1"), "utf8")).toBe("odd\n");
  },
);

test("no merge carries what a command did to a protected file or a config folder", async () => {
  await using model = await scriptedModel(byPrompt({ Goal: [callsTools(task("a"))], "<a>": [runs("sh make.sh")] }));
  const files = {
    "make.sh": "echo x > db/1.sql; mkdir .barn; echo {} > .barn/config.json; echo x > fine.txt",
    "db/1.sql": "old",
  };
  await using barn = await openBarn({ model, files, config: { ...unconfined, protected: ["db/**"] } });

  const report = await barn.prompt("/goal go");

  expect(barn.files()).toEqual({ ...files, "fine.txt": "x\n" });
  expect(report.remarks.join()).toMatch(/Not merged.*db\/1.sql/);
});

test("a file that one side deleted and the other changed goes back to the worker, with its side beside it", async () => {
  await using model = await scriptedModel(
    byPrompt({
      Goal: [callsTools(task("a"))],
      "<a>": [
        runs("rm a.txt"),
        () => (barn.write("a.txt", "the user's"), says("done")),
        says("I looked away."),
        runs("rm a.txt.barn-conflict"),
      ],
    }),
  );
  await using barn = await openBarn({ model, files: { "a.txt": "old" } });
  expect((await barn.prompt("/goal go")).tasks).toMatchObject([{ status: "done", files: [] }]);
  expect(barn.files()).toEqual({ "a.txt": "the user's" });
});

test("in a home folder nothing is snapshotted: workers edit in place, and the run says what undo misses", async () => {
  await using model = await scriptedModel(
    byPrompt({ Goal: [callsTools(task("a"))], "<a>": [edits("a.txt", "old", "new"), runs("touch b.txt")] }),
  );
  await using barn = await openBarn({ model, files: { "../home/a.txt": "old" } });
  const project = await barn.call("project.open", { path: barn.env.HOME });
  const session = await barn.call("session.create", { projectId: project.id, mode: "auto" });

  const { run } = await barn.prompt("/goal go", { sessionId: session.id });

  expect((await barn.call("review.get", { runId: run.id })).notCovered.join()).toContain("home folder");
  expect(await barn.call("review.revert", { runId: run.id })).toEqual({ reverted: ["a.txt"], conflicts: [] });
  expect(barn.read("../home/a.txt")).toBe("old");
});

test("a Python environment in a fork points at the fork's code", async () => {
  await using model = await scriptedModel(
    byPrompt({ Goal: [callsTools(task("a"))], "<a>": [runs("echo forked > src/app.py; .venv/bin/tool")] }),
  );
  await using barn = await openBarn({ model, files: { "src/app.py": "original" } });
  mkdirSync(join(barn.project, ".venv"));
  barn.write(".venv/lib/python3.12/site-packages/app.pth", `${barn.project}/src`);
  barn.write(
    ".venv/bin/tool",
    `#!/bin/sh\ncat "$(cat ${barn.project}/.venv/lib/python3.12/site-packages/app.pth)/app.py"`,
  );
  chmodSync(join(barn.project, ".venv/bin/tool"), 0o755);

  await barn.prompt("/goal go");

  expect(resultOf(model, "a")).toContain("forked");
});

test("a fork that was made ready ahead still starts from the live files, and what a job writes late is merged", async () => {
  const thinks = () => new Promise((resolve) => setTimeout(resolve, 300));
  await using model = await scriptedModel(
    byPrompt({
      Goal: [callsTools(task("a")), callsTools(task("b")), callsTools(task("c"))],
      "<a>": [runs("touch a.txt")],
      "<b>": [
        async () => (await thinks(), barn.write("live.txt", "typed just now"), runs("cp live.txt b.txt")),
        callsTool("bash", { command: "sleep 1.2; touch late.txt", background: true }),
        async () => (
          await thinks(),
          await barn.event("job.updated", ({ job }) => job.status === "exited"),
          says("done")
        ),
      ],
      "<c>": [async () => (await thinks(), says("Nothing to change."))],
    }),
  );
  await using barn = await openBarn({ model, files: { "live.txt": "old" } });

  await barn.prompt("/goal go");

  expect(barn.files()).toEqual({
    "a.txt": "",
    "b.txt": "typed just now",
    "live.txt": "typed just now",
    "late.txt": "",
  });
  const db = new Sqlite(join(barn.home, "barn.db"), { readonly: true });
  expect(db.prepare("SELECT sessionId FROM fork").all()).toEqual([{ sessionId: null }]);
  db.close();
});
