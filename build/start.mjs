// `npm start`: opens the app, or where that cannot be done, serves it to a browser.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { hasDisplay, node, prepare, root } from "./prepare.mjs";

/** A window that fails sooner than this never opened. */
const LAUNCH_MS = 5000;
const DOWNLOAD_MS = 300_000;

const args = process.argv.slice(2);
const cwd = process.env.INIT_CWD ?? root;

/** @returns {string | null} why the window could not be opened */
function openWindow() {
  if (!hasDisplay) return "There is no display";
  // Electron downloads its binary when it is first asked for it.
  const found = spawnSync(node, ["-p", "require('electron')"], { cwd: root, encoding: "utf8", timeout: DOWNLOAD_MS });
  const electron = found.stdout.trim().split("\n").at(-1) ?? "";
  if (found.status !== 0 || !existsSync(electron)) return "Electron could not be downloaded";

  const startedAt = Date.now();
  // Chromium refuses to run its sandbox as root.
  const flags = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const { status } = spawnSync(electron, [...flags, root, ...args], { cwd, stdio: "inherit" });
  if (status !== 0 && Date.now() - startedAt < LAUNCH_MS) return "Electron could not start here";
  process.exitCode = status ?? 1;
  return null;
}

prepare();
const problem = openWindow();
if (problem) {
  console.error(`${problem}, so Barnraiser opens in your browser instead (barn serve).`);
  const project = args[0] ? ["--project", args[0]] : [];
  // Ctrl+C reaches the server too, which ends in its own time.
  process.on("SIGINT", () => {});
  process.exitCode =
    spawnSync(node, [`${root}out/cli/barn.js`, "serve", ...project], { cwd, stdio: "inherit" }).status ?? 1;
}
