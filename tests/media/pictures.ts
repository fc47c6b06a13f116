// Takes the README's pictures from the running app, in Chromium through `barn serve`. Only the model is scripted.
import { renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { expect } from "@playwright/test";
import { byPrompt, call, callsTool, callsTools, says, scriptedModel, type Reply } from "../support/scripted-model.ts";
import { openBrowser, send, startServe } from "../support/window.ts";
import { makeYard } from "../support/yard.ts";

const cli = `import { rations } from "./herd.mjs";

const [day = "today"] = process.argv.slice(2).filter((arg) => !arg.startsWith("--"));
const rows = rations(day);

for (const { animal, kilos } of rows) console.log(\`\${animal}\\t\${kilos} kg\`);
`;
const csv = `function cell(value) {
  const text = String(value);
  if (!/[",\\n]/.test(text)) return text;
  return \`"\${text.replaceAll('"', '""')}"\`;
}

const line = (row) => row.map(cell).join();

export function toCsv(rows) {
  const head = Object.keys(rows[0]);
  const body = rows.map(Object.values);
  return [head, ...body].map(line).join("\\n");
}
`;
const test = `import assert from "node:assert";
import { toCsv } from "./csv.mjs";

assert.equal(toCsv([{ animal: "Daisy, the cow", kilos: 12 }]), 'animal,kilos\\n"Daisy, the cow",12');
`;
const files = {
  "cli.mjs": cli,
  "herd.mjs": `export const rations = () => [{ animal: "Daisy, the cow", kilos: 12 }];\n`,
  "README.md": "# Feed planner\n\nPrints each animal's ration for a day.\n",
};

// The workers wait here twice: until the crew is ready to be photographed, and until it has been.
const [posed, taken] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
const once = (ready: Promise<unknown>, reply: Reply) => async (): Promise<Reply> => (await ready, reply);
const read = (path: string) => callsTool("read", { path });
const edit = (path: string, old_string: string, new_string: string) =>
  callsTool("edit", { path, old_string, new_string });
const task = (agent: string, description: string, more = {}) =>
  call("task", { agent, description, prompt: `<${description}>`, ...more });
const plan = ["Write the CSV encoder", "Add --csv and test it", "Review the change"];
const todos = (done: number) =>
  call("todowrite", {
    todos: plan.map((content, at) => ({
      content,
      status: at < done ? "completed" : at > done ? "pending" : "in_progress",
    })),
  });

const script = byPrompt({
  "<Check the spec>": [read("README.md"), says("Nothing in it rules out CSV.")],
  "<Encode CSV>": [callsTool("write", { path: "csv.mjs", content: csv }), says("The encoder quotes what needs it.")],
  "<Document it>": [
    read("README.md"),
    edit("README.md", "a day.", "a day.\n\nPass `--csv` for a spreadsheet."),
    says("Done."),
  ],
  "<Find callers>": [
    once(posed.promise, callsTool("grep", { pattern: "rations" })),
    once(taken.promise, says("Only cli.mjs.")),
  ],
  "<Add --csv>": [
    read("cli.mjs"),
    edit("cli.mjs", "import", 'import { toCsv } from "./csv.mjs";\nimport'),
    once(
      posed.promise,
      edit("cli.mjs", "for (const", 'if (process.argv.includes("--csv")) console.log(toCsv(rows));\nelse for (const'),
    ),
    once(taken.promise, says("The flag is in.")),
  ],
  "<Test quoting>": [
    callsTool("write", { path: "csv.test.mjs", content: test }),
    once(posed.promise, callsTool("bash", { command: "node csv.test.mjs" })),
    once(taken.promise, says("It passes.")),
  ],
  "export the feed plan": [
    { calls: [call("read", { path: "cli.mjs" }), call("read", { path: "herd.mjs" })] },
    {
      text: "The encoder comes first. The flag and its test can then be written side by side.",
      calls: [todos(1)],
    },
    callsTools(
      task("general", "Encode CSV", { id: "csv" }),
      task("reviewer", "Check the spec"),
      task("explore", "Find callers"),
      task("tester", "Test quoting", { after: ["csv"] }),
      task("carpenter", "Add --csv", { after: ["csv"] }),
      task("scribe", "Document it"),
    ),
    callsTools(todos(3)),
    { text: "`cli.mjs --csv` now prints the plan as CSV, with commas and quotes escaped." },
  ],
});

const worker = (description: string, look: string) =>
  `---\ndescription: ${description}\n${look}\n---\n${description}.\n`;
await using model = await scriptedModel(
  async (request) => ({ ...(await (script as (request) => Reply)(request)), usage: { input: 9400, output: 420 } }),
  says("Export the feed plan as CSV"),
);
using yard = makeYard({
  model,
  git: true,
  files: {
    ...files,
    ".barn/agent/carpenter.md": worker("Builds features", "species: horse\naccessory: hat\ncolor: blue"),
    ".barn/agent/scribe.md": worker("Writes the docs", "species: duck\naccessory: bow\ncolor: cyan"),
  },
  config: {
    mode: "auto",
    theme: "dark",
    model: "mock/scripted",
    goal: { checks: ["node csv.test.mjs"] },
    provider: { mock: { models: { scripted: { context: 200_000, cost_in: 3, cost_out: 15 } } } },
  },
});
const project = join(yard.scratch, "feed-planner");
renameSync(yard.project, project);
await using serve = await startServe({ project, env: yard.env }, ["--project", project]);
await using browser = await openBrowser(serve.url);
const { page } = browser;
await page.setViewportSize({ width: 1400, height: 920 });
const button = (name: string | RegExp) => page.getByRole("button", { name, exact: true });

async function shoot(name: string) {
  await page.mouse.move(0, 0);
  await expect(page.locator("body")).not.toContainText(yard.scratch);
  await page.screenshot({ path: `docs/media/${name}.png` });
}

// The stage is dragged a little taller than it comes.
await page.evaluate(() => localStorage.setItem("layout", JSON.stringify({ state: { stageHeight: 350 }, version: 0 })));
await page.reload();
await send(page, "/goal export the feed plan as CSV, with a test and docs");
await expect(button(/^\w+, done/)).toHaveCount(3);
// Time for the planks to be carried over.
await delay(4000);
posed.resolve();
await expect(button(/^\w+, working/)).toHaveCount(3);
await delay(500);
await shoot("goal");
taken.resolve();

await button("Review changes").click();
await page.setViewportSize({ width: 1480, height: 970 });
const config = JSON.parse(yard.read("../home/.barn/config.json"));
yard.write("~/config.json", JSON.stringify({ ...config, theme: "light" }));
await delay(4000);
await shoot("review");

await page.setViewportSize({ width: 1400, height: 920 });
await button("Agents").click();
await button(/^tester Built-in/).click();
await button("shell").click();
await delay(300);
await shoot("agents");
