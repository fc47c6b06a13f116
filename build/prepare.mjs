// Installs and builds a fresh clone. This runs before anything is installed, on Node 20 or later, so it is plain JavaScript.
import { execSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, realpathSync, statSync, unlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const node = join(root, "node_modules/node/bin", process.platform === "win32" ? "node.exe" : "node");
export const hasDisplay = process.platform !== "linux" || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

// npm would run the `prepare` script, and so this file, again. A global install also passes its settings down to us.
const installEnv = { ...process.env, BARN_INSTALLING: "1", npm_config_global: "false", npm_config_location: "project" };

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
 * @param {NodeJS.ProcessEnv} env
 */
function refresh(command, stamp, inputs, env = process.env) {
  const doneAt = existsSync(join(root, stamp)) ? lastChange(join(root, stamp)) : 0;
  if (inputs.every((input) => lastChange(join(root, input)) < doneAt)) return;
  console.error(`> ${command}`);
  const { status } = spawnSync(command, { cwd: root, env, shell: true, stdio: ["inherit", process.stderr, "inherit"] });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(join(root, stamp), "");
}

function install() {
  const command = "npm install --include=dev --no-audit --no-fund --loglevel=error";
  refresh(command, "node_modules/.installed", ["package-lock.json"], installEnv);
}

function build() {
  const sources = readdirSync(root).filter((name) => name.startsWith("src-") || name.endsWith(".config.ts"));
  const others = ["assets", "build", "docs", "NOTICE.md", "package.json", "package-lock.json"];
  refresh("npm run --silent build", "out/.built", [...sources, ...others]);
}

export function prepare() {
  install();
  build();
}

/**
 * To build a global install from a git URL, npm installs its temporary clone globally too, as a link in place of the
 * dependencies that it has just unpacked. It would then unpack the package through that link, and delete it with the clone.
 */
function unlinkClone() {
  const { npm_config_global_prefix: prefix, npm_package_name: name } = process.env;
  if (!prefix || !name || !basename(root).startsWith("git-clone")) return;
  const place = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);
  if (!existsSync(place) || realpathSync(place) !== realpathSync(root)) return;
  unlinkSync(place);
  for (const file of ["package.json", "package-lock.json"]) cpSync(join(root, file), join(place, file));
  execSync("npm ci --omit=dev --ignore-scripts --no-audit --no-fund", { cwd: place, env: installEnv });
}

/** As the `prepare` script: after `npm install`, before `npm pack`, and in an install from a git URL. */
function onPrepare() {
  if (process.env.BARN_INSTALLING) return;
  if (!existsSync(node)) install();
  else if (process.env.npm_command === "ci") writeFileSync(join(root, "node_modules/.installed"), "");
  build();
  unlinkClone();
}

if (process.argv.includes("--as-script")) onPrepare();
