// Tokens and dollars over a period, by day, model, agent and session.
import { setImmediate as yieldToInput } from "node:timers/promises";
import type { UsageReport, UsageRow, UsageTotal } from "../protocol/providers.ts";
import type { Database } from "./database.ts";

const mostSessions = 50;
/** Rows summed in one go, which keeps each go within a frame. */
const batch = 4000;

interface Group extends UsageTotal {
  model: string;
  agent: string;
  rootId: string;
}

const sums = `
  SELECT model, agent, rootId, COUNT(*) AS requests, SUM(cost) AS cost, SUM(cost IS NULL) AS unpriced,
    SUM(input) AS input, SUM(output) AS output, SUM(cacheRead) AS cacheRead, SUM(cacheWrite) AS cacheWrite
  FROM usage WHERE at >= @from AND at < @until AND (@projectId IS NULL OR projectId = @projectId)
  GROUP BY rootId, agent, model`;

const nothing = (): UsageTotal => ({
  requests: 0,
  cost: null,
  unpriced: 0,
  input: 0,
  output: 0,
  cacheRead: 0,
  cacheWrite: 0,
});

function add(total: UsageTotal, more: UsageTotal): void {
  for (const key of ["requests", "unpriced", "input", "output", "cacheRead", "cacheWrite"] as const)
    total[key] += more[key];
  if (more.cost !== null) total.cost = (total.cost ?? 0) + more.cost;
}

function dearestFirst(rows: Map<string, UsageRow>): UsageRow[] {
  return [...rows.values()].sort((a, b) => (b.cost ?? 0) - (a.cost ?? 0) || b.input + b.output - a.input - a.output);
}

export async function usageReport(
  db: Database,
  days: number,
  projectId: string | null,
  now = new Date(),
): Promise<UsageReport> {
  const midnight = (back: number): Date => new Date(now.getFullYear(), now.getMonth(), now.getDate() - back);
  const by = {
    model: new Map<string, UsageRow>(),
    agent: new Map<string, UsageRow>(),
    rootId: new Map<string, UsageRow>(),
  };
  const total = nothing();
  const perDay: UsageRow[] = [];
  for (let back = days - 1; back >= 0; back--) {
    const date = midnight(back);
    const key = [date.getFullYear(), date.getMonth() + 1, date.getDate()]
      .map((part) => String(part).padStart(2, "0"))
      .join("-");
    const day = { key, label: key, ...nothing() };
    const end = midnight(back - 1).getTime();
    for (let from = date.getTime(); from < end;) {
      const edge = db.get<{ at: number }>(
        `SELECT at FROM usage WHERE at > ? ORDER BY at LIMIT 1 OFFSET ${batch}`,
        from,
      );
      const until = Math.min(end, edge?.at ?? end);
      for (const group of db.all<Group>(sums, { from, until, projectId })) {
        add(day, group);
        for (const column of ["model", "agent", "rootId"] as const) {
          const row = by[column].get(group[column]) ?? { key: group[column], label: group[column], ...nothing() };
          by[column].set(row.key, row);
          add(row, group);
        }
      }
      from = until;
      await yieldToInput();
    }
    add(total, day);
    perDay.push(day);
  }
  const sessions = dearestFirst(by.rootId)
    .slice(0, mostSessions)
    .map((row) => {
      const session = db.get<{ title: string }>("SELECT title FROM session WHERE id = ?", row.key);
      return { ...row, label: session ? session.title || "Untitled chat" : "Deleted chat" };
    });
  return { total, days: perDay, models: dearestFirst(by.model), agents: dearestFirst(by.agent), sessions };
}
