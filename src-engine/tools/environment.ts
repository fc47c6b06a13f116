// What a command is started with: the user's environment, less our keys and the app's own variables.
import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { Settings } from "../config/setup.ts";
import { BarnError } from "../protocol/errors.ts";
import { searchServices } from "../protocol/methods/toolbox.ts";
import { secretVariables } from "../providers/table.ts";
import type { Environment } from "../support/home.ts";

const APP_VARIABLES =
  /^(ELECTRON_|VITE_DEV_SERVER|NODE_ENV_ELECTRON|CHROME_DESKTOP$|ORIGINAL_XDG_CURRENT_DESKTOP$|APPIMAGE$|APPDIR$)/;
/** Set by `npm start` and `npx`. Without them around, an `npm_config_` variable is the user's own. */
const NPM_VARIABLES = /^(npm_|INIT_CWD$|NODE$|COLOR$)/;
const NPM_PATH = /node_modules[\\/]\.bin[\\/]?$|node-gyp-bin[\\/]?$/;
/** These would make bash read a line differently from how it was analysed. */
const SHELL_VARIABLES = /^(CDPATH|GLOBIGNORE|SHELLOPTS|BASHOPTS|OLDPWD|PWD)$/;

const UNATTENDED = {
  PAGER: "cat",
  GIT_PAGER: "cat",
  GH_PAGER: "cat",
  MANPAGER: "cat",
  AWS_PAGER: "",
  SYSTEMD_PAGER: "cat",
  PSQL_PAGER: "cat",
  // An editor that saves nothing: a merge keeps its message, and a commit with none stops.
  EDITOR: "true",
  VISUAL: "true",
  GIT_EDITOR: "true",
  GIT_SEQUENCE_EDITOR: "true",
  GIT_TERMINAL_PROMPT: "0",
  GCM_INTERACTIVE: "never",
  DEBIAN_FRONTEND: "noninteractive",
};

export function commandEnvironment(own: Environment, settings: Settings): Environment {
  const secrets = new Set<string | undefined>(secretVariables(settings));
  if (settings.web.search !== "off") secrets.add(searchServices[settings.web.search].keyVariable);
  const viaNpm = own["npm_execpath"] !== undefined;
  const env: Environment = {};
  for (const [name, value] of Object.entries(own)) {
    if (
      secrets.has(name) ||
      APP_VARIABLES.test(name) ||
      SHELL_VARIABLES.test(name) ||
      (viaNpm && NPM_VARIABLES.test(name))
    )
      continue;
    const isNpmPath = viaNpm && name.toUpperCase() === "PATH";
    env[name] = isNpmPath
      ? value
          ?.split(delimiter)
          .filter((folder) => !NPM_PATH.test(folder))
          .join(delimiter)
      : value;
  }
  return { ...env, ...UNATTENDED };
}

/** What to add to `env` to keep a command that only looks from refreshing git's index, or running what a repository's config names. */
export function lookingOnly(env: Environment): Record<string, string> {
  const first = Number(env["GIT_CONFIG_COUNT"] ?? 0);
  const settings = [
    ["core.fsmonitor", "false"],
    ["safe.bareRepository", "explicit"],
  ];
  const pairs = settings.flatMap(([key, value], at) => [
    [`GIT_CONFIG_KEY_${first + at}`, key],
    [`GIT_CONFIG_VALUE_${first + at}`, value],
  ]);
  return {
    ...Object.fromEntries(pairs),
    GIT_CONFIG_COUNT: String(first + settings.length),
    GIT_OPTIONAL_LOCKS: "0",
  };
}

export function findBash(env: Environment): string {
  const folders = (env["PATH"] ?? env["Path"] ?? "").split(delimiter).filter(Boolean);
  // On Windows the bash on the PATH is often WSL's, which sees other paths.
  const gitFolders = folders.filter((folder) => /[\\/]git[\\/]/i.test(folder)).map((folder) => dirname(folder));
  const candidates =
    process.platform === "win32"
      ? [...gitFolders, join(env["ProgramFiles"] ?? "C:\\Program Files", "Git")].map((git) =>
          join(git, "bin", "bash.exe"),
        )
      : ["/bin", ...folders].map((folder) => join(folder, "bash"));
  const bash = candidates.find((path) => existsSync(path));
  if (bash) return bash;
  throw new BarnError(
    "failed",
    `Commands need bash. Install ${process.platform === "win32" ? "Git for Windows" : "it"}.`,
  );
}
