// Installs and builds a fresh clone. This runs before anything is installed, on Node 20 or later, so it is plain JavaScript.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const node = join(root, "node_modules/node/bin", process.platform === "win32" ? "node.exe" : "node");
export const hasDisplay = process.platform !== "linux" || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/**
 * @param {string} path
 * @returns {number}
 */
function lastChange(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  const inside = stats?.isDirectory() ? readdirSync(path).map((name) => lastChange(join(path, name))) : [];
  return Math.max(stats?.mtimeMs ?? 0, ...inside);
}

/**
 * Runs an npm command, unless its inputs have not changed since it last succeeded.
 * @param {string} command
 * @param {string} stamp
 * @param {string[]} inputs
 */
function refresh(command, stamp, inputs) {
  const doneAt = existsSync(join(root, stamp)) ? lastChange(join(root, stamp)) : 0;
  if (inputs.every((input) => lastChange(join(root, input)) < doneAt)) return;
  console.error(`> ${command}`);
  const { status } = spawnSync(command, { cwd: root, shell: true, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(join(root, stamp), "");
}

export function prepare() {
  refresh("npm install --no-audit --no-fund --loglevel=error", "node_modules/.installed", ["package-lock.json"]);
  const sources = readdirSync(root).filter((name) => name.startsWith("src-") || name.endsWith(".config.ts"));
  refresh("npm run --silent build", "out/.built", [...sources, "assets", "build", "docs", "package-lock.json"]);
}
