import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { Option, type Command } from "commander";
import type { Engine } from "../../src-engine/engine.ts";
import { BarnError } from "../../src-engine/protocol/errors.ts";
import { setKey, splitKey } from "../config-keys.ts";
import { openProject, projectFlags, withEngine, type ProjectFlags } from "../host.ts";
import { print, printJson, progress } from "../output.ts";

interface ConfigFlags extends ProjectFlags {
  global?: boolean;
  local?: boolean;
}

type Layer = { layer: "user" | "project"; projectId: string };

function layerFlags(command: Command): Command {
  return projectFlags(command)
    .addOption(new Option("--global", "your own config (the default for changes)").conflicts("local"))
    .option("--local", "the project's config");
}

function withLayer(flags: ConfigFlags, work: (engine: Engine, layer: Layer) => Promise<void>): Promise<void> {
  return withEngine(flags, async (engine) =>
    work(engine, { layer: flags.local ? "project" : "user", projectId: (await openProject(engine, flags)).id }),
  );
}

async function show(engine: Engine, { layer, projectId }: Layer, key: string, flags: ConfigFlags): Promise<void> {
  const view = await engine.call("config.get", flags.global ? {} : { projectId });
  const own = view.layers.find(({ path }) => path === view.paths[layer])?.values ?? {};
  const value = splitKey(key).reduce<unknown>(
    (at, name) => (at as Record<string, unknown> | undefined)?.[name],
    flags.global || flags.local ? own : view.settings,
  );
  for (const warning of view.warnings) progress(warning, "yellow");
  if (value === undefined) throw new BarnError("failed", `${key} is not set.`);
  if (flags.json) printJson(value);
  else print(typeof value === "string" ? value : JSON.stringify(value, null, 2));
}

async function unset(engine: Engine, layer: Layer, key: string): Promise<void> {
  const path = await engine.call("config.path", layer);
  const read = (): Promise<string> => readFile(path, "utf8").catch(() => "{}\n");
  const before = await read();
  await engine.call("config.set", { ...layer, key: splitKey(key) });
  if ((await read()) === before) progress(`Nothing changed: ${path} does not set ${key}.`, "yellow");
}

async function edit(engine: Engine, layer: Layer): Promise<void> {
  const path = await engine.call("config.path", layer);
  mkdirSync(dirname(path), { recursive: true });
  const windows = process.platform === "win32";
  const editor = process.env["VISUAL"] || process.env["EDITOR"] || (windows ? "notepad" : "vi");
  // The editor's setting may hold arguments, so a shell reads it. The path goes in a variable, and stays text.
  const env = { ...process.env, BARN_FILE: path };
  const { status } = spawnSync(`${editor} "${windows ? "%BARN_FILE%" : "$BARN_FILE"}"`, {
    shell: true,
    stdio: "inherit",
    env,
  });
  if (status !== 0) throw new BarnError("failed", `The editor, ${editor}, failed. The file is ${path}.`);
  const { warnings } = await engine.call("config.get", layer.layer === "user" ? {} : { projectId: layer.projectId });
  for (const warning of warnings) progress(warning, "yellow");
}

export default function define(program: Command): void {
  const config = program.command("config").description("show or change settings");
  layerFlags(config.command("show [key]", { isDefault: true }))
    .description("print the settings in force, or one layer's, with secrets masked")
    .action((key: string | undefined, flags: ConfigFlags) =>
      withLayer(flags, (engine, layer) => show(engine, layer, key ?? "", flags)),
    );
  layerFlags(config.command("set <key> <value>"))
    .description("set a dotted key to JSON or plain text")
    .action((key: string, value: string, flags: ConfigFlags) =>
      withLayer(flags, (engine, layer) => setKey(engine, { ...layer, key: splitKey(key) }, value)),
    );
  layerFlags(config.command("unset <key>"))
    .description("remove a dotted key")
    .action((key: string, flags: ConfigFlags) => withLayer(flags, (engine, layer) => unset(engine, layer, key)));
  layerFlags(config.command("edit"))
    .description("open the file in your editor, then check it")
    .action((flags: ConfigFlags) => withLayer(flags, edit));
  layerFlags(config.command("reset"))
    .description("empty the file, keeping a copy")
    .action((flags: ConfigFlags) =>
      withLayer(flags, async (engine, layer) => {
        const { backup } = await engine.call("config.reset", layer);
        if (flags.json) printJson({ backup });
        else print(backup ? `Reset. The old file is kept as ${backup}.` : "There is no config to reset.");
      }),
    );
  config
    .command("schema")
    .description("print the JSON Schema of config.json")
    .action(() =>
      withEngine({}, async (engine) => print(JSON.stringify((await engine.call("config.get", {})).schema, null, 2))),
    );
}
