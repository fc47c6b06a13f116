import { ChevronRight } from "lucide-react";
import { useShallow } from "zustand/react/shallow";
import { jumpTo, useChat } from "../state/chat.ts";
import { useLayout } from "../state/layout.ts";
import { openSession, useWorkspace } from "../state/workspace.ts";
import { IconButton } from "../ui/button.tsx";
import { QuestionCard } from "./question-card.tsx";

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

/** A crew's questions come one at a time, so that a new one never moves a button from under the pointer. */
export function Questions({ sessionId }: { sessionId: string }) {
  const questions = useWorkspace(
    useShallow((state) =>
      state.questions.filter((question) => question.rootId === sessionId || question.sessionId === sessionId),
    ),
  );
  const pickedId = useChat((chat) => chat.questionId);
  const at = Math.max(
    0,
    questions.findIndex(({ id }) => id === pickedId),
  );
  const question = questions[at];
  if (!question) return null;
  const next = (): void => useChat.setState({ questionId: questions[(at + 1) % questions.length]?.id });
  const pager = questions.length > 1 && (
    <>
      <span className="figure">
        {at + 1} of {questions.length}
      </span>
      <IconButton small icon={ChevronRight} label="Next question" onClick={next} />
    </>
  );
  return <QuestionCard key={question.id} question={question} aside={pager} />;
}
