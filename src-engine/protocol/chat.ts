// Projects, sessions and what a transcript is made of. Times are epoch milliseconds.
import type { RunReport } from "./runs.ts";

export const modes = ["safe", "plan", "ask", "auto"] as const;
export type Mode = (typeof modes)[number];
export const modeLabels: Record<Mode, string> = { safe: "Safe", plan: "Plan", ask: "Ask", auto: "Full-auto" };

export const MAX_PROMPT_CHARACTERS = 2_000_000;
export const MAX_ATTACHMENT_BYTES = 20_000_000;

export interface Project {
  id: string;
  path: string;
  name: string;
  openedAt: number;
  /** The folder has been moved or deleted. */
  missing: boolean;
}

export interface Session {
  id: string;
  projectId: string;
  /** Set on a subagent's session. */
  parentId: string | null;
  /** Empty until the first prompt. */
  title: string;
  agent: string;
  /** `provider/id`, or null for the agent's or the config's. */
  model: string | null;
  mode: Mode;
  /** The working folder. */
  directory: string;
  archived: boolean;
  /** It uses no project memory, no search finds it, and it is deleted when its engine closes. */
  private?: boolean;
  createdAt: number;
  updatedAt: number;
  /** `waiting`: it, or one of its subagents, has an open question. */
  activity: "idle" | "running" | "waiting";
  /** Dollars, subagents included. Null while no request has had a known price. */
  cost: number | null;
  /** Tokens in the latest request and its reply. */
  contextTokens: number;
  /** The window of the model that answered last; 0 before any has. */
  contextWindow: number;
}

/** Token counts. `input` leaves out the cached tokens, whatever the provider's habit. */
export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export function totalTokens(usage: Usage): number {
  return usage.input + usage.output + usage.cacheRead + usage.cacheWrite;
}

export interface Message {
  id: string;
  sessionId: string;
  runId: string;
  /** Its place in the transcript, from 0. */
  index: number;
  /** `engine` messages are Barnraiser's own: notices, summaries and reports. */
  role: "user" | "assistant" | "engine";
  agent: string;
  model: string | null;
  status: "streaming" | "done" | "failed" | "stopped";
  createdAt: number;
  usage: Usage | null;
  cost: number | null;
  /** On a prompt that was edited or regenerated: which of its versions this is, from 0. */
  version: { at: number; count: number } | null;
  parts: Part[];
}

export type Part = TextPart | ReasoningPart | ToolPart | AttachmentPart | NoticePart | CompactionPart | ReportPart;

/** Whatever a provider needs sent back with a block, such as a signature. Only its adapter reads it. */
export type Replay = Record<string, unknown>;

export interface TextPart {
  type: "text";
  id: string;
  text: string;
  /** What the model is sent in place of `text`: a command's template, filled in. */
  expanded?: string;
  replay?: Replay;
}

export interface ReasoningPart {
  type: "reasoning";
  id: string;
  text: string;
  /** Set once the model has moved on. */
  durationMs?: number;
  replay?: Replay;
}

export interface Image {
  mime: string;
  /** Base64. */
  data: string;
}

export interface ToolPart {
  type: "tool";
  id: string;
  /** The id that the model's history uses. Unique in its session. */
  callId: string;
  tool: string;
  input: Record<string, unknown>;
  /** `pending`: not started, so it has changed nothing. */
  status: "pending" | "running" | "done" | "error" | "refused";
  /** What the call acts on, in one line: a path, a command, a pattern. */
  title: string;
  /** What the model is told. While a command runs, the end of its output so far. */
  output: string;
  images?: Image[];
  /** A unified diff, from write and edit. */
  diff?: string;
  /** Why the call could not run: its arguments were cut off or beyond repair. */
  invalid?: string;
  /** The subagent's session, from task. */
  childId?: string;
  durationMs?: number;
  replay?: Replay;
}

export interface AttachmentPart {
  type: "attachment";
  id: string;
  name: string;
  mime: string;
  /** Base64, for an image or a PDF. */
  data?: string;
  /** What the model reads, for a text file, a PDF or the output of a `!` command. */
  text?: string;
}

export interface NoticePart {
  type: "notice";
  id: string;
  level: "info" | "warning" | "error";
  text: string;
  /** What the model is told. Without it, the notice is for the user alone. */
  forModel?: string;
}

/** From here on, the model sees less of what came before. The transcript keeps it all. */
export interface CompactionPart {
  type: "compaction";
  id: string;
  /** Stands in for the messages before `keepFrom`. Empty when only tool output was dropped. */
  summary: string;
  keepFrom: number;
  /** Tool output in messages before this index is left out. */
  prunedBefore: number;
  tokensBefore: number;
  tokensAfter: number;
}

export interface ReportPart {
  type: "report";
  id: string;
  report: RunReport;
}

export interface Todo {
  content: string;
  status: "pending" | "in_progress" | "completed";
}

/** A prompt typed in mid-run, which joins at the next step. */
export interface PendingPrompt {
  id: string;
  text: string;
}

/** A request that failed and will be sent again. */
export interface RetryWait {
  reason: string;
  attempt: number;
  until: number;
}

export interface TranscriptPage {
  /** Messages in the whole transcript. */
  total: number;
  messages: Message[];
}

export interface SearchHit {
  sessionId: string;
  projectId: string;
  title: string;
  /** The message's `index`. */
  index: number;
  before: string;
  match: string;
  after: string;
}

/** What fills a session's window, in estimated tokens. */
export interface ContextBreakdown {
  window: number;
  used: number;
  slices: { label: string; tokens: number }[];
}
