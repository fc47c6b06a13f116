import { spawn } from "node:child_process";

const SHARED = ["--no-config", "--no-require-git", "--no-messages", "--hidden", "--glob=!.git", "--path-separator=/"];

/**
 * Runs the bundled ripgrep, and gives each line to `take` until that returns false. The result is ripgrep's complaint,
 * or empty.
 */
export async function ripgrep(
  args: string[],
  options: { cwd: string; signal?: AbortSignal },
  take: (line: string) => boolean,
): Promise<string> {
  const { rgPath } = await import("@vscode/ripgrep");
  // A program cannot be started from inside the archive of a packaged app.
  const program = rgPath.replace(/\bapp\.asar(?=[\\/])/, "app.asar.unpacked");
  const child = spawn(program, [...SHARED, ...args], {
    ...options,
    stdio: ["ignore", "pipe", "pipe"],
    windowsHide: true,
  });
  let complaint = "";
  let rest = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => (complaint += text));
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    const lines = (rest + text).split("\n");
    rest = lines.pop() ?? "";
    if (lines.every(take)) return;
    child.stdout.destroy();
    child.kill();
  });
  return new Promise((resolve, reject) => child.on("error", reject).on("close", () => resolve(complaint.trim())));
}

/** The first 1,000 files under `folder` that pass `wanted`, relative to it. Dependencies are left out. */
export async function findFiles(
  folder: string,
  wanted: (path: string) => boolean,
  options: { ignored: boolean; follow?: boolean },
): Promise<string[]> {
  const found: string[] = [];
  const args = [
    "--files",
    "--glob=!node_modules",
    ...(options.ignored ? ["--no-ignore"] : []),
    ...(options.follow ? ["--follow"] : []),
  ];
  await ripgrep(args, { cwd: folder }, (path) => !wanted(path) || found.push(path) < 1000);
  return found;
}
