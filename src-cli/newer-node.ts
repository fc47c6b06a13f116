import { spawn, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { findHome } from "../src-engine/support/home.ts";

function findNode(entry: string): string | undefined {
  const inCheckout = fileURLToPath(
    new URL(`../../node_modules/node/bin/node${process.platform === "win32" ? ".exe" : ""}`, entry),
  );
  if (existsSync(inCheckout)) return inCheckout;
  // npm's usual cache is writable from the sandbox, where a command could swap the Node that the next start runs.
  const cache = join(findHome(process.env).dir, "cache", "npm");
  const note = join(cache, "node-path");
  const fetched = existsSync(note) ? readFileSync(note, "utf8") : "";
  if (existsSync(fetched)) return fetched;
  mkdirSync(cache, { recursive: true, mode: 0o700 });
  console.error(
    `barn needs Node 24 or later, and this is ${process.version}, so it is getting one with "npx node@24".`,
  );
  // Only its path is taken: run through npx, the agents' commands would get that Node first on their PATH.
  const { stdout, status } = spawnSync("npx --yes --prefer-offline node@24 -p process.execPath", {
    // In the project, which is not trusted yet, its own .npmrc or node_modules would choose what is run.
    cwd: new URL(".", entry),
    env: { ...process.env, npm_config_cache: cache },
    shell: true,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  const path = status === 0 ? stdout.trim().split("\n").at(-1) : undefined;
  if (path) writeFileSync(note, path);
  return path;
}

/** Runs `barn` again under Node 24. */
export function relaunch(entry: string, args: string[]): void {
  const node = findNode(entry);
  if (!node) {
    console.error("That did not work. Install Node 24 or later, and try again.");
    process.exit(1);
  }
  const child = spawn(node, [fileURLToPath(entry), ...args], { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
    // On Windows the console tells the child itself, and any signal from us would end it at once.
    process.on(signal, () => process.platform === "win32" || child.kill(signal));
  child.on("exit", (code) => process.exit(code ?? 1));
}
