import { homedir } from "node:os";
import { join, resolve } from "node:path";

export type Environment = Record<string, string | undefined>;

/** Gives the URL of the proxy that the system's settings name for an address, if they name one. */
export type SystemProxy = (url: string) => Promise<string | undefined>;

/** Where the engine keeps its files, and the environment that it was started in. Nothing else reads `process.env`. */
export interface Home {
  /** `$BARN_HOME`, else `~/.barn`. */
  dir: string;
  /** The user's own home folder. */
  userDir: string;
  env: Environment;
  systemProxy?: SystemProxy | undefined;
}

export function findHome(env: Environment): Home {
  const userDir = env["HOME"] ?? homedir();
  return { dir: resolve(env["BARN_HOME"] || join(userDir, ".barn")), userDir, env };
}
