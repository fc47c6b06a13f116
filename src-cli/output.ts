import { styleText } from "node:util";
import type { Run } from "../src-engine/protocol/runs.ts";

export type Style = Parameters<typeof styleText>[0];

/** Text from a model or a file must not move the cursor, or send the terminal commands. */
export function printable(text: string): string {
  return text.replace(/\r\n/g, "\n").replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");
}

export function oneLine(text: string): string {
  return printable(text.slice(0, 500)).replace(/\s+/g, " ").trim();
}

/** Adds no colour in a pipe, or under NO_COLOR. */
export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return styleText(style, text, { stream });
}

export function outcomeStyle(status: Run["status"]): "red" | "green" | "yellow" {
  return status === "failed" ? "red" : status === "verified" || status === "done" ? "green" : "yellow";
}

function write(stream: NodeJS.WriteStream, text: string, style?: Style): void {
  const shown = stream.isTTY ? printable(text) : text;
  stream.write(`${style ? paint(style, shown, stream) : shown}\n`);
}

/** A line of the answer, on standard output. */
export function print(text: string, style?: Style): void {
  write(process.stdout, text, style);
}

/** A line on standard error. */
export function progress(text: string, style?: Style): void {
  write(process.stderr, text, style);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

export function diffStyle(line: string): Style | undefined {
  return ({ "+": "green", "-": "red", "@": "cyan" } as const)[line.charAt(0)];
}
