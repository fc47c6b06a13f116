// The rows around the prompt: what is going on above it, and the status line below.
import truncate from "cli-truncate";
import stringWidth from "string-width";
import { modeLabels, type Mode, type RetryWait, type Session, type Todo } from "../../src-engine/protocol/chat.ts";
import { hasLeft, type CrewView, type Member } from "../../src-engine/protocol/crew.ts";
import { formatClock, formatCost, formatTokens } from "../../src-engine/protocol/format.ts";
import type { Run } from "../../src-engine/protocol/runs.ts";
import { oneLine, paint } from "../output.ts";
import { columns } from "./screen.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
export const SPIN_MS = 100;
const BAR = 10;
const TODOS_SHOWN = 6;

const spinner = (): string => paint("red", SPINNER.charAt(Math.floor(Date.now() / SPIN_MS) % SPINNER.length));

export function todoLines(todos: Todo[]): string[] {
  if (todos.length === 0) return [];
  const done = todos.filter(({ status }) => status === "completed").length;
  const filled = Math.round((BAR * done) / todos.length);
  const from = Math.max(
    0,
    Math.min(todos.findIndex(({ status }) => status !== "completed") - 1, todos.length - TODOS_SHOWN),
  );
  const marks = { completed: paint("green", "✓"), in_progress: paint("yellow", "▸"), pending: paint("dim", "○") };
  return [
    `Plan ${paint("green", "█".repeat(filled))}${paint("dim", "░".repeat(BAR - filled))} ${done}/${todos.length}`,
    ...todos
      .slice(from, from + TODOS_SHOWN)
      .map(
        ({ content, status }) =>
          `  ${marks[status]} ${status === "in_progress" ? oneLine(content) : paint("dim", oneLine(content))}`,
      ),
  ];
}

function markOf({ state }: Member): string {
  if (state === "done") return paint("green", "✓");
  if (state === "asking") return paint("yellow", "?");
  if (state === "queued") return paint("dim", "○");
  return state === "failed" || state === "conflict"
    ? paint("red", "✗")
    : state === "stopped" || state === "skipped"
      ? paint("dim", "–")
      : spinner();
}

/** Where the rows do not all fit, those still at work come first. */
export function workerLines({ workers }: CrewView, height: number): string[] {
  const fits = workers.length <= height;
  const shown = fits
    ? workers
    : workers.toSorted((a, b) => Number(hasLeft(a)) - Number(hasLeft(b))).slice(0, Math.max(0, height - 1));
  const names = shown.map(({ agent, description }) => oneLine(`${agent}: ${description}`));
  const widest = Math.min(44, Math.max(0, ...names.map((name) => stringWidth(name))));
  const lines = shown.map((worker, at) => {
    const name = names[at] ?? "";
    return `  ${markOf(worker)} ${name}${" ".repeat(Math.max(0, widest - stringWidth(name)))}  ${paint("dim", oneLine(worker.label))}`;
  });
  return fits ? lines : [...lines, paint("dim", `  … and ${workers.length - shown.length} more`)];
}

export function spinnerLine(run: Run, crew: CrewView, retry: RetryWait | null): string {
  const doing = retry
    ? paint(
        "yellow",
        `trying again in ${Math.max(0, Math.ceil((retry.until - Date.now()) / 1000))} s: ${oneLine(retry.reason)}`,
      )
    : oneLine(crew.lead?.label || "starting");
  return `${spinner()} ${doing} ${paint("dim", `· ${formatClock(Date.now() - run.startedAt)} · ${formatTokens(run.tokens)} tokens · Esc stops`)}`;
}

export function statusLine(
  { agent, model, mode }: { agent: string; model: string; mode: Mode },
  session: Session | undefined,
): string {
  const used = session?.contextWindow
    ? `${formatTokens(session.contextTokens)} (${Math.round((100 * session.contextTokens) / session.contextWindow)}%)`
    : "0";
  const facts = [
    oneLine(model),
    oneLine(agent),
    `context ${used}`,
    ...(session?.contextWindow ? [formatCost(session.cost)] : []),
  ];
  return `  ${paint(mode === "auto" ? "yellow" : "cyan", modeLabels[mode])}${paint("dim", ` · ${facts.join(" · ")}`)}`;
}

export function menuLines(items: { label: string; detail?: string }[], picked: number, height: number): string[] {
  const top = Math.max(0, picked - height + 1);
  const widest = Math.min(32, Math.max(...items.map(({ label }) => label.length)));
  return items.slice(top, top + height).map(({ label, detail }, at) => {
    const text = oneLine(label).padEnd(detail ? widest : 0);
    return `${top + at === picked ? paint(["bold", "cyan"], `▸ ${text}`) : `  ${text}`}${detail ? paint("dim", `  ${oneLine(detail)}`) : ""}`;
  });
}

/** Whether a menu shows all of this label. */
export function fitsMenu(label: string): boolean {
  const row = `▸ ${oneLine(label)}`;
  return label.length < 500 && truncate(row, columns() - 1) === row;
}
