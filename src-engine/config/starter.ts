// `barn init`: a first AGENTS.md and project config, made without a model.
import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Result } from "../protocol/methods.ts";
import { updateFile } from "../support/update-file.ts";
import type { Configs } from "./configs.ts";
import { detectStacks, type Stack } from "./stacks.ts";

const ALWAYS_PROTECTED = [".env", "*.pem", "*.key"];
const MIGRATIONS = ["migrations", "db/migrate", "prisma/migrations", "database/migrations"];
const NOT_SOURCE = /^(\.|node_modules$|dist$|out$|target$|vendor$|venv$|coverage$|__pycache__$)/;

function instructions(name: string, stacks: Stack[], folders: string[], minimal: boolean): string {
  const commands = stacks
    .flatMap((stack) => Object.entries(stack.commands))
    .map(([purpose, command]) => `- ${purpose}: \`${command}\``);
  const sections = [
    `# ${name}`,
    stacks.length > 0 && `Built with ${stacks.flatMap(({ names }) => names).join(", ")}.`,
    commands.length > 0 && `## Commands\n\n${commands.join("\n")}`,
    !minimal && folders.length > 0 && `## Layout\n\n${folders.map((folder) => `- \`${folder}/\``).join("\n")}`,
    !minimal &&
      "## Conventions\n\n- Follow the style of the code around your change.\n- Run the tests before you call a change done.",
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}

export async function initProject(
  configs: Configs,
  directory: string,
  { minimal, force }: { minimal: boolean; force: boolean },
): Promise<Result<"project.init">> {
  const stacks = await detectStacks(directory);
  const entries = await readdir(directory, { withFileTypes: true });
  const tests = stacks.flatMap(({ commands }) => commands["Test"] ?? []);
  // A Makefile's test target usually runs one of the others.
  const checks = tests.length > 1 ? tests.filter((command) => command !== "make test") : tests;
  const migrations = MIGRATIONS.filter((folder) => existsSync(join(directory, folder))).map((folder) => `${folder}/**`);
  const guarded = minimal ? [] : [...ALWAYS_PROTECTED, ...migrations];

  const notes = entries.find(({ name }) => name.toLowerCase() === "agents.md")?.name ?? "AGENTS.md";
  const config = ".barn/config.json";
  const kept = force ? [] : [notes, config].filter((path) => existsSync(join(directory, path)));
  if (!kept.includes(notes)) {
    const folders = entries
      .filter((entry) => entry.isDirectory() && !NOT_SOURCE.test(entry.name))
      .map(({ name }) => name);
    await updateFile(join(directory, notes), () =>
      instructions(basename(directory), stacks, folders.slice(0, 30), minimal),
    );
  }
  if (!kept.includes(config)) {
    await configs.patch(directory, ["goal", "checks"], checks);
    const { settings } = await configs.load(directory);
    // Even with --force, nothing that was protected stops being so.
    if (!minimal) await configs.patch(directory, ["protected"], [...new Set([...settings.protected, ...guarded])]);
  }
  return {
    stack: stacks.flatMap(({ names }) => names),
    checks,
    protected: guarded,
    written: [notes, config].filter((path) => !kept.includes(path)),
    kept,
  };
}
