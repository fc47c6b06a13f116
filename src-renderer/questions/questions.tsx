import { ChevronRight } from "lucide-react";
import { useShallow } from "zustand/react/shallow";
import { useChat } from "../state/chat.ts";
import { useWorkspace } from "../state/workspace.ts";
import { IconButton } from "../ui/button.tsx";
import { QuestionCard } from "./question-card.tsx";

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
