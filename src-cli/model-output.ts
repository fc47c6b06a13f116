// How providers and models are shown on a terminal.
import wrapAnsi from "wrap-ansi";
import { formatTokens } from "../src-engine/protocol/format.ts";
import {
  type ConnectionReport,
  formatPrice,
  formatSize,
  type ModelDetails,
  type ModelInfo,
  windowSources,
} from "../src-engine/protocol/providers.ts";
import { print, printJson, progress } from "./output.ts";

const MIN_COLUMN = 24;

export function printColumns(rows: string[][]): void {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? [];
  const room = process.stdout.columns || Infinity;
  for (const row of rows) {
    const cells = row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
    const line = cells.join("  ").trimEnd();
    if (line.length <= room) {
      print(line);
      continue;
    }
    // The last column folds at its spaces: beside the others if there is room, and else below them.
    const head = `${cells.slice(0, -1).join("  ")}  `;
    const beside = room - head.length >= MIN_COLUMN;
    const indent = `\n${" ".repeat(beside ? head.length : 2)}`;
    const last = wrapAnsi(row.at(-1) ?? "", Math.max(room - indent.length, 1)).replaceAll("\n", indent);
    print((beside ? head : head.trimEnd() + indent) + last);
  }
}

export function printModels(models: (ModelInfo & Partial<ModelDetails>)[], current: string | null): void {
  const rows = models.map((model) => [
    `${model.ref === current ? "*" : " "} ${model.ref}`,
    formatTokens(model.context),
    formatPrice(model),
    [model.local && "local", model.images && "images", model.installed && formatSize(model.installed.bytes)]
      .filter(Boolean)
      .join(", "),
  ]);
  printColumns([["  MODEL", "WINDOW", "IN / OUT PER MILLION", ""], ...rows]);
}

export const yesOrNo = (known: boolean | null): string => (known === null ? "unknown" : known ? "yes" : "no");

export function windowLine({ context, contextSource }: ModelDetails): string {
  return `${context.toLocaleString("en")} tokens (${windowSources[contextSource]})`;
}

export function printReport(report: ConnectionReport, json: boolean | undefined, verb: string): void {
  if (!report.ok) process.exitCode = 1;
  if (json) return printJson(report);
  const { model, problem } = report;
  if (report.ok) {
    print(`${verb} ${report.label} at ${report.baseUrl}`, "green");
    const tried = model
      ? [
          ["Tried", model.ref],
          ["Window", windowLine(model)],
          ["Calls tools", yesOrNo(report.callsTools)],
        ]
      : [];
    printColumns([["Models", String(report.modelCount)], ...tried, ["Took", `${(report.ms / 1000).toFixed(1)} s`]]);
  }
  if (problem) progress(report.ok ? problem : `barn: ${problem}`, report.ok ? "yellow" : undefined);
}
