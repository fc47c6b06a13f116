import * as z from "zod";
import { MAX_ATTACHMENT_BYTES, MAX_PROMPT_CHARACTERS, modes } from "../chat.ts";
import type { ContextBreakdown, PendingPrompt, RetryWait, SearchHit, Session, Todo, TranscriptPage } from "../chat.ts";
import { method } from "../method.ts";
import { answerSchema, type Question } from "../questions.ts";
import type { RevertResult, Run } from "../runs.ts";

const projectId = z.string();
const sessionId = z.string();
export const promptText = z.string().max(MAX_PROMPT_CHARACTERS, "A prompt can hold 2,000,000 characters at most.");
const choices = { agent: z.string().optional(), model: z.string().optional(), mode: z.enum(modes).optional() };

const attachment = z.object({
  name: z.string(),
  mime: z.string(),
  /** Base64. */
  data: z.string().max(Math.ceil(MAX_ATTACHMENT_BYTES / 3) * 4, "An attachment can be 20 MB at most."),
});
export type Attachment = z.infer<typeof attachment>;

export interface SessionSnapshot {
  session: Session;
  todos: Todo[];
  pending: PendingPrompt[];
  retry: RetryWait | null;
  /** Oldest first. A subagent's session gives those of its parent. */
  runs: Run[];
}

export const sessionMethods = {
  /** Top-level sessions, most recently active first. A private one is listed only by the engine that made it. */
  "session.list": method(() =>
    z.object({ projectId: projectId.optional(), archived: z.boolean().default(false) }),
  ).returns<Session[]>(),
  "session.create": method(() =>
    z.object({ projectId, directory: z.string().optional(), private: z.boolean().optional(), ...choices }),
  ).returns<Session>(),
  "session.get": method(() => z.object({ sessionId })).returns<SessionSnapshot>(),
  /** A new model or mode applies from the next step, also in mid-run. */
  "session.update": method(() =>
    z.object({
      sessionId,
      title: z.string().max(200).optional(),
      archived: z.boolean().optional(),
      directory: z.string().optional(),
      ...choices,
    }),
  ).returns<Session>(),
  /** Stops it, and deletes it with its subagents. */
  "session.delete": method(() => z.object({ sessionId })).returns<void>(),
  /** Messages from index `from`; without it, the last ones. */
  "session.messages": method(() =>
    z.object({ sessionId, from: z.int().min(0).optional(), count: z.int().min(1).max(500).default(50) }),
  ).returns<TranscriptPage>(),
  /**
   * Starts a run, or joins the one under way at its next step; that is also how a worker is sent a message.
   * `text` may be `/goal …`, `/compact`, another command, or `!` and a shell command, and may name files as `@path`.
   */
  "session.prompt": method(() =>
    z.object({
      sessionId,
      text: promptText,
      attachments: z.array(attachment).max(20).default([]),
      /** For a goal: the user's own checks, and its budget in dollars. */
      checks: z.array(z.string().trim().min(1, "A check must be a command, and one is empty.")).default([]),
      budget: z.number().positive().optional(),
    }),
  ).returns<Run>(),
  /** Stops the session's whole run, or one worker when given a subagent's session. */
  "session.stop": method(() => z.object({ sessionId })).returns<void>(),
  /** Continues the session's interrupted run. */
  "session.resume": method(() => z.object({ sessionId })).returns<Run>(),
  /** Runs a prompt again, as it was or with new text. The earlier version is kept. */
  "session.rerun": method(() =>
    z.object({ messageId: z.string(), text: promptText.optional(), rewindFiles: z.boolean() }),
  ).returns<Run>(),
  /** Sets aside a prompt and all that follows it. The next prompt becomes its new version. */
  "session.rewind": method(() => z.object({ messageId: z.string(), rewindFiles: z.boolean() })).returns<RevertResult>(),
  /** Shows another version of a prompt, with what followed it. Files stay as they are. */
  "session.switchVersion": method(() => z.object({ messageId: z.string(), version: z.int().min(0) })).returns<void>(),
  "session.context": method(() => z.object({ sessionId })).returns<ContextBreakdown>(),
  "session.export": method(() => z.object({ sessionId, format: z.enum(["md", "json", "txt"]) })).returns<{
    fileName: string;
    text: string;
  }>(),
  /** With `sessionId`, every matching message of that transcript in order; otherwise the latest matches anywhere. */
  "session.search": method(() => z.object({ query: z.string().max(500), sessionId: sessionId.optional() })).returns<
    SearchHit[]
  >(),
  /** A side question, which sees the conversation and is not stored. The answer also streams as `aside.delta`. */
  "aside.ask": method(() =>
    z.object({
      sessionId,
      asideId: z.string(),
      question: promptText,
      earlier: z.array(z.object({ question: z.string(), answer: z.string() })),
    }),
  ).returns<{ answer: string }>(),
  "aside.stop": method(() => z.object({ asideId: z.string() })).returns<void>(),

  /** Open questions of every project, oldest first. */
  "question.list": method(() => z.object({})).returns<Question[]>(),
  "question.answer": method(() => z.object({ questionId: z.string(), answer: answerSchema })).returns<void>(),
};
