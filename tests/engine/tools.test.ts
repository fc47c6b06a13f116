import { chmodSync, existsSync, linkSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { applyPatch, parsePatch } from "diff";
import { describe, expect, test } from "vitest";
import { callsTool } from "../support/scripted-model.ts";
import { openWorkbench } from "../support/tool-calls.ts";

const numbered = (count: number) => Array.from({ length: count }, (_, at) => `line ${at + 1}\n`).join("");
const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
const PDF = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 38>> stream
BT /F 12 Tf 20 99 Td (Hay bales) Tj ET
endstream endobj
trailer <</Root 1 0 R>>`;

describe("files", () => {
  test("write erases nothing unseen: not an unread page, nor a change that an edit passed over", async () => {
    await using barn = await openWorkbench({ files: { "long.txt": numbered(2500), "a.txt": "one\n" } });
    await barn.use("read", { path: "long.txt" });
    expect((await barn.use("write", { path: "long.txt", content: "x" })).output).toContain("have not seen");
    await barn.use("read", { path: "long.txt", offset: 2001 });
    await barn.restart();
    expect((await barn.use("write", { path: "long.txt", content: "x" })).status).toBe("done");

    await barn.use("read", { path: "a.txt" });
    barn.write("a.txt", "one\nthe user's\n");
    const edit = await barn.use("edit", { path: "./a.txt", old_string: "one", new_string: "1" });
    expect(edit.diff).toBe("--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n-one\n+1\n the user's\n");
    await barn.use("write", { path: "a.txt", content: "x" });
    expect(barn.files()).toEqual({ "long.txt": "x", "a.txt": "1\nthe user's\n" });
  });

  test("the diff of a change applies to the old file, and a miss is placed, however far down", async () => {
    await using barn = await openWorkbench({ files: { long: numbered(30_000) } });
    await barn.use("read", { path: "long" });
    const edits = [
      ["line 1\nline 2\n", ""],
      ["line 20000\n", "a\n\nb\n"],
      ["line 30000\n", "end"],
      ["ne 77\nli", ""],
    ];
    for (const [old_string, new_string] of edits) {
      const before = barn.read("long");
      const { diff } = await barn.use("edit", { path: "long", old_string, new_string });
      const { oldStart, lines } = parsePatch(diff!)[0]!.hunks[0]!;
      expect([applyPatch(before, diff!), before.split("\n")[oldStart - 1]]).toEqual([
        barn.read("long"),
        lines[0]!.slice(1),
      ]);
    }
    const miss = await barn.use("edit", { path: "long", old_string: "  line 25000\n  line 25001", new_string: "x" });
    expect(miss.output).toContain(`${barn.read("long").split("\n").indexOf("line 25000") + 1}\tline 25000`);
  });

  test("hard links and modes survive, and a read-only file is left alone", async () => {
    await using barn = await openWorkbench({ files: { a: "one", locked: "one" } });
    const at = (name: string) => join(barn.project, name);
    linkSync(at("a"), at("b"));
    chmodSync(at("a"), 0o640);
    chmodSync(at("locked"), 0o444);
    for (const path of ["a", "locked"]) {
      await barn.use("read", { path });
      await barn.use("edit", { path, old_string: "one", new_string: "two" });
    }
    expect(barn.files()).toEqual({ a: "two", b: "two", locked: "one" });
    expect(statSync(at("a")).mode & 0o777).toBe(0o640);
  });

  test("read gives images, PDF text and folders, and refuses what would hang or poison a chat", async () => {
    const files = { "shot.dat": PNG, "cut.png": PNG.subarray(0, 40), "doc.pdf": PDF, "src/a.tsx": "" };
    const config = { provider: { mock: { models: { m: { vision: true } } } } };
    await using barn = await openWorkbench({ files, config });
    await barn.bash("mkfifo pipe");
    const read = (path: string) => barn.use("read", { path });
    expect((await read("shot.dat")).images).toEqual([{ mime: "image/png", data: PNG.toString("base64") }]);
    expect((await read("cut.png")).output).toContain("cut short");
    expect((await read("doc.pdf")).output).toContain("Hay bales");
    expect((await read("src")).output).toContain("a.tsx");
    expect((await read("src/a.ts")).output).toBe("src/a.ts does not exist. In its folder: a.tsx.");
    expect((await read("pipe")).output).toContain("not a regular file");
  });

  test("searches take odd patterns and names, and leave out what the rules deny", async () => {
    const files = {
      ".gitignore": "dist/**\n",
      "dist/x.js": "call(1)",
      "app/(a)/[id]/p.ts": "call(2)\r\n",
      "keys/k.ts": "call(3)",
    };
    await using barn = await openWorkbench({ files, config: { permission: { read: { deny: ["keys/"] } } } });
    const grep = async (input) => (await barn.use("grep", input)).output;
    expect(await grep({ pattern: "call(", glob: "*.{js,ts}" })).toMatch(
      /^app\/\(a\)\/\[id\]\/p.ts:1:call\(2\)\n\[Left out 1 file/,
    );
    expect(await grep({ pattern: "(?<=call.)\\d", path: "dist" })).toBe("dist/x.js:1:call(1)");
    expect(await grep({ pattern: "2\\)$", output_mode: "files_with_matches" })).toBe("app/(a)/[id]/p.ts");
    for (const pattern of ["app/(a)/[id]/*.ts", "**/(a)/**", "p.ts", `${barn.project}/app/**`]) {
      expect((await barn.use("glob", { pattern })).output).toBe("app/(a)/[id]/p.ts");
    }
    expect((await barn.use("glob", { pattern: "../*" })).status).toBe("refused");
  });

  test("other harnesses' names for tools and parameters are understood, and a wrong call is explained", async () => {
    await using barn = await openWorkbench({ files: { "a.txt": numbered(5) } });
    expect((await barn.use("Read_File", { file_path: "a.txt", offset: "2", limit: 1 })).output).toMatch(
      /^2\tline 2\n\[/,
    );
    await barn.use("edit", { filePath: "a.txt", oldText: "line", new_str: "", replaceAll: "True" });
    expect(barn.read("a.txt")).toBe(" 1\n 2\n 3\n 4\n 5\n");
    expect((await barn.use("TodoWrite", { todos: '[{"content":"a","status":"in-progress"}]' })).output).toBe(
      "0 of 1 completed.",
    );
    expect((await barn.use("write", { path: "a.txt" })).output).toBe("write did not run: content is missing.");
    expect((await barn.use("plough", {})).output).toContain("Your tools: read, write");
  });

  test("a skill's body is loaded on demand, and its folder can be read", async () => {
    const files = {
      "~/skills/ship/SKILL.md": "---\ndescription: Ships it\n---\nSee steps.md",
      "~/skills/ship/steps.md": "Tag it",
    };
    await using barn = await openWorkbench({ files });
    expect((await barn.use("skill", { name: "Ship" })).output).toContain("See steps.md");
    expect(JSON.stringify(barn.model.requests[0]!.body)).toMatch(/^(?!.*See steps).*ship: Ships it/);
    expect((await barn.bash("cat ~/.barn/skills/ship/steps.md")).output).toBe("Tag it");
  });
});

describe.each([true, false])("bash, with sandbox.enabled %s", (enabled) => {
  const config = { sandbox: { enabled } };
  const holder = "setsid flock lock sh -c 'echo up; sleep 60' & flock lock2 sleep 60";
  const isFree = "flock -w 5 lock true && flock -w 5 lock2 echo free";

  test("both streams arrive in order, also by name, and long output is saved", async () => {
    await using barn = await openWorkbench({ config });
    expect((await barn.bash("echo 1; echo 2 > /dev/stderr; echo 3; exit 4")).output).toBe("1\n2\n3\n[Exit code 4.]");
    const path = /All of it is in (\S+),/.exec((await barn.bash("seq 100000")).output)![1];
    expect((await barn.use("read", { path, offset: 50000, limit: 1 })).output).toContain("50000\t50000");
    expect((await barn.bash(`cat <<E | wc -c\n${"x".repeat(200_000)}\nE`)).output.trim()).toBe("200001");
  });

  test.runIf(process.platform === "linux")("a stop ends the whole tree, even what left the process group", async () => {
    await using barn = await openWorkbench({ config });
    barn.replies.push(callsTool("bash", { command: holder }));
    const run = await barn.start("Serve.");
    await barn.event("part.updated", ({ part }) => part.type === "tool" && part.output.includes("up"));
    await barn.call("session.stop", { sessionId: barn.sessionId });
    await barn.call("run.finished", { runId: run.id });
    expect((await barn.bash(isFree)).output).toBe("free");
  });

  test("a background job outlives its call, and the agent and the user can read and stop it", async () => {
    await using barn = await openWorkbench({ config });
    expect((await barn.bash("echo listening; sleep 60", { background: true })).output).toMatch(
      /^listening\n.*is running/,
    );
    const [job] = await barn.call("job.list", { sessionId: barn.sessionId });
    expect(await barn.call("job.output", { jobId: job!.id })).toBe("listening\n");
    await barn.call("job.stop", { jobId: job!.id });
    expect((await barn.use("job", { id: job!.id })).output).toContain("is stopped");
  });

  test("commands get the user's environment, without keys or the app's own variables", async () => {
    const env = {
      OPENAI_API_KEY: "k",
      ELECTRON_RUN_AS_NODE: "1",
      npm_execpath: "npm",
      MINE: "kept",
      PATH: "/app/node_modules/.bin:/usr/bin:/bin",
    };
    await using barn = await openWorkbench({ config, env });
    const { output } = await barn.bash('echo "$OPENAI_API_KEY$ELECTRON_RUN_AS_NODE$npm_execpath$MINE $PATH"');
    expect(output).toBe("kept /usr/bin:/bin");
  });
});

describe("permissions", () => {
  test("a question shows the diff or the rule, and each answer does what it says", async () => {
    const answers: any[] = [
      { kind: "reject", comment: "Use tabs" },
      { kind: "allow", scope: "session" },
      { kind: "allow", scope: "always" },
    ];
    const asked: any[] = [];
    const files = { ".barn/config.json": '{\n  // ours\n  "permission": { "bash": { "allow": ["rm *"] } }\n}\n' };
    const answer = (question) => (asked.push(question), answers.shift() ?? { kind: "reject" });
    await using barn = await openWorkbench({ mode: "ask", files, answer });

    expect((await barn.use("write", { path: "a", content: "x\n" })).output).toContain("Use tabs");
    await barn.use("write", { path: "a", content: "x\n" });
    await barn.use("edit", { path: "a", old_string: "x", new_string: "y" });
    await barn.bash("mkdir one && touch 'b*'");
    await barn.restart();
    await barn.bash("mkdir two");
    await barn.bash("rm a");

    expect(asked.map(({ rules }) => rules)).toEqual([
      ["edit: a"],
      ["edit: a"],
      ["bash: mkdir *", "bash: touch b[*]"],
      ["bash: rm a"],
    ]);
    expect(asked[0].diff).toContain("+x");
    expect(barn.read(".barn/config.json")).toContain("// ours");
    expect([barn.read("a"), existsSync(join(barn.project, "two"))]).toEqual(["y\n", true]);
    const audit = await barn.call("audit.list", { sessionId: barn.sessionId });
    expect(audit.map(({ decision }) => decision).reverse()).toEqual([
      "rejected",
      "approved",
      "allowed",
      "approved",
      "allowed",
      "rejected",
    ]);
  });

  test("a switch to Safe while a question is open outranks its answer", async () => {
    await using barn = await openWorkbench({ mode: "ask", answer: () => undefined });
    const result = barn.bash("touch a");
    const { question } = await barn.event("question.asked");
    await barn.call("session.update", { sessionId: barn.sessionId, mode: "safe" });
    await barn.call("question.answer", { questionId: question.id, answer: { kind: "allow", scope: "once" } });
    expect([(await result).status, barn.files()]).toEqual(["refused", {}]);
  });

  test("only the user's own rule for that path opens a guarded place", async () => {
    const files = { ".env": "A=1", ".barn/config.json": '{"permission": {"read": {"allow": [".env"]}}}' };
    const config = { permission: { edit: { allow: ["*", ".barn/skills/*"] } } };
    await using barn = await openWorkbench({ files, config, engine: { trust: true } });
    symlinkSync("../nowhere", join(barn.project, "dangling"));
    const written = async (path: string) => (await barn.use("write", { path, content: "x" })).status;
    expect([await written(".barn/skills/a.md"), await written(".barn/agent/a.md"), await written("dangling")]).toEqual([
      "done",
      "refused",
      "refused",
    ]);
    expect((await barn.use("read", { path: ".env" })).status).toBe("refused");
  });

  test.runIf(process.platform === "linux")(
    "the sandbox confines a script, while git commit and the temporary folder work",
    async () => {
      const attempts = [
        "../new",
        "~/new",
        ".git/hooks/pre-commit",
        ".git/config",
        ".barn/config.json",
        "db/1.sql",
        "src/x.lock",
        "fine",
      ];
      const script = `${attempts.map((path) => `(echo >> ${path}) 2>/dev/null && echo wrote ${path}`).join("\n")}
      cat ~/.barn/config.json ~/.barn/barn.db 2>/dev/null
      rm "$(mktemp)" && git add -A && git commit -qm Work && echo committed`;
      const files = { "try.sh": script, "db/1.sql": "", "src/x.lock": "", ".barn/config.json": "{}" };
      const config = { sandbox: { required: true }, protected: ["db/**", "*.lock"] };
      const asked: any[] = [];
      const answer = (question) => (asked.push(question.reason), { kind: "allow", scope: "once" } as const);
      await using barn = await openWorkbench({ files, config, git: true, answer });

      expect((await barn.bash("sh try.sh")).output).toBe("wrote fine\ncommitted");
      await barn.bash("echo ok > ../approved");
      await barn.bash("git config a.b c", { unsandboxed: true });
      expect(readFileSync(join(barn.scratch, "approved"), "utf8") + barn.git("config", "a.b")).toBe("ok\nc\n");
      expect(asked).toEqual([`${barn.scratch}/approved is outside the project.`, "It would run outside the sandbox."]);
    },
  );

  test.runIf(process.platform === "linux")(
    "Full-auto does not start without a sandbox, and names the ways on",
    async () => {
      await using barn = await openWorkbench({
        config: { sandbox: { required: true } },
        env: { PATH: "/nonexistent" },
      });
      await expect(barn.start("Go.")).rejects.toThrow(/bubblewrap is not installed.*--no-sandbox.*sandbox\.required/);
    },
  );
});

test("a private chat's audit entries keep its commands and paths, and lose its words", async () => {
  await using barn = await openWorkbench({
    files: { "a.txt": "" },
    answer: () => ({ kind: "reject", comment: "secret reason" }),
  });
  const { id: sessionId } = await barn.call("session.create", {
    projectId: barn.projectId,
    mode: "ask",
    private: true,
  });
  barn.replies.push(
    callsTool("todowrite", { todos: [{ content: "secret plan", status: "in_progress" }] }),
    callsTool("grep", { pattern: "secret word" }),
    callsTool("read", { path: "a.txt" }),
    callsTool("bash", { command: "touch b" }),
  );
  await barn.prompt("Go.", { sessionId });
  expect(JSON.stringify(await barn.call("audit.list", {})).match(/secret/g)).toHaveLength(3);

  await barn.restart();

  expect((await barn.call("audit.list", {})).map(({ subject }) => subject)).toEqual(["touch b", "a.txt", "", ""]);
  await barn.engine.close();
  expect(readFileSync(join(barn.home, "barn.db"), "latin1")).not.toMatch(/secret (plan|word|reason)/);
});

test("an agent with every tool but one cannot use that one", async () => {
  const files = { "~/agent/careful.md": '---\nmode: primary\ntools:\n  "*": true\n  Bash: false\n---\nBe careful.' };
  await using barn = await openWorkbench({ files, agent: "careful" });

  await barn.bash("touch made");
  await barn.use("write", { path: "a.txt", content: "a" });

  expect(barn.files()).toEqual({ "a.txt": "a" });
});
