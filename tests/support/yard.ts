// A scratch home folder and project, with a config that points at a scripted model.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import type { ScriptedModel } from "./scripted-model.ts";

export interface YardOptions {
  model: ScriptedModel;
  api?: "openai" | "anthropic";
  /** The project's files. A path that starts with `~/` is in Barnraiser's home folder. */
  files?: Record<string, string | Buffer>;
  /** Make the project a repository and commit the files. */
  git?: boolean;
  /** Merged into the user's config. */
  config?: Record<string, any>;
  env?: Record<string, string>;
}

const isObject = (value) => value?.constructor === Object;
const merge = (base, extra) =>
  isObject(base) && isObject(extra)
    ? { ...base, ...Object.fromEntries(Object.entries(extra).map(([key, value]) => [key, merge(base[key], value)])) }
    : extra;

export function makeYard({
  model,
  api = "openai",
  files = {},
  git: isRepository = false,
  config = {},
  env: extra,
}: YardOptions) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "barn-test-")));
  const project = join(scratch, "project");
  const home = join(scratch, "home", ".barn");
  const env = {
    PATH: process.env.PATH!,
    HOME: dirname(home),
    BARN_HOME: home,
    DBUS_SESSION_BUS_ADDRESS: "disabled:",
    DBUS_SYSTEM_BUS_ADDRESS: "disabled:",
    ...extra,
  };

  const write = (path: string, content: string | Buffer) => {
    const target = path.startsWith("~/") ? join(home, path.slice(2)) : join(project, path);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, content);
  };
  const git = (...args: string[]) => execFileSync("git", args, { cwd: project, env, encoding: "utf8", maxBuffer: 1e8 });

  // Local servers are looked for at an address of the scripted server, which answers 404.
  const absent = { base_url: `${model.origin}/absent` };
  const mock = {
    api,
    base_url: model.origin + (api === "openai" ? "/v1" : ""),
    api_key: "test-key",
    models: { m: { context: 200_000 } },
  };
  const provider = { mock, ollama: absent, lmstudio: absent, vllm: absent, llamacpp: absent };
  mkdirSync(project);
  write(
    "~/config.json",
    JSON.stringify(
      merge({ provider, model: "mock/m", web: { search_url: absent.base_url }, sandbox: { required: false } }, config),
      null,
      2,
    ),
  );
  write("~/../.gitconfig", "[user]\nname = Test\nemail = test@example.com\n");
  for (const [path, content] of Object.entries(files)) write(path, content);
  if (isRepository) {
    git("init", "-q", "-b", "main");
    git("add", "-A");
    git("commit", "-q", "--allow-empty", "-m", "Start");
  }

  return {
    scratch,
    project,
    home,
    env,
    write,
    git,
    read: (path: string) => readFileSync(join(project, path), "utf8"),
    /** Every file of the project, outside .git, with its text. */
    files: (): Record<string, string> =>
      Object.fromEntries(
        readdirSync(project, { recursive: true, withFileTypes: true })
          .filter((entry) => entry.isFile())
          .map((entry) => relative(project, join(entry.parentPath, entry.name)))
          .filter((path) => !path.split("/").includes(".git"))
          .map((path) => [path, readFileSync(join(project, path), "utf8")]),
      ),
    [Symbol.dispose]: () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }),
  };
}

export type Yard = ReturnType<typeof makeYard>;

/** The processes that have this folder as their HOME. Linux only. */
export function processesOf(home: string): string[] {
  return readdirSync("/proc").filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/environ`, "utf8").includes(`HOME=${home}\0`);
    } catch {
      return false;
    }
  });
}
