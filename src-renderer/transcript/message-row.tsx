import { Lightbulb, RefreshCw, Shrink } from "lucide-react";
import { memo, useEffect } from "react";
import { useShallow } from "zustand/react/shallow";
import type { Message, Part } from "../../src-engine/protocol/chat.ts";
import { formatCost, formatTokens } from "../../src-engine/protocol/format.ts";
import { AttachmentChip } from "../attachments/attachment-chip.tsx";
import { Markdown } from "../markdown/markdown.tsx";
import { loadAround, useChat } from "../state/chat.ts";
import { attempt } from "../state/toasts.ts";
import { currentSession, useWorkspace } from "../state/workspace.ts";
import { CopyButton, IconButton } from "../ui/button.tsx";
import { Notice } from "../ui/status.tsx";
import { formatSeconds } from "../ui/time.ts";
import { Fold } from "./fold.tsx";
import { PromptRow } from "./prompt-row.tsx";
import { ReportCard } from "./report-card.tsx";
import { regenerate } from "./rerun.tsx";
import { foldLooks, partsOfRow, textOf } from "./rows.ts";
import { Looks, ToolLine } from "./tool-line.tsx";

function PartView({ part, message }: { part: Part; message: Message }) {
  const streaming = message.status === "streaming";
  switch (part.type) {
    case "text":
      return <Markdown text={part.text} streaming={streaming} />;
    case "reasoning": {
      const finished = part.durationMs === undefined ? "Thought" : `Thought for ${formatSeconds(part.durationMs)}`;
      return (
        <Fold
          id={part.id}
          icon={Lightbulb}
          summary={streaming && part.durationMs === undefined ? "Thinking" : finished}
        >
          <div className="aside-text">
            <Markdown text={part.text} streaming={streaming} />
          </div>
        </Fold>
      );
    }
    case "tool":
      return <ToolLine part={part} byUser={message.role === "engine" && part.tool === "bash"} />;
    case "attachment":
      return <AttachmentChip attachment={part} />;
    case "notice":
      return <Notice level={part.level}>{part.text}</Notice>;
    case "compaction":
      return (
        <Fold
          id={part.id}
          icon={Shrink}
          summary={`Compacted from ${formatTokens(part.tokensBefore)} to ${formatTokens(part.tokensAfter)} tokens`}
        >
          <div className="aside-text">
            <Markdown text={part.summary || "Old tool output was left out."} />
          </div>
        </Fold>
      );
    case "report":
      return <ReportCard report={part.report} />;
  }
}

function ReplyActions({ message }: { message: Message }) {
  const canRerun = useWorkspace(
    (state) => currentSession(state)?.activity === "idle" && !currentSession(state)?.parentId,
  );
  return (
    <div className="message-actions row">
      <CopyButton text={textOf(message)} label="Copy message" />
      {canRerun && (
        <IconButton small icon={RefreshCw} label="Regenerate" onClick={() => void attempt(regenerate(message.index))} />
      )}
      <span className="figure">
        {[message.model, message.cost !== null && formatCost(message.cost)].filter(Boolean).join(" · ")}
      </span>
    </div>
  );
}

export const MessageRow = memo(function MessageRow({ index }: { index: number }) {
  const message = useChat(({ view }) => view.messages[index]);
  const parts = useChat(useShallow(({ view }) => partsOfRow(view.messages, index)));
  useEffect(() => {
    if (!message) void loadAround(index);
  }, [message, index]);

  if (!message) return <div className="message placeholder" />;
  if (message.role === "user") return <PromptRow message={message} />;
  const streaming = message.status === "streaming";
  const endsTurn = message.role === "assistant" && !streaming && parts.at(-1)?.type === "text";
  return (
    <div className="message" data-index={index}>
      {foldLooks(parts).map((line) =>
        Array.isArray(line) ? (
          <Looks key={line[0]?.id} looks={line} />
        ) : (
          <PartView key={line.id} part={line} message={message} />
        ),
      )}
      {message.status === "stopped" && <p className="faint small">Stopped</p>}
      {endsTurn && <ReplyActions message={message} />}
    </div>
  );
});
