import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";
import { BarnError } from "../src-engine/protocol/errors.ts";

/** Reads one line from the terminal. A secret is not echoed. */
export async function askLine(prompt: string, { secret = false } = {}): Promise<string> {
  const output = secret ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  const terminal = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 });
  // Only now is the terminal's own echo off.
  if (secret) process.stderr.write(prompt);
  try {
    return (await terminal.question(secret ? "" : prompt)).trim();
  } catch {
    throw new BarnError("failed", "Cancelled.");
  } finally {
    terminal.close();
    if (secret) process.stderr.write("\n");
  }
}
