import type { Message, Part, PendingPrompt, Project, RetryWait, Session, Todo } from "./chat.ts";
import type { Beat } from "./crew.ts";
import type { FileEvent } from "./methods/files.ts";
import type { McpEvent } from "./methods/mcp.ts";
import type { MemoryEvent } from "./methods/memory.ts";
import type { ProviderEvent } from "./methods/providers.ts";
import type { QueueEvent } from "./methods/queue.ts";
import type { ToolEvent } from "./methods/tools.ts";
import type { Question } from "./questions.ts";
import type { Run } from "./runs.ts";

/** News from the engine. Applying one twice, or over a snapshot that already holds it, does no harm. */
export type EngineEvent =
  | { type: "project.updated"; project: Project }
  | { type: "project.forgotten"; projectId: string }
  | { type: "session.updated"; session: Session }
  | { type: "session.deleted"; sessionId: string }
  /** A new message, or the whole new state of one. */
  | { type: "message.updated"; message: Message }
  | { type: "part.updated"; sessionId: string; messageIndex: number; part: Part }
  /** More streamed text for a text or reasoning part, to go at `offset`. */
  | { type: "part.delta"; sessionId: string; messageIndex: number; partId: string; offset: number; text: string }
  /** Messages from index `from` on are gone or replaced; fetch them again. */
  | { type: "transcript.changed"; sessionId: string; from: number; total: number }
  | { type: "todos.updated"; sessionId: string; todos: Todo[] }
  | { type: "pending.updated"; sessionId: string; pending: PendingPrompt[] }
  | { type: "retry.updated"; sessionId: string; retry: RetryWait | null }
  | { type: "aside.delta"; asideId: string; offset: number; text: string }
  | { type: "question.asked"; question: Question }
  | { type: "question.settled"; questionId: string }
  | { type: "run.updated"; run: Run }
  | { type: "crew.beat"; runId: string; beat: Beat }
  | { type: "review.changed"; runId: string }
  /** Config, trust, or an agent, command or skill file changed. */
  | { type: "config.changed" }
  | FileEvent
  | McpEvent
  | MemoryEvent
  | ProviderEvent
  | QueueEvent
  | ToolEvent;

export type Publish = (event: EngineEvent) => void;
