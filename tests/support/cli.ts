// The built `barn`, run on a yard. Build it first: npm run build:cli.
import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { Yard } from "./yard.ts";

export const barnEntry = fileURLToPath(new URL("../../out/cli/barn.js", import.meta.url));

export function spawnBarn(yard: Pick<Yard, "project" | "env">, args: string[], input?: string) {
  const child = spawn(process.execPath, [barnEntry, ...args], { cwd: yard.project, env: yard.env });
  child.stdin.end(input);
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  const ended = new Promise<typeof output & { code: number | null }>((resolve) => {
    child.on("close", (code) => resolve({ ...output, code }));
  });
  return { child, output, ended };
}

export const runBarn = (yard: Pick<Yard, "project" | "env">, args: string[], input?: string) =>
  spawnBarn(yard, args, input).ended;

export const jsonLines = (stdout: string) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
