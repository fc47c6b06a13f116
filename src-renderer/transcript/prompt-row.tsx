import { ChevronLeft, ChevronRight, History, Pencil } from "lucide-react";
import { useState } from "react";
import type { Message } from "../../src-engine/protocol/chat.ts";
import { AttachmentChip } from "../attachments/attachment-chip.tsx";
import { engine } from "../state/engine.ts";
import { attempt } from "../state/toasts.ts";
import { currentSession, useWorkspace } from "../state/workspace.ts";
import { CopyButton, IconButton } from "../ui/button.tsx";
import { TextForm } from "../ui/text-form.tsx";
import { rerun, rewind } from "./rerun.tsx";
import { textOf } from "./rows.ts";

const SHOWN_CHARACTERS = 1500;

function Versions({
  messageId,
  at,
  count,
  disabled,
}: {
  messageId: string;
  at: number;
  count: number;
  disabled: boolean;
}) {
  const show = (version: number): void => void attempt(engine.call("session.switchVersion", { messageId, version }));
  return (
    <span className="versions row">
      <IconButton
        small
        icon={ChevronLeft}
        label="Earlier version"
        disabled={disabled || at === 0}
        onClick={() => show(at - 1)}
      />
      <span className="figure">
        {at + 1}/{count}
      </span>
      <IconButton
        small
        icon={ChevronRight}
        label="Later version"
        disabled={disabled || at === count - 1}
        onClick={() => show(at + 1)}
      />
    </span>
  );
}

export function PromptRow({ message }: { message: Message }) {
  const [editing, setEditing] = useState(false);
  const [whole, setWhole] = useState(false);
  const canRerun = useWorkspace(
    (state) => currentSession(state)?.activity === "idle" && !currentSession(state)?.parentId,
  );
  const text = textOf(message);
  const [, command, rest = text] = /^(\/[\w:-]+)(\s.*|)$/s.exec(text) ?? [];
  const attachments = message.parts.filter((part) => part.type === "attachment");

  if (editing) {
    const submit = (edited: string): void => {
      setEditing(false);
      void attempt(rerun(message, edited));
    };
    return (
      <div className="message prompt-row">
        <TextForm
          label="Edit the prompt"
          verb="Run again"
          initial={text}
          onSubmit={submit}
          onCancel={() => setEditing(false)}
        />
      </div>
    );
  }
  return (
    <div className="message prompt-row" data-index={message.index}>
      <div className="prompt">
        <p>
          <span className="sr-only">You: </span>
          {command && <span className="prompt-command">{command}</span>}
          {whole ? rest : rest.slice(0, SHOWN_CHARACTERS)}
          {!whole && rest.length > SHOWN_CHARACTERS && (
            <button type="button" className="prompt-command" onClick={() => setWhole(true)}>
              … Show all
            </button>
          )}
        </p>
        {attachments.length > 0 && (
          <div className="row wrap">
            {attachments.map((part) => (
              <AttachmentChip key={part.id} attachment={part} />
            ))}
          </div>
        )}
        <div className="prompt-actions">
          <CopyButton text={text} label="Copy prompt" />
          {canRerun && <IconButton small icon={Pencil} label="Edit and run again" onClick={() => setEditing(true)} />}
          {canRerun && (
            <IconButton
              small
              icon={History}
              label="Rewind to before this prompt"
              onClick={() => void attempt(rewind(message))}
            />
          )}
        </div>
      </div>
      {message.version && <Versions messageId={message.id} {...message.version} disabled={!canRerun} />}
    </div>
  );
}
