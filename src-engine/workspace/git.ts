import { execFile } from "node:child_process";
import { BarnError } from "../protocol/errors.ts";
import type { Environment } from "../support/home.ts";

export interface GitOptions {
  cwd: string;
  env: Environment;
  input?: string;
  signal?: AbortSignal;
}

/** Enough for the names of several hundred thousand files. */
const MAX_OUTPUT = 64 * 1024 * 1024;

export function git(args: string[], { cwd, env, input, signal }: GitOptions): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(
      "git",
      args,
      { cwd, env, signal, maxBuffer: MAX_OUTPUT, windowsHide: true },
      (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        const absent = `git could not be started in ${cwd}. Check that the folder exists, and that git is installed.`;
        reject(
          new BarnError(
            "failed",
            error.code === "ENOENT" ? absent : (stderr + stdout).trim().slice(-2000) || error.message,
          ),
        );
      },
    );
    // git may exit before it has read its input; its exit status tells why.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** The fields of output that was asked for with -z. */
export function fields(output: string): string[] {
  return output.split("\0").slice(0, -1);
}

/** The user's environment, less anything that would point git at another repository. */
export function withoutGitVariables(env: Environment): Environment {
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_|ALTERNATE_)/.test(name)),
  );
}
