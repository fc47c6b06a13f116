// Connects a provider from the terminal, asking for what the flags leave out.
import { text as readAll } from "node:stream/consumers";
import type { Client } from "../src-engine/protocol/client.ts";
import { BarnError } from "../src-engine/protocol/errors.ts";
import type { Params } from "../src-engine/protocol/methods.ts";
import type { ConnectionReport, ProviderInfo } from "../src-engine/protocol/providers.ts";
import { askLine } from "./ask-line.ts";
import { progress } from "./output.ts";

type Attempt = Params<"provider.connect">;

async function choose(providers: ProviderInfo[]): Promise<Attempt> {
  const offered = providers.toSorted((a, b) => Number(b.status === "found") - Number(a.status === "found"));
  offered.forEach(({ label, status }, at) =>
    progress(`${String(at + 1).padStart(3)}  ${label}${status === "found" ? " (running here)" : ""}`),
  );
  for (;;) {
    const typed = await askLine("A number, or a server's address: ");
    const chosen = offered[Number(typed) - 1] ?? offered.find(({ id }) => id === typed.toLowerCase());
    if (chosen) return { id: chosen.id };
    if (/[.:]/.test(typed)) return { url: typed };
    progress(`Type a number from 1 to ${offered.length}, or an address such as localhost:8000.`, "yellow");
  }
}

async function complete(client: Client, given: Attempt): Promise<Attempt> {
  const { providers } = await client.call("provider.list", { directory: given.directory });
  const attempt = given.id || given.url ? { ...given } : { ...given, ...(await choose(providers)) };
  const provider = providers.find(({ id }) => id === attempt.id);
  if (!provider && !attempt.url) return attempt;
  for (const { key, label, value } of provider?.fields ?? []) {
    const typed = attempt.fields?.[key] ?? (await askLine(`${label}${value && ` [${value}]`}: `));
    if (typed) attempt.fields = { ...attempt.fields, [key]: typed };
  }
  if (!attempt.key && provider?.kind !== "server") {
    const otherwise = provider?.keySource
      ? ` (Enter uses ${provider.keySource})`
      : provider?.kind === "cloud"
        ? ""
        : " (Enter for none)";
    attempt.key = (await askLine(`API key${otherwise}: `, { secret: true })) || undefined;
  }
  return attempt;
}

/** A key is read from the terminal or from standard input, so that it stays out of the shell's history. */
export async function addProvider(
  client: Client,
  given: Attempt,
  { terminal, keyOnStdin }: { terminal: boolean; keyOnStdin?: boolean },
): Promise<ConnectionReport> {
  const key = keyOnStdin ? (await readAll(process.stdin)).trim() : undefined;
  if (key === "") throw new BarnError("usage", "Standard input held no key.");
  if (!terminal && !given.id && !given.url)
    throw new BarnError("usage", 'Name a provider, or give --url. "barn provider list" shows them.');
  const attempt = terminal && !keyOnStdin ? await complete(client, given) : { ...given, key };
  if (terminal) progress("Testing the connection…", "dim");
  return client.call("provider.connect", attempt);
}
