// Turns one chat's events into lines for the scrollback.
import truncate from "cli-truncate";
import type { Message, Part, ToolPart } from "../../src-engine/protocol/chat.ts";
import type { EngineEvent } from "../../src-engine/protocol/events.ts";
import { formatTokens, plural } from "../../src-engine/protocol/format.ts";
import { reportLines } from "../../src-engine/protocol/report-text.ts";
import { markdownLines, settledBlocks, wrap } from "../markdown.ts";
import { diffStyle, oneLine, outcomeStyle, paint, printable } from "../output.ts";
import { columns } from "./screen.ts";

const DIFF_LINES = 40;
const OUTPUT_LINES = 4;
const PROMPT_LINES = 20;
const READABLE_WIDTH = 100;

const width = (): number => Math.min(columns() - 1, READABLE_WIDTH);
const linesIn = (text: string): string[] =>
  text.trim() ? printable(text).trimEnd().replaceAll("\t", "    ").split("\n") : [];
const andMore = (lines: string[], most: number): string[] =>
  lines.length > most ? [...lines.slice(0, most), `… ${plural(lines.length - most, "more line")}`] : lines;

function toolLines(part: ToolPart, whole: boolean): string[] {
  const mark = part.status === "done" ? paint("green", "●") : paint(part.status === "refused" ? "yellow" : "red", "✗");
  const head = truncate(`${mark} ${paint("bold", oneLine(part.tool))} ${oneLine(part.title)}`, columns() - 1);
  const diff = linesIn(part.diff ?? "");
  const hunks = andMore(
    diff.slice(
      Math.max(
        0,
        diff.findIndex((line) => line.startsWith("@@")),
      ),
    ),
    whole ? Infinity : DIFF_LINES,
  );
  const output = linesIn(part.output);
  const gist =
    part.tool === "bash" ? output.slice(-OUTPUT_LINES) : part.status === "done" ? [] : output.slice(0, OUTPUT_LINES);
  const body = part.diff
    ? hunks.map((line) => paint(diffStyle(line) ?? "dim", line))
    : (whole ? output : gist).map((line) => paint("dim", line));
  return [head, ...body.map((line) => (whole ? `  ${line}` : truncate(`  ${line}`, columns() - 1)))];
}

export class Feed {
  /** Lines that are finished, and not yet drawn. */
  readonly lines: string[] = [];
  /** The last output of the command that is running. */
  output: string[] = [];
  readonly #verbose: boolean;
  readonly #told = new Set<string>();
  /** The text part that is streaming: what has gone to the scrollback, and what has not. */
  #stream: { id: string; settled: number; open: string } | undefined;
  #lastKind = "";

  constructor(verbose: boolean) {
    this.#verbose = verbose;
  }

  /** Tool lines stay together. Everything else gets an empty line above it. */
  add(lines: string[], kind: string = ""): void {
    if (lines.length === 0) return;
    if (kind === "" || kind !== this.#lastKind) this.lines.push("");
    for (const line of lines) this.lines.push(line);
    this.#lastKind = kind;
  }

  say(text: string, style: Parameters<typeof paint>[0] = "dim"): void {
    this.add(wrap(paint(style, printable(text)), width()));
  }

  prompt(text: string): void {
    this.add(
      andMore(linesIn(text), PROMPT_LINES).map(
        (line, at) => `${at === 0 ? paint("red", "›") : " "} ${paint("bold", line)}`,
      ),
    );
  }

  /** Moves what has settled to the scrollback, and gives the last rows of what is still streaming. */
  tail(height: number): string[] {
    const stream = this.#stream;
    if (!stream) return this.output;
    const { settled, open } = settledBlocks(stream.open);
    this.add(markdownLines(settled, width()));
    Object.assign(stream, { settled: stream.settled + settled.length, open });
    // Of a long block, only the line that opens it and its end can show.
    const rows = open.split("\n");
    const shown = rows.length > 2 * height ? [...rows.slice(0, 2), ...rows.slice(-height)].join("\n") : open;
    return ["", ...markdownLines(shown.slice(-8000), width()).slice(-height)];
  }

  hear(event: EngineEvent): void {
    if (event.type === "message.updated") this.#message(event.message);
    else if (event.type === "part.delta" && event.partId === this.#stream?.id) this.#stream.open += event.text;
    else if (event.type === "part.updated") {
      const { part } = event;
      if (part.type === "text" && part.text === "") this.#stream = { id: part.id, settled: 0, open: "" };
      else if (part.type !== "reasoning" || part.durationMs !== undefined) this.#part(part, "assistant");
    }
  }

  replay(messages: Message[]): void {
    this.#told.clear();
    for (const message of messages) this.#message(message);
  }

  #message({ role, status, parts }: Message): void {
    if (status !== "streaming") for (const part of parts) this.#part(part, role);
    this.#stream = undefined;
  }

  #part(part: Part, role: Message["role"]): void {
    if (part.type === "tool") {
      this.output =
        part.status === "running"
          ? linesIn(part.output.slice(-2000))
              .slice(-OUTPUT_LINES)
              .map((line) => paint("dim", `  ${line}`))
          : [];
      if (part.status === "pending" || part.status === "running") return;
    }
    if (this.#told.has(part.id)) return;
    this.#told.add(part.id);
    switch (part.type) {
      case "text": {
        if (role === "user") return this.prompt(part.text);
        const from = this.#stream?.id === part.id ? this.#stream.settled : 0;
        this.#stream = undefined;
        return this.add(markdownLines(part.text.slice(from), width()));
      }
      case "reasoning":
        return this.#verbose && part.text.trim() ? this.say(part.text.trim(), ["dim", "italic"]) : undefined;
      case "tool":
        // A command that the user typed is part of an engine message, and is shown whole.
        return part.tool === "todowrite" && part.status === "done"
          ? undefined
          : this.add(toolLines(part, this.#verbose || part.callId === ""), "tool");
      case "attachment":
        return void this.lines.push(paint("dim", `  + ${oneLine(part.name)}`));
      case "notice":
        return this.say(part.text, ({ info: "dim", warning: "yellow", error: "red" } as const)[part.level]);
      case "compaction":
        return this.say(`Compacted ${formatTokens(part.tokensBefore)} tokens to ${formatTokens(part.tokensAfter)}.`);
      case "report": {
        const [headline = "", ...details] = reportLines(part.report).map(printable);
        return this.add([paint(["bold", outcomeStyle(part.report.run.status)], headline), ...details]);
      }
    }
  }
}
