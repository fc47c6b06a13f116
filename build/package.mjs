// `npm run package`: builds this system's installers into dist/. Arguments go to electron-builder.
import { execSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { node, prepare, root } from "./prepare.mjs";

prepare();
if (process.platform === "darwin") {
  // npm installs ripgrep for this Mac's processor only.
  const { dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const both = ["arm64", "x64"].map((arch) => `@vscode/ripgrep-darwin-${arch}@${dependencies["@vscode/ripgrep"]}`);
  execSync(`npm install --no-save --force ${both.join(" ")}`, { cwd: root, stdio: "inherit" });
}

const dist = process.env.ELECTRON_OVERRIDE_DIST_PATH;
const ownElectron = dist
  ? [`-c.electronDist=${dist}`, `-c.electronVersion=${readFileSync(join(dist, "version"), "utf8").trim()}`]
  : [];
const args = ["--config", "build/electron-builder.yml", ...ownElectron, ...process.argv.slice(2)];
const builder = join(root, "node_modules/electron-builder/cli.js");
process.exitCode = spawnSync(node, [builder, ...args], { cwd: root, stdio: "inherit" }).status ?? 1;
