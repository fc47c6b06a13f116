// A goal with three workers, for the tests of the window and of the browser.
import { byPrompt, call, callsTool, callsTools, says } from "../support/scripted-model.ts";

export const goal = "/goal add a --verbose flag to the CLI and test it";

const cli = `const args = process.argv.slice(2);\nconst name = args.find((arg) => !arg.startsWith("--")) ?? "world";\n\nconsole.log(\`Hello, \${name}!\`);\n`;
const verbose = `if (args.includes("--verbose")) console.error("greeting", name);\n`;
const check = `import { spawnSync } from "node:child_process";\n\nconst { stderr } = spawnSync("node", ["cli.mjs", "--verbose"]);\nprocess.exit(stderr.includes("greeting") ? 0 : 1);\n`;

export const files = { "cli.mjs": cli, "README.md": "# Greeter\n" };
export const finishedFiles = {
  "cli.mjs": cli.replace("console.log", `${verbose}console.log`),
  "README.md": "# Greeter\n",
  "USAGE.md": "Pass `--verbose` to see more.\n",
  "cli.test.mjs": check,
};
export const config = {
  goal: { checks: ["node cli.test.mjs"] },
  provider: { mock: { models: { m: { cost_in: 30, cost_out: 150 } } } },
};

const todos = (status) => ["Add the flag", "Write its test", "Describe it"].map((content) => ({ content, status }));

export const script = byPrompt({
  "Job one": [
    callsTool("read", { path: "cli.mjs" }),
    callsTool("edit", { path: "cli.mjs", old_string: "console.log", new_string: `${verbose}console.log` }),
    says("The flag is in."),
  ],
  "Job two": [callsTool("write", { path: "cli.test.mjs", content: check }), says("The test is written.")],
  "Job three": [callsTool("write", { path: "USAGE.md", content: finishedFiles["USAGE.md"] }), says("It is described.")],
  "add a --verbose flag": [
    {
      reasoning: "I should look at the CLI first.",
      calls: [call("read", { path: "cli.mjs" }), call("read", { path: "README.md" })],
    },
    {
      text: "The flag, its test and its docs are independent, so three workers take one each.",
      calls: [call("todowrite", { todos: todos("in_progress") })],
    },
    callsTools(
      call("task", { agent: "general", description: "Add the flag", prompt: "Job one" }),
      call("task", { agent: "tester", description: "Write its test", prompt: "Job two" }),
      call("task", { agent: "general", description: "Describe it", prompt: "Job three" }),
    ),
    callsTool("todowrite", { todos: todos("completed") }),
    says("`cli.mjs` now takes `--verbose`, with a test and a line of docs."),
  ],
});
