import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runBarn } from "../support/cli.ts";
import { edits, meeting, pins, task } from "../support/crew.ts";
import { byPrompt, call, callsTool, callsTools, never, says, scriptedModel } from "../support/scripted-model.ts";
import { keys, openTerminal, pasted } from "../support/terminal.ts";
import { makeYard } from "../support/yard.ts";

const { enter, escape, tab, up, down, ctrlC } = keys;
const IDLE = /\n\n─+\n› *\n─+\n.*$/;

test("on a first launch, the wizard connects a server, and Markdown streams into the scrollback", async () => {
  const hold = Promise.withResolvers<void>();
  const answer =
    "# Plan\n\nUse **oak**:\n\n```js\nconst beams = 4;\n```\n\n| part | size |\n| - | - |\n| 梁 | 4 |\n\n- [x] one\n- two\x1b[2J";
  await using model = await scriptedModel(({ prompts }) =>
    prompts[0] === "How?" ? { text: answer, hold: hold.promise } : says("ok"),
  );
  using yard = makeYard({ model, config: { model: undefined, provider: { mock: undefined } } });
  await using tty = openTerminal(yard);

  await tty.see("a server's address:");
  tty.type(`${model.origin}/v1`, enter);
  await tty.see("API key");
  tty.type("secret-hay", enter);
  await tty.see(/Ask · \S+\/m · build/);
  tty.type("How?", enter);
  await tty.see(/• two[^]*thinking · 0:\d\d · 0 tokens · Esc stops/);
  hold.resolve();
  await tty.see(/context 110/);

  expect(tty.text()).toContain(
    "› How?\n\nPlan\n\nUse oak:\n\n  const beams = 4;\n\npart  size\n────  ────\n梁    4\n\n[x] one\n• two\ufffd[2J\n",
  );
  expect(tty.raw()).toContain("\x1b[35mconst");
  expect(tty.text()).not.toContain("secret-hay");
  expect(readFileSync(join(yard.home, "auth.json"), "utf8")).toContain("secret-hay");
});

test("a question shows its diff; a typed comment rejects it, and Always saves the rule", async () => {
  const edit = (colour) => callsTool("edit", { path: "a.txt", old_string: "bare", new_string: colour });
  await using model = await scriptedModel([
    edits("a.txt", "bare", "pink"),
    edit("red"),
    callsTool("bash", { command: "sh make.sh" }),
    says("Painted."),
  ]);
  using yard = makeYard({ model, files: { "a.txt": "bare\n", "make.sh": "echo built" } });
  await using tty = openTerminal(yard);
  await tty.see(IDLE);

  tty.type("Paint it", enter);
  await tty.see(/-bare\n\+pink[^]*Yes, once/);
  tty.type("Barns are red", enter);
  await tty.see(/\+red[^]*Yes, once/);
  tty.type(enter);
  await tty.see(/\$ sh make.sh[^]*Always: .*make.sh/);
  tty.type(down, down, enter);
  await tty.see(/● bash sh make.sh\n {2}built[^]*Painted\./);

  expect(model.requests[1]!.toolResults[1]).toContain("Barns are red");
  expect(yard.read("a.txt")).toBe("red\n");
  expect(yard.read(".barn/config.json")).toContain("make.sh");
});

test("Esc interrupts, Tab switches mode, and Ctrl+C exits with the terminal restored", async () => {
  await using model = await scriptedModel([
    { text: "Let me thi", hold: never },
    callsTool("bash", { command: "echo begun; sleep 60" }),
  ]);
  using yard = makeYard({ model });
  await using tty = openTerminal(yard, [], { after: "stty -a" });
  await tty.see(IDLE);

  tty.type("Go", enter);
  await tty.see("Let me thi");
  tty.type(escape);
  await tty.see("Stopped by the user.");
  tty.type(tab);
  await tty.see("Full-auto ·");
  tty.type("Again", enter);
  await tty.see(/begun\n/);
  tty.type(ctrlC);

  expect(await tty.exited).toBe(0);
  await tty.see(/Continue with: barn --session \w+[^]* icanon [^]* echo /);
  expect(tty.terminal.modes.bracketedPasteMode).toBe(false);
  expect(tty.text()).not.toContain("──");
});

test("a goal shows its todos and a row for each worker, then the report; /diff and /undo follow", async () => {
  const meet = meeting(3);
  const todos = [
    { content: "Look", status: "completed" },
    { content: "Build both", status: "in_progress" },
  ];
  const writer = (path) => [callsTool("write", { path, content: "oak\n" }), meet()];
  await using model = await scriptedModel(
    byPrompt({
      Goal: [pins("test -f a.txt"), callsTools(call("todowrite", { todos }), task("frame"), task("walls"))],
      "<frame>": writer("a.txt"),
      "<walls>": writer("b.txt"),
    }),
  );
  using yard = makeYard({ model });
  await using tty = openTerminal(yard, ["--mode", "auto"]);
  await tty.see(IDLE);

  tty.type("/goal raise the barn", enter);
  await tty.see(
    /Plan █████░░░░░ 1\/2\n {2}✓ Look\n {2}▸ Build both\n.* general: frame +thinking\n.* general: walls +thinking\n.* waiting for the crew/,
  );
  void meet()();
  await tty.see(/Goal verified[^]*✓ test -f a.txt \(failed before\)/);
  tty.type("/diff a.txt", enter);
  await tty.see("+++ b/a.txt\n@@ -0,0 +1,1 @@\n+oak");
  tty.type("/undo", enter);
  await tty.see("Reverted a.txt\nReverted b.txt");

  expect(yard.files()).toEqual({});
});

