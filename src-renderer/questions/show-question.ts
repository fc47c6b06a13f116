import { jumpTo, useChat } from "../state/chat.ts";
import { useLayout } from "../state/layout.ts";
import { openSession, useWorkspace } from "../state/workspace.ts";

/** Brings up this session's question, or the oldest of all, and moves the focus to it. */
export async function showQuestion(askerId?: string): Promise<void> {
  const { questions, sessionId } = useWorkspace.getState();
  const own = questions.find((question) => (askerId ? question.sessionId === askerId : question.rootId === sessionId));
  const question = own ?? questions[0];
  if (!question) return;
  await openSession(question.sessionId === sessionId ? sessionId : question.rootId);
  if (useLayout.getState().stage === "full") useLayout.setState({ stage: "open" });
  useChat.setState({ questionId: question.id });
  jumpTo("end");
  requestAnimationFrame(() => document.querySelector<HTMLElement>(".question")?.focus());
}
