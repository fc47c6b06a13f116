import { readFileSync } from "node:fs";
import { join } from "node:path";
import { callsTool, says } from "../support/scripted-model.ts";
import { seedChats } from "../support/seed.ts";
import { promptBox, runCommand, send, transcript } from "../support/window.ts";
import { button, expect, idle, inspect, test } from "./fixtures.ts";

test("Markdown is drawn, copied and exported, and can neither run nor fetch anything", async ({ prepare, launch }) => {
  const code =
    'export function greet(name: string): string {\n  // Politely.\n  return `Hello, ${name}` + "!".repeat(2);\n}';
  const reply = [
    "## What I found\n\nThe parser in `src/cli.ts:2` reads **two** flags &amp; ignores the rest.",
    "| Flag | Meaning |\n| --- | --- |\n| `--quiet` | Says less |\n| `--json` | Prints JSON |",
    "- [x] Read the parser\n- [ ] Add the flag",
    `\`\`\`ts\n${code}\n\`\`\``,
    '<img src=x onerror="window.ran=1"><script>window.ran=1</script>',
    "![chart](http://images.invalid/a.png) [press](javascript:window.ran=1)",
  ].join("\n\n");
  const yard = await prepare([says(reply)], { files: { "src/cli.ts": "// one\nconst two = 2;\n" } });
  const { page, app } = await launch(yard);
  const log = transcript(page);
  await send(page, "How are flags read?");
  await expect(log.getByRole("cell", { name: "Prints JSON" })).toBeVisible();
  await expect(log.getByRole("checkbox", { name: "Done" })).toBeChecked();
  await expect(log.locator(".code-keyword").first()).toHaveText("export");
  await expect(log).toContainText("two flags & ignores");
  await expect(log).toContainText("<script>");
  await expect(log.locator("img, script, a[href^=javascript]")).toHaveCount(0);
  await idle(page);
  await inspect(page, "markdown");

  const clipboard = () => app.evaluate((electron) => electron.clipboard.readText());
  await button(log, "Copy code").click();
  await expect.poll(clipboard).toBe(code);
  await button(log, "Copy message").click();
  await expect.poll(clipboard).toBe(reply);

  for (const [name, file] of [
    ["Markdown", "a.md"],
    ["JSON", "a.json"],
    ["text", "a.txt"],
  ]) {
    const path = join(yard.scratch, file);
    const saved = app.evaluate(
      ({ session }, to) =>
        new Promise((resolve) => {
          session.defaultSession.once("will-download", (_event, item) => item.once("done", resolve).setSavePath(to));
        }),
      path,
    );
    await runCommand(page, `Export as ${name}`);
    await saved;
    expect(readFileSync(path, "utf8")).toContain("How are flags read?");
  }

  await button(log, "src/cli.ts:2").click();
  await expect(page.locator(".cm-activeLine")).toHaveText("const two = 2;");
});

test("a prompt is edited, regenerated and rewound, with its versions kept and its files as the user chooses", async ({
  prepare,
  launch,
}) => {
  const yard = await prepare(
    ({ prompts, step }) =>
      step === 0
        ? callsTool("write", { path: `${prompts[0].split(/\s/)[0]}.txt`, content: "x" })
        : says(`Wrote it, time ${yard.model.requests.length / 2}.`),
    { config: { mode: "auto" } },
  );
  const { page } = await launch(yard);
  const log = transcript(page);
  await send(page, "hay");
  await expect(log).toContainText("time 1");

  await button(log, "Edit and run again").click();
  await page.getByLabel("Edit the prompt").fill("straw");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("hay.txt");
  await inspect(page, "rewind");
  await button(page, "Rewind files").click();
  await expect(log).toContainText("time 2");
  expect(yard.files()).toEqual({ "straw.txt": "x" });

  await idle(page);
  await page.keyboard.press("ControlOrMeta+R");
  await button(page, "Keep files").click();
  await expect(log).toContainText(/3\/3.*time 3/);
  await button(log, "Earlier version").click();
  await expect(log).toContainText("time 2");
  await button(log, "Earlier version").click();
  await expect(log).toContainText(/hay.*time 1/);
  expect(yard.files()).toEqual({ "straw.txt": "x" });

  await button(log, "Later version").click();
  await expect(log).toContainText("time 2");
  await button(log, "Rewind to before this prompt").click();
  await button(page, "Rewind files").click();
  await expect(promptBox(page)).toHaveValue("straw");
  expect(yard.files()).toEqual({});
});

