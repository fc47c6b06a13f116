import { useState } from "react";
import type { MouseEvent, ReactNode } from "react";
import { formatClock } from "../../src-engine/protocol/format.ts";
import type { Answer, Question } from "../../src-engine/protocol/questions.ts";
import { Code } from "../code/code.tsx";
import { UnifiedDiff } from "../code/diff.tsx";
import { Markdown } from "../markdown/markdown.tsx";
import { AgentAvatar } from "../shell/agent-avatar.tsx";
import { useChat } from "../state/chat.ts";
import { focusPrompt } from "../state/drafts.ts";
import { engine } from "../state/engine.ts";
import { useView } from "../state/layout.ts";
import { attempt } from "../state/toasts.ts";
import { textOf } from "../transcript/rows.ts";
import { Button } from "../ui/button.tsx";
import { TextForm } from "../ui/text-form.tsx";
import { useNow } from "../ui/time.ts";
import "./questions.css";

type Of<Kind> = { question: Extract<Question, { kind: Kind }>; answer(answer: Answer): void };

/** Characters that are invisible, or that reorder text, could make a command read as another. */
function revealHidden(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);
}

function Permission({ question, answer }: Of<"permission">) {
  const [step, setStep] = useState<"ask" | "always" | "comment">("ask");
  const { title, reason, command, diff, rules } = question;
  const back = (): void => setStep("ask");
  return (
    <>
      {command && (
        <pre className="question-detail tool-input" tabIndex={0}>
          <Code code={revealHidden(command)} language="shell" />
        </pre>
      )}
      {diff && (
        <div className="question-detail">
          <UnifiedDiff path={title.split(" ").at(-1) ?? ""} diff={diff} />
        </div>
      )}
      <footer>
        {step === "comment" && (
          <TextForm
            label="Tell the agent what to do instead"
            verb="Reject"
            allowEmpty
            onCancel={back}
            onSubmit={(comment) => answer({ kind: "reject", comment: comment || undefined })}
          />
        )}
        {step === "always" && (
          <>
            <p className="muted">This is added to the project's config:</p>
            <ul>
              {rules.map((rule) => (
                <li key={rule}>
                  <code>{rule}</code>
                </li>
              ))}
            </ul>
            <div className="row">
              <Button variant="primary" autoFocus onClick={() => answer({ kind: "allow", scope: "always" })}>
                Save and allow
              </Button>
              <Button onClick={back}>Back</Button>
            </div>
          </>
        )}
        {step === "ask" && (
          <>
            <p className="small faint">
              {reason.split(/`([^`]+)`/).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}
            </p>
            <div className="row wrap">
              <Button variant="primary" onClick={() => answer({ kind: "allow", scope: "once" })}>
                Allow once
              </Button>
              {rules.length > 0 && (
                <>
                  <Button
                    title={`For this chat and its whole crew:\n${rules.join("\n")}`}
                    onClick={() => answer({ kind: "allow", scope: "session" })}
                  >
                    For this session
                  </Button>
                  <Button onClick={() => setStep("always")}>Always…</Button>
                </>
              )}
              <span className="row question-refusals">
                <Button variant="ghost" onClick={() => setStep("comment")}>
                  Comment…
                </Button>
                <Button onClick={() => answer({ kind: "reject" })}>Reject</Button>
              </span>
            </div>
          </>
        )}
      </footer>
    </>
  );
}

function Choice({ question, answer }: Of<"choice">) {
  const reply = (text: string): void => answer({ kind: "reply", text });
  return (
    <footer>
      <Markdown text={question.question} />
      {question.options.map((option) => (
        <Button key={option} className="question-option" onClick={() => reply(option)}>
          {option}
        </Button>
      ))}
      <TextForm label="Your own answer" verb="Answer" autoFocus={false} onSubmit={reply} />
    </footer>
  );
}

function Plan({ question, answer }: Of<"plan">) {
  const [commenting, setCommenting] = useState(false);
  const onScreen = useView((view) => view.screen !== null);
  const justAbove = useChat(({ view }) => {
    const last = view.messages[view.total - 1];
    return last !== undefined && textOf(last).trim() === question.plan.trim();
  });
  return (
    <>
      {(onScreen || !justAbove) && (
        <div className="question-plan">
          <Markdown text={question.plan} />
        </div>
      )}
      <footer>
        {commenting ? (
          <TextForm
            label="What should change?"
            verb="Keep planning"
            allowEmpty
            onCancel={() => setCommenting(false)}
            onSubmit={(comment) => answer({ kind: "reject", comment: comment || undefined })}
          />
        ) : (
          <div className="row wrap">
            <Button variant="primary" onClick={() => answer({ kind: "approve", mode: "ask" })}>
              Approve, and ask me
            </Button>
            <Button onClick={() => answer({ kind: "approve", mode: "auto" })}>Approve in Full-auto</Button>
            <span className="grow" />
            <Button variant="ghost" onClick={() => setCommenting(true)}>
              Keep planning…
            </Button>
          </div>
        )}
      </footer>
    </>
  );
}

function Deadline({ at }: { at: number }) {
  return <span className="figure">refused in {formatClock(at - useNow())}</span>;
}

// The second half of a double click would land on the next question, unread.
function ignoreRepeat(event: MouseEvent): void {
  if (event.detail > 1) event.stopPropagation();
}

/** One open question with all of its answers. `aside` goes at the end of its title line. */
export function QuestionCard({ question, aside }: { question: Question; aside?: ReactNode }) {
  function answer(given: Answer): void {
    focusPrompt();
    void attempt(engine.call("question.answer", { questionId: question.id, answer: given }));
  }
  const title =
    question.kind === "permission"
      ? question.title
      : question.kind === "plan"
        ? "Approve this plan?"
        : "A question for you";
  return (
    <section
      className="card question"
      aria-label={`Question from ${question.agent}`}
      tabIndex={-1}
      onClickCapture={ignoreRepeat}
    >
      <header className="row">
        <AgentAvatar agent={question.agent} />
        <h2>{title}</h2>
        <span className="grow truncate faint">
          {question.agent}
          {question.sessionId !== question.rootId && `: ${question.description}`}
        </span>
        {question.deadline !== null && <Deadline at={question.deadline} />}
        {aside}
      </header>
      {question.kind === "permission" && <Permission question={question} answer={answer} />}
      {question.kind === "choice" && <Choice question={question} answer={answer} />}
      {question.kind === "plan" && <Plan question={question} answer={answer} />}
    </section>
  );
}
