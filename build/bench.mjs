// `npm run bench [NAME…]`: runs the benchmarks in tests/bench, one at a time.
import { spawnSync } from "node:child_process";
import { hasDisplay, node, prepare, root } from "./prepare.mjs";

const inWindow = ["scale", "window", "workspace", "stage"];
const names = process.argv.length > 2 ? process.argv.slice(2) : ["crew", ...inWindow];

prepare();
for (const name of names) {
  const display = inWindow.includes(name) && !hasDisplay ? ["xvfb-run", "-a", "-s", "-screen 0 1920x1200x24"] : [];
  const [program = node, ...args] = [...display, node, `tests/bench/${name}.ts`];
  if (spawnSync(program, args, { cwd: root, stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