test("find and search reach messages that are not loaded, and a stream leaves a reader where they are", async ({
  prepare,
  launch,
}) => {
  const rest = Promise.withResolvers<void>();
  const yard = await prepare([async () => (await rest.promise, says("A new line.\n\n".repeat(40) + "The very end."))]);
  const special = { 11: "call a->b() first", 700: "then a->b() again", 901: "納屋を建てる" };
  await seedChats(yard, [
    { title: "Short", length: 2, text: () => "nothing here" },
    { title: "Long", length: 2000, text: (index) => special[index] ?? `Message number ${index}.` },
  ]);
  const { page } = await launch(yard);
  const log = transcript(page);

  await button(page, "Search").click();
  await page.keyboard.insertText("納屋");
  await expect(page.getByRole("option")).toContainText("納屋を建てる");
  await inspect(page, "search");
  await page.keyboard.press("Enter");
  await expect(log.getByText("納屋を建てる")).toBeInViewport();
  expect(await log.locator(".message").count()).toBeLessThan(60);

  await page.keyboard.press("ControlOrMeta+F");
  await page.keyboard.type("A->B()");
  await expect(page.getByText("2 of 2")).toBeVisible();
  await expect(log.getByText(special[700])).toBeInViewport();
  await page.keyboard.press("Enter");
  await expect(log.getByText(special[11])).toBeInViewport();
  await expect.poll(() => page.evaluate(() => [...CSS.highlights.get("found")!].map(String))).toEqual(["a->b()"]);
  await inspect(page, "find");
  await page.keyboard.press("Escape");

  await send(page, "go on");
  await expect(log.getByText("go on")).toBeInViewport();
  await log.hover();
  await page.mouse.wheel(0, -200);
  await expect(button(page, "Go to the latest")).toBeVisible();
  rest.resolve();
  await idle(page);
  await expect(log.getByText("Message number 1995.")).toBeInViewport();
  await button(page, "Go to the latest").click();
  await expect(log.getByText("The very end.")).toBeInViewport();
});

test("a command's output, a retry, the context and a side question all show as they happen", async ({
  prepare,
  launch,
}) => {
  const yard = await prepare(
    [
      { status: 503, body: { error: { message: "Overloaded" } } },
      callsTool("bash", { command: "echo tick $((6*7)); until [ -e go ]; do sleep 0.05; done" }),
      { status: 401, body: { error: { message: "Bad key" } } },
      says("Finished."),
      says("It was 42."),
    ],
    {
      config: { mode: "auto" },
      side: ({ prompts }) => says(prompts.at(-1)!.includes("what number") ? "It was 42." : "Title"),
    },
  );
  const { page } = await launch(yard);
  await send(page, "count");
  await expect(transcript(page)).toContainText("Trying again");
  await expect(transcript(page)).toContainText("tick 42");
  yard.write("go", "");
  await expect(page.getByRole("alert")).toContainText("Bad key");
  await button(page, "Continue").click();
  await expect(transcript(page)).toContainText("Finished.");

  await button(page, /^Context/).click();
  await expect(page.getByRole("region", { name: "Context" })).toContainText("of 200K tokens");
  await inspect(page, "context");
  await page.keyboard.press("Escape");

  await page.keyboard.press("ControlOrMeta+;");
  await page.getByLabel("Side question").fill("what number?");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("log", { name: "Side chat" })).toContainText("It was 42.");
  await inspect(page, "side-chat");
  await page.keyboard.press("Escape");
  await send(page, "next");
  await expect.poll(() => yard.model.requests.at(-1)!.prompts.at(-1)).toContain("next");
  expect(JSON.stringify(yard.model.requests.at(-1)!.body)).not.toContain("what number");
});
