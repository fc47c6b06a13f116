import { type Command, Option } from "commander";
import type { Engine } from "../../src-engine/engine.ts";
import { type WireFormat, wireFormats } from "../../src-engine/protocol/providers.ts";
import { addProvider } from "../add-provider.ts";
import { folderOf, hasTerminal, positiveNumber, type ProjectFlags, withEngine } from "../host.ts";
import { printColumns, printReport } from "../model-output.ts";
import { print, printJson, progress } from "../output.ts";

interface Flags extends ProjectFlags {
  url?: string;
  api?: WireFormat;
  model?: string;
  keyStdin?: boolean;
  region?: string;
  accountId?: string;
  gatewayId?: string;
  resource?: string;
  timeout?: number;
  clientId?: string;
}

const statusWords = { connected: "connected", found: "running, not connected", unreachable: "not answering", off: "" };

async function list(engine: Engine, flags: Flags): Promise<void> {
  const { providers, importable, untrusted } = await engine.call("provider.list", { directory: folderOf(flags) });
  if (untrusted.length > 0)
    progress(`Ignored until you trust this project (barn trust): its settings for ${untrusted.join(", ")}.`, "yellow");
  if (flags.json) return printJson(providers);
  const rows = providers
    .toSorted((a, b) => Number(a.status === "off") - Number(b.status === "off"))
    .map(({ id, label, status, kind, baseUrl, keySource }) => [
      id,
      label,
      statusWords[status],
      status === "off" ? "" : kind === "cloud" ? (keySource ?? "") : baseUrl,
    ]);
  printColumns([["ID", "PROVIDER", "STATUS", "THROUGH"], ...rows]);
  if (importable)
    progress(`${importable.path} has keys for ${importable.providers.join(", ")}. "barn provider import" copies them.`);
}

async function add(engine: Engine, id: string | undefined, flags: Flags): Promise<void> {
  const { url, api, model, timeout: seconds, region, resource, accountId: account_id, gatewayId: gateway_id } = flags;
  const fields = Object.fromEntries(
    Object.entries({ region, resource, account_id, gateway_id }).filter(([, value]) => value),
  );
  const how = { terminal: hasTerminal(flags), keyOnStdin: flags.keyStdin };
  printReport(
    await addProvider(engine, { id, url, api, model, seconds, fields, directory: folderOf(flags) }, how),
    flags.json,
    "Connected to",
  );
}

async function login(engine: Engine, id: string, { clientId }: Flags): Promise<void> {
  const { code, url } = await engine.call("provider.startLogin", { id, clientId });
  // OSC 52 puts the code on the clipboard, over SSH too, in terminals that allow it.
  if (process.stderr.isTTY) process.stderr.write(`\x1b]52;c;${Buffer.from(code).toString("base64")}\x07`);
  progress(`Open ${url} and enter the code ${code}`, "bold");
  await engine.call("provider.finishLogin", { id });
  print(`Logged in to ${id}`);
}

export default function define(program: Command): void {
  const provider = program.command("provider").description("connect, test and disconnect model providers");
  const testing = (usage: string): Command =>
    provider
      .command(usage)
      .option("--model <id>", "the model to try")
      .option("--timeout <seconds>", "how long to wait for an answer", positiveNumber)
      .option("--json", "print JSON");

  provider
    .command("list", { isDefault: true })
    .description("every provider, and whether it is connected")
    .option("--json", "print JSON")
    .action((flags: Flags) => withEngine(flags, (engine) => list(engine, flags)));
  testing("add [id]")
    .description("test a key or an address, and save it if it works")
    .option("--key-stdin", "read the key from standard input")
    .option("--url <address>", "the server's address")
    .addOption(new Option("--api <format>", "its wire format").choices(wireFormats))
    .option("--region <name>", "Bedrock's region")
    .option("--account-id <id>", "the Cloudflare account")
    .option("--gateway-id <id>", "the Cloudflare AI Gateway")
    .option("--resource <name>", "the Azure OpenAI resource")
    .action((id: string | undefined, flags: Flags) => withEngine(flags, (engine) => add(engine, id, flags)));
  testing("test [id]")
    .description("report a provider's window, and whether its model can call a tool")
    .action((id: string | undefined, flags: Flags) =>
      withEngine(flags, async (engine) => {
        const attempt = { id, model: flags.model, seconds: flags.timeout, directory: folderOf(flags) };
        printReport(await engine.call("provider.test", attempt), flags.json, "Reached");
      }),
    );
  provider
    .command("login <id>")
    .description("log in to xai or github-copilot in a browser")
    .option("--client-id <id>", "your own OAuth client id, which is saved")
    .action((id: string, flags: Flags) => withEngine({}, (engine) => login(engine, id, flags)));
  provider
    .command("remove <id>")
    .alias("disconnect")
    .description("forget a provider's key, and leave its models out")
    .action((id: string) =>
      withEngine({}, (engine) => engine.call("provider.disconnect", { id }).then(() => print(`Disconnected ${id}`))),
    );
  provider
    .command("import")
    .description("copy API keys from ByteBarn's auth.json")
    .action(() =>
      withEngine({}, async (engine) => {
        const ids = await engine.call("provider.import", {});
        print(ids.length > 0 ? `Imported the keys of ${ids.join(", ")}` : "ByteBarn has no keys that are new.");
      }),
    );
}
