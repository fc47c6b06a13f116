import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";

/** Each of our chunks has a hash of its content in its name, so a stale entry is never used, only left behind. */
const MOST_ENTRIES = 500;

function save(script: Script, path: string): void {
  try {
    if (existsSync(dirname(path)) && readdirSync(dirname(path)).length > MOST_ENTRIES)
      rmSync(dirname(path), { recursive: true });
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(`${path}.${process.pid}`, script.createCachedData());
    renameSync(`${path}.${process.pid}`, path);
  } catch {
    // The next start compiles again.
  }
}

/**
 * Keeps the compiled code of the bundle in `folder` between starts. Node's own cache is made before a module runs, and so
 * lacks nearly every function; this one is made at exit, for each command, and holds all that the command used.
 */
export function cacheCode(bundle: string, folder: string, command: string): void {
  const { extensions } = createRequire(bundle);
  const load = extensions[".js"];
  const unsaved = new Map<string, Script>();
  process.once("exit", () => unsaved.forEach(save));
  extensions[".js"] = (module, filename) => {
    if (dirname(filename) !== dirname(bundle)) return load(module, filename);
    const path = join(folder, `${command}-${basename(filename, ".js")}`);
    const cachedData = existsSync(path) ? readFileSync(path) : undefined;
    const script = new Script(Module.wrap(readFileSync(filename, "utf8")), { filename, cachedData });
    if (script.cachedDataRejected !== false) unsaved.set(path, script);
    script
      .runInThisContext()
      .call(module.exports, module.exports, createRequire(filename), module, filename, dirname(filename));
  };
}
