import type { Command } from "commander";
import type { Engine } from "../../src-engine/engine.ts";
import { BarnError } from "../../src-engine/protocol/errors.ts";
import { formatPrice, formatSize, type PullProgress } from "../../src-engine/protocol/providers.ts";
import { folderOf, hasTerminal, openProject, type ProjectFlags, projectFlags, withEngine } from "../host.ts";
import { printColumns, printModels, windowLine, yesOrNo } from "../model-output.ts";
import { print, printable, printJson, progress } from "../output.ts";

interface OllamaFlags extends ProjectFlags {
  provider: string;
  force?: boolean;
}

async function list(engine: Engine, provider: string | undefined, flags: ProjectFlags): Promise<void> {
  const all = await engine.call("model.list", { projectId: (await openProject(engine, flags)).id });
  const models = provider
    ? await engine.call("provider.models", { id: provider, directory: folderOf(flags) })
    : all.models;
  if (flags.json) return printJson(models);
  if (models.length > 0) return printModels(models, all.default);
  progress(provider ? `${provider} has no models.` : 'No model is connected. Run "barn provider add".');
}

async function info(engine: Engine, ref: string | undefined, flags: ProjectFlags): Promise<void> {
  const model = await engine.call("model.info", { ref, projectId: (await openProject(engine, flags)).id });
  if (flags.json) return printJson(model);
  const { installed } = model;
  const rows = [
    ["Model", model.ref],
    ["Provider", `${model.providerLabel}${model.local ? " (local)" : ""}`],
    ["Window", windowLine(model)],
    ["Price", `${formatPrice(model)}${model.costOut ? " per million tokens, in / out" : ""}`],
    ["Calls tools", yesOrNo(model.tools)],
    ["Thinks", yesOrNo(model.thinking)],
    ["Sees images", yesOrNo(model.images)],
  ];
  if (installed) {
    rows.push([
      "Size",
      [formatSize(installed.bytes), installed.parameters, installed.quantization].filter(Boolean).join(", "),
    ]);
    rows.push([
      "Loaded",
      installed.gpuShare === null ? "no" : `yes, ${Math.round(installed.gpuShare * 100)}% on the GPU`,
    ]);
  }
  printColumns(rows);
}

function barOf({ status, completed, total }: PullProgress): string {
  if (status !== "downloading" || total === 0) return status;
  const share = Math.min(1, completed / total);
  return `${"█".repeat(Math.round(share * 24)).padEnd(24, "░")} ${Math.floor(share * 100)}%  ${formatSize(completed)} of ${formatSize(total)}`;
}

/** Takes a model by Ollama's name for it, or as `barn model list` writes it. */
function ollamaModel(name: string, flags: OllamaFlags): { provider: string; model: string; directory: string } {
  const { provider } = flags;
  const model = name.startsWith(`${provider}/`) ? name.slice(provider.length + 1) : name;
  return { provider, model, directory: folderOf(flags) };
}

async function pull(engine: Engine, name: string, flags: OllamaFlags): Promise<void> {
  const { stderr } = process;
  const target = ollamaModel(name, flags);
  let status = "";
  engine.subscribe((event) => {
    if (event.type !== "model.pulling") return;
    if (flags.json) printJson(event);
    else if (stderr.isTTY)
      stderr.write(`\r\x1b[K${printable(barOf(event.progress)).slice(0, (stderr.columns || 80) - 1)}`);
    else if (event.progress.status !== status) progress((status = event.progress.status));
  });
  await engine.call("model.pull", target).finally(() => stderr.isTTY && stderr.write("\r\x1b[K"));
  if (!flags.json) print(`Downloaded ${target.provider}/${target.model}`);
}

async function remove(engine: Engine, name: string, flags: OllamaFlags): Promise<void> {
  const target = ollamaModel(name, flags);
  if (!flags.force) {
    if (!hasTerminal(flags)) throw new BarnError("usage", `Add --force to delete ${target.model} from the disk.`);
    const { askLine } = await import("../ask-line.ts");
    if (!/^y/i.test(await askLine(`Delete ${target.model} from the disk? [y/N] `))) return;
  }
  await engine.call("model.remove", target);
  print(`Removed ${target.provider}/${target.model}`);
}

async function setDefault(engine: Engine, ref: string | undefined, flags: ProjectFlags): Promise<void> {
  const model = await (ref
    ? engine.call("model.setDefault", { ref })
    : engine.call("model.info", { projectId: (await openProject(engine, flags)).id }));
  if (flags.json) printJson(model);
  else print(ref ? `The default model is now ${model.ref}` : model.ref);
}

export default function define(program: Command): void {
  const model = program.command("model").description("list, inspect and choose models; download and remove Ollama's");
  const action =
    <Name, Flags extends ProjectFlags>(work: (engine: Engine, name: Name, flags: Flags) => Promise<void>) =>
    (name: Name, flags: Flags): Promise<void> =>
      withEngine(flags, (engine) => work(engine, name, flags));
  const onOllama = (usage: string): Command =>
    model.command(usage).option("--provider <id>", "the Ollama server", "ollama");

  projectFlags(model.command("list [provider]", { isDefault: true }))
    .description("the models of connected providers, or those that one provider lists now")
    .action(action(list));
  projectFlags(model.command("info [provider/id]"))
    .description("a model's window, price and abilities")
    .action(action(info));
  projectFlags(model.command("default [provider/id]"))
    .description("show or set the default model")
    .action(action(setDefault));
  onOllama("pull <name>")
    .description("download a model into Ollama")
    .option("--json", "print progress as JSON")
    .action(action(pull));
  onOllama("remove <name>")
    .description("delete a model from Ollama")
    .option("--force", "do not ask first")
    .action(action(remove));
}
