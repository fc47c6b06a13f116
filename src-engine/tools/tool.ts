import type * as z from "zod";
import type { Setup } from "../config/setup.ts";
import type { Image, Mode, Todo } from "../protocol/chat.ts";
import type { Agent } from "../protocol/library.ts";
import type { Answer, QuestionBody } from "../protocol/questions.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface ToolResult {
  /** `refused`: a rule, the mode or the user said no. The run counts these. */
  status: "done" | "error" | "refused";
  output: string;
  images?: Image[];
  diff?: string;
}

export function success(output: string): ToolResult {
  return { status: "done", output };
}

export function failure(output: string): ToolResult {
  return { status: "error", output };
}

/** What the agent loop hands to each call. */
export interface ToolContext {
  sessionId: string;
  /** The top of the session's tree. A grant "for this session" holds for the whole tree. */
  rootId: string;
  projectId: string;
  runId: string;
  /** The call's tool part. */
  partId: string;
  agent: Agent;
  /** Read it when deciding: the user can change it in mid-run. */
  mode(): Mode;
  setup: Setup;
  workspace: Workspace;
  /** Whether the model can see images. */
  vision: boolean;
  /** Whether anybody can answer a question. */
  attended: boolean;
  /** The user made this very call, so it needs no question. */
  typed?: boolean;
  signal: AbortSignal;
  /**
   * Gives null when nobody answers. `stillNeeded` is tried whenever another question of the tree has been answered;
   * once it is false, this one is settled as allowed.
   */
  ask(question: QuestionBody, stillNeeded?: () => boolean): Promise<Answer | null>;
  /** Call when the call is permitted, before it has any effect. After a crash, that tells cut off from never run. */
  started(): void;
  /** Shows the end of a command's output so far. */
  progress(output: string): void;
  setTodos(todos: Todo[]): void;
}

export interface Tool<Input = never> {
  name: string;
  description: string;
  input: z.ZodType;
  /** What the call acts on, in one line. */
  title(input: Input): string;
  run(input: Input, context: ToolContext): Promise<ToolResult>;
}
