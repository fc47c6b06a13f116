import { MessageSquareDashed } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { messageOf } from "../../src-engine/protocol/errors.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { focusPrompt } from "../state/drafts.ts";
import { engine } from "../state/engine.ts";
import { useLayout } from "../state/layout.ts";
import { useEngineEvent } from "../state/query.ts";
import { attempt } from "../state/toasts.ts";
import { useWorkspace } from "../state/workspace.ts";
import { useFollow } from "../transcript/follow.ts";
import { Empty, Notice, Spinner } from "../ui/status.tsx";
import { TextForm } from "../ui/text-form.tsx";
import "./aside.css";

interface Exchange {
  id: string;
  question: string;
  answer: string;
  done: boolean;
  error?: string;
}

function close(): void {
  useLayout.setState({ panel: null });
  focusPrompt();
}

function SideChat({ sessionId }: { sessionId: string }) {
  const [exchanges, setExchanges] = useState<Exchange[]>([]);
  const scroller = useRef<HTMLDivElement>(null);
  const { setFollowing } = useFollow(scroller);
  const update = (id: string, change: (exchange: Exchange) => Partial<Exchange>): void =>
    setExchanges((all) => all.map((one) => (one.id === id ? { ...one, ...change(one) } : one)));

  useEngineEvent((event) => {
    if (event.type !== "aside.delta") return;
    update(event.asideId, ({ answer, done }) => (done ? {} : { answer: answer.slice(0, event.offset) + event.text }));
  });
  // Closing the panel, or asking again, ends the answer that is under way.
  const latestId = exchanges.at(-1)?.id;
  useEffect(() => () => void (latestId && attempt(engine.call("aside.stop", { asideId: latestId }))), [latestId]);

  function ask(question: string): void {
    const id = crypto.randomUUID();
    const earlier = exchanges
      .filter(({ answer }) => answer)
      .map((one) => ({ question: one.question, answer: one.answer }));
    setExchanges([...exchanges, { id, question, answer: "", done: false }]);
    setFollowing(true);
    engine.call("aside.ask", { sessionId, asideId: id, question, earlier }).then(
      ({ answer }) => update(id, () => ({ answer, done: true })),
      (error: unknown) => update(id, () => ({ error: messageOf(error), done: true })),
    );
  }

  return (
    <>
      <div ref={scroller} className="scroll" role="log" aria-label="Side chat" tabIndex={0}>
        <div className="aside-log stack">
          {exchanges.length === 0 && (
            <Empty icon={MessageSquareDashed} title="Ask on the side">
              The answer sees this chat, changes nothing, and is gone when you close it.
            </Empty>
          )}
          {exchanges.map(({ id, question, answer, done, error }) => (
            <div key={id} className="stack">
              <div className="prompt">
                <p>{question}</p>
              </div>
              {answer || done ? <Markdown text={answer} streaming={!done} /> : <Spinner />}
              {error && <Notice level="error">{error}</Notice>}
            </div>
          ))}
        </div>
      </div>
      <div className="aside-form">
        <TextForm key={latestId} label="Side question" verb="Ask" onSubmit={ask} onCancel={close} />
      </div>
    </>
  );
}

export default function AsidePanel() {
  const sessionId = useWorkspace((state) => state.sessionId);
  if (sessionId) return <SideChat key={sessionId} sessionId={sessionId} />;
  return (
    <Empty icon={MessageSquareDashed} title="Nothing to ask about yet">
      A side chat is about a conversation. Send a prompt first.
    </Empty>
  );
}