test("in a narrow terminal, a rule is shown whole before it can be granted, and tables fold between words", async () => {
  await using model = await scriptedModel([callsTool("bash", { command: "touch hay straw oats barley" })]);
  using yard = makeYard({ model });
  await using tty = openTerminal(yard, [], { cols: 30 });
  await tty.see("Ask ·");

  tty.type("/help", enter);
  await tty.see("/help\n  List the commands and keys\n");
  tty.type("go", enter);
  await tty.see("Yes, once");

  expect(tty.text().replaceAll("\n", "")).toContain("Always: bash: touch hay straw oats barley");
});

test("completion, paste, new lines, history, wide characters and a resize", async () => {
  await using model = await scriptedModel(({ step }) => says(`Reply ${step}.`));
  const files = { "src/hay loft.ts": "const bales = 12;\n", ".barn/command/feed.md": "Feed the $ARGUMENTS." };
  using yard = makeYard({ model, files });
  await using tty = openTerminal(yard, [], { cols: 60, env: { NO_COLOR: "1" } });
  await tty.see(IDLE);

  tty.type("/hlep ", enter);
  await tty.see(/Did you mean \/help\?[^]*› \/hlep/);
  tty.type("\x15", "see @hyl");
  await tty.see("▸ src/hay loft.ts");
  tty.type(tab, pasted("one\rtwo\r"), "three\\", enter, "牛👨‍🌾x", keys.left, keys.backspace);
  await tty.see("  three\n  牛x\n");
  expect(tty.terminal.buffer.active.cursorX).toBe(4);
  tty.type(enter);
  await tty.see("Reply 0.");
  expect(model.requests[0]!.prompts[0]).toMatch(/^see @"src\/hay loft.ts" one\ntwo\nthree\n牛x[^]*bales = 12/);

  tty.type("/fee");
  await tty.see("▸ /feed");
  tty.type(tab, " pigs", enter);
  await tty.see("Reply 1.");
  expect(model.requests[1]!.prompts[1]).toBe("Feed the pigs.");
  tty.type("!echo $((6*7))", enter);
  await tty.see(/ {2}42\n/);
  tty.type(up, up);
  await tty.see(/─\n› \/feed pigs\n─/);

  tty.resize(24, 12);
  await tty.see(/\n─{23}\n› \/feed pigs\n─{23}\n/);
  expect(tty.text().match(/^─+$/gm)).toHaveLength(2);
  expect(tty.raw()).not.toMatch(/\[3\dm/);
});

test("slash commands switch the model, name and reopen a chat, read a file and change a setting", async () => {
  await using model = await scriptedModel(({ step }) => says(`Reply ${step}.`));
  using yard = makeYard({
    model,
    files: { "a.py": "print('hay')\n" },
    config: { provider: { mock: { models: { other: { context: 9000 } } } } },
  });
  await using tty = openTerminal(yard);
  const run = async (line: string, expected: string | RegExp) => (tty.type(pasted(line), enter), tty.see(expected));
  await tty.see(IDLE);

  await run("/help", /\/undo \[FILE\] +Take back[^]*Tab switches/);
  await run("/read a.py", "   1  print('hay')");
  await run("/model mock/other", "· mock/other ·");
  await run("What does it do?", "Reply 0.");
  expect(model.requests[0]).toMatchObject({
    body: { model: "other" },
    prompts: [expect.stringContaining("print('hay')")],
  });
  await run("/usage", /Context +\S+ of 9K/);
  await run("/save Hay chat", 'Saved as "Hay chat"');
  await run("/clear", "New chat.");
  await run("/agents plan", "· plan ·");
  await run("/load hay CHAT", /Hay chat\n\n› What does it do\?[^]*· build ·/);
  await run("/compact", /too little here|Compacted/);
  await run("/settings goal.rounds 7", /goal.rounds +7/);
  await run("/nonsense", /no command \/nonsense[^]*─\n› \/nonsense/);
  tty.type("\x15");
  await run("/exit", "Continue with");

  expect(await tty.exited).toBe(0);
  expect(JSON.parse((await runBarn(yard, ["session", "list", "--json"])).stdout).map(({ title }) => title)).toEqual([
    "Hay chat",
  ]);
});

test("barn run asks its questions on a terminal", async () => {
  await using model = await scriptedModel([
    callsTool("question", { question: "Which wood?", options: ["oak", "elm"] }),
    callsTool("write", { path: "a.txt", content: "x" }),
    says("Built."),
  ]);
  using yard = makeYard({ model });
  await using tty = openTerminal(yard, ["run", "Build"]);

  await tty.see(/2 {2}elm\n>/);
  tty.type("2", enter);
  await tty.see(/Yes, once[^]*\n>/);
  tty.type("y", enter);

  expect(await tty.exited).toBe(0);
  expect(model.requests[1]!.toolResults[0]).toContain("elm");
  expect(yard.files()).toEqual({ "a.txt": "x" });
});
