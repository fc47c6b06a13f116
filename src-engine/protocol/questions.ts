import * as z from "zod";

export type QuestionBody =
  | {
      kind: "permission";
      tool: string;
      /** What is asked, in one line: "Edit src/cli.ts", "Run a command". */
      title: string;
      /** Why this needs asking. */
      reason: string;
      command?: string;
      diff?: string;
      /** The exact rules that "session" and "always" would add. Empty when only "once" is on offer. */
      rules: string[];
    }
  | { kind: "choice"; question: string; options: string[] }
  | { kind: "plan"; plan: string };

export type Question = QuestionBody & {
  id: string;
  projectId: string;
  /** The session that asks, and the top of its tree. */
  sessionId: string;
  rootId: string;
  agent: string;
  /** A subagent's task, or the session's title. */
  description: string;
  /** The tool part that waits on it. */
  partId: string | null;
  askedAt: number;
  /** In an unattended run, when it becomes a refusal. */
  deadline: number | null;
};

export const answerSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("allow"), scope: z.enum(["once", "session", "always"]) }),
  z.object({ kind: z.literal("reject"), comment: z.string().optional() }),
  z.object({ kind: z.literal("reply"), text: z.string() }),
  z.object({ kind: z.literal("approve"), mode: z.enum(["ask", "auto"]) }),
]);
export type Answer = z.infer<typeof answerSchema>;
