import type { Hunk } from "../../src-engine/protocol/runs.ts";

export interface DiffLine {
  sign: string;
  text: string;
  /** In the new file, or in the old one for a removed line. */
  number: number;
}

/** Reads a unified diff of one file. Line counts are not checked, since a long diff arrives cut short. */
export function parseHunks(diff: string): Hunk[] {
  const hunks: Hunk[] = [];
  for (const line of diff.split("\n")) {
    const header = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(line);
    if (header) hunks.push({ oldStart: Number(header[1]), newStart: Number(header[2]), lines: [] });
    else if (line && !line.startsWith("\\")) hunks.at(-1)?.lines.push(/^[ +-]/.test(line) ? line : ` ${line}`);
  }
  return hunks;
}

export function numberLines({ oldStart, newStart, lines }: Hunk): DiffLine[] {
  return lines
    .filter((line) => !line.startsWith("\\"))
    .map((line) => {
      const sign = line.charAt(0);
      const number = sign === "-" ? oldStart : newStart;
      if (sign !== "+") oldStart++;
      if (sign !== "-") newStart++;
      return { sign, number, text: line.slice(1).replace(/\r$/, "") };
    });
}

export function countChanges(hunks: Hunk[]): { additions: number; deletions: number } {
  const count = (sign: string): number => hunks.flatMap(({ lines }) => lines).filter((line) => line[0] === sign).length;
  return { additions: count("+"), deletions: count("-") };
}
