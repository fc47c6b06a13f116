import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { userInfo } from "node:os";
import { delimiter } from "node:path";
import { promisify } from "node:util";
import type { Environment } from "../src-engine/support/home.ts";

const LOGIN_TIMEOUT_MS = 10_000;

/** The environment that the app was started in, less what Electron sets for itself. */
export function ownEnvironment(): Environment {
  const entries = Object.entries(process.env).filter(([name]) => !/^(ELECTRON_|CHROME_DESKTOP$)/.test(name));
  // Windows spells it `Path`, and a plain object is sensitive to case.
  return Object.fromEntries(entries.map(([name, value]) => [/^path$/i.test(name) ? "PATH" : name, value]));
}

/** A launch from the Dock or a menu has not seen the user's shell profile, with its PATH and keys. Says if it added them. */
export async function addLoginEnvironment(env: Environment): Promise<boolean> {
  const fromTerminal = env["TERM"] !== undefined && env["TERM"] !== "linux";
  if (process.platform === "win32" || fromTerminal) return false;
  const shell = env["SHELL"] || userInfo().shell || "/bin/sh";
  // A profile may print a greeting.
  const mark = randomUUID();
  try {
    const run = promisify(execFile)(shell, ["-ilc", `printf ${mark}; command env -0; printf ${mark}`], {
      env,
      timeout: LOGIN_TIMEOUT_MS,
      killSignal: "SIGKILL",
    });
    run.child.stdin?.end();
    for (const entry of ((await run).stdout.split(mark)[1] ?? "").split("\0")) {
      const [, name, value] = /^([^=]+)=(.*)$/s.exec(entry) ?? [];
      if (name === "PATH")
        env[name] = [...new Set(`${value}${delimiter}${env[name]}`.split(delimiter))].join(delimiter);
      else if (name) env[name] ??= value;
    }
    return true;
  } catch (error) {
    console.warn(`Could not read the environment of ${shell}.`, error);
    return false;
  }
}
