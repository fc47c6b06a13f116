// What follows the last message: prompts that wait, a retry, a question, or the way to resume.
import { RefreshCw } from "lucide-react";
import type { RetryWait } from "../../src-engine/protocol/chat.ts";
import { formatClock } from "../../src-engine/protocol/format.ts";
import { ModelPicker } from "../composer/model-picker.tsx";
import { sendPrompt } from "../composer/send.tsx";
import { Questions } from "../questions/questions.tsx";
import { useChat } from "../state/chat.ts";
import { engine } from "../state/engine.ts";
import { openScreen, showDialog } from "../state/layout.ts";
import { attempt } from "../state/toasts.ts";
import { useSession } from "../state/workspace.ts";
import { Button } from "../ui/button.tsx";
import { Notice, Spinner } from "../ui/status.tsx";
import { useNow } from "../ui/time.ts";

const announcements = {
  idle: "Ready for a prompt.",
  running: "The agent is at work.",
  waiting: "A question is waiting.",
};

function Retrying({ retry }: { retry: RetryWait }) {
  const seconds = Math.ceil((retry.until - useNow()) / 1000);
  return (
    <Notice level="warning">
      {retry.reason}
      <p className="muted">
        Trying again {seconds > 0 ? `in ${seconds} s` : "now"} (attempt {retry.attempt}).
      </p>
    </Notice>
  );
}

function Working({ since }: { since: number }) {
  return (
    <p className="working row">
      <Spinner />
      Working<span className="figure">{formatClock(useNow() - since)}</span>
    </p>
  );
}

export function Tail() {
  const session = useSession();
  const pending = useChat((chat) => chat.pending);
  const retry = useChat((chat) => chat.retry);
  const run = useChat((chat) => chat.runs.at(-1));
  if (!session) return null;
  return (
    <div className="tail">
      {pending.map(({ id, text }) => (
        <div key={id} className="prompt pending">
          <p>{text}</p>
          <p className="small faint">Joins at the next step</p>
        </div>
      ))}
      {retry ? <Retrying retry={retry} /> : session.activity === "running" && run && <Working since={run.startedAt} />}
      {run?.status === "failed" && run.kind === "chat" && !run.prompt.startsWith("!") && !session.parentId && (
        <div className="row">
          <Button small icon={RefreshCw} onClick={() => void attempt(sendPrompt("Continue."))}>
            Continue
          </Button>
          <Button small variant="ghost" onClick={() => showDialog(<ModelPicker />)}>
            Change model
          </Button>
          <Button small variant="ghost" onClick={() => openScreen("providers")}>
            Check the connection
          </Button>
        </div>
      )}
      {run?.status === "interrupted" && (
        <Notice
          level="warning"
          actions={
            <Button
              small
              id="resume"
              onClick={() => void attempt(engine.call("session.resume", { sessionId: run.sessionId }))}
            >
              Resume
            </Button>
          }
        >
          This run was interrupted. Resuming keeps the work that was finished.
        </Notice>
      )}
      {/* The log itself is silent, or a screen reader would read each streamed word. */}
      <p className="sr-only" role="status">
        {announcements[session.activity]}
      </p>
      <Questions sessionId={session.id} />
    </div>
  );
}
