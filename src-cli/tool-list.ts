import type { ToolInfo } from "../src-engine/protocol/methods/toolbox.ts";
import { printColumns } from "./model-output.ts";
import { oneLine } from "./output.ts";

const MAX_SUMMARY = 70;

/** The start of a description's first sentence. */
export function gist(description: string): string {
  const sentence = oneLine(description).replace(/\. .*|\.$/, "");
  return sentence.length > MAX_SUMMARY ? `${sentence.slice(0, MAX_SUMMARY - 1).toWellFormed()}…` : sentence;
}

export function printTools(tools: Pick<ToolInfo, "name" | "enabled" | "description">[]): void {
  printColumns(tools.map(({ name, enabled, description }) => [name, enabled ? "on" : "off", gist(description)]));
}
