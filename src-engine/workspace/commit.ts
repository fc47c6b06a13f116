// The one place that writes to the user's repository, and only on their click.
import { BarnError } from "../protocol/errors.ts";
import type { Folder } from "./folder.ts";
import { fields, git, withoutGitVariables } from "./git.ts";

/** Those of these paths that differ from HEAD, untracked ones included and ignored ones not. */
export async function uncommitted({ snapshots }: Folder, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const [prefix, status] = await Promise.all([
    snapshots.askRepository(["rev-parse", "--show-prefix"]),
    snapshots.askRepository(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "."]),
  ]);
  const changed = new Set(fields(status).map((line) => line.slice("XY ".length + prefix.trimEnd().length)));
  return paths.filter((path) => changed.has(path));
}

/** Whatever else the user has staged stays staged. */
export async function commit(folder: Folder, paths: string[], message: string): Promise<string> {
  const chosen = await uncommitted(folder, paths);
  if (chosen.length === 0) throw new BarnError("failed", "This run has no uncommitted changes in a git repository.");
  const env = { ...withoutGitVariables(folder.home.env), GIT_LITERAL_PATHSPECS: "1" };
  const options = { cwd: folder.directory, env, input: chosen.map((path) => `${path}\0`).join("") };
  await git(["update-index", "--add", "--remove", "-z", "--stdin"], options);
  await git(
    ["commit", "--quiet", "--only", `--message=${message}`, "--pathspec-from-file=-", "--pathspec-file-nul"],
    options,
  );
  return (await folder.snapshots.askRepository(["rev-parse", "--short", "HEAD"])).trim();
}
