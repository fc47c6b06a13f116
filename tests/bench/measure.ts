// What the benchmarks share.
import { availableParallelism, cpus, loadavg } from "node:os";

export const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
export const median = (values: number[]) => percentile(values, 0.5);

/** Prints rows of a name, a figure and its target as a Markdown table. */
export function report(title: string, rows: [name: string, measured: string, target?: string][]) {
  console.log(`\n## ${title}\n\n| | measured | target |\n| --- | --- | --- |`);
  for (const [name, measured, target = ""] of rows) console.log(`| ${name} | ${measured} | ${target} |`);
  console.log(`\n${availableParallelism()} cores, ${cpus()[0]?.model}, load ${loadavg()[0].toFixed(1)}`);
}
