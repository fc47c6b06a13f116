import { ArrowUp, Paperclip, Square } from "lucide-react";
import { useRef } from "react";
import { AttachmentChip } from "../attachments/attachment-chip.tsx";
import { readAttachment } from "../attachments/read-attachment.ts";
import { draftKey, focusPrompt, setDraft, useDraft } from "../state/drafts.ts";
import { showDialog } from "../state/layout.ts";
import { attempt } from "../state/toasts.ts";
import { currentSession, useWorkspace } from "../state/workspace.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Notice } from "../ui/status.tsx";
import { Choices } from "./choices.tsx";
import { GoalTerms } from "./goal-terms.tsx";
import { ModelPicker, useModel } from "./model-picker.tsx";
import { PromptInput } from "./prompt-input.tsx";
import { isGoal, sendDraft, stopSession } from "./send.tsx";
import "./composer.css";

export async function attachFiles(files: File[]): Promise<void> {
  const key = draftKey();
  focusPrompt();
  for (const file of files) {
    const attachment = await attempt(readAttachment(file));
    if (attachment) setDraft(key, ({ attachments }) => ({ attachments: [...attachments, attachment] }));
  }
}

export function Composer() {
  const key = useWorkspace(draftKey);
  const busy = useWorkspace((state) => (currentSession(state)?.activity ?? "idle") !== "idle");
  const worker = useWorkspace((state) => Boolean(currentSession(state)?.parentId));
  const draft = useDraft(key);
  const model = useModel();
  const chooser = useRef<HTMLInputElement>(null);

  const { text, attachments } = draft;
  const blind = model?.vision === false && attachments.some(({ mime }) => mime.startsWith("image/"));
  const ready = text.trim() !== "" || attachments.length > 0;
  const send = (): void => void (ready && sendDraft(draft));
  const placeholder = worker
    ? "Message this worker"
    : busy
      ? "Add to the run: it joins at the next step"
      : "Ask, or /goal for a crew.  @ files, ! shell";

  return (
    <div className="composer-area column">
      {blind && (
        <Notice
          level="warning"
          actions={
            <Button small onClick={() => showDialog(<ModelPicker />)}>
              Change model
            </Button>
          }
        >
          {model.id} cannot see images, so it will get only your text.
        </Notice>
      )}
      <div className="composer">
        {attachments.length > 0 && (
          <div className="composer-files row wrap">
            {attachments.map((attachment, index) => (
              <AttachmentChip
                key={index}
                attachment={attachment}
                onRemove={() => setDraft(key, () => ({ attachments: attachments.toSpliced(index, 1) }))}
              />
            ))}
          </div>
        )}
        <PromptInput
          key={key}
          text={text}
          placeholder={placeholder}
          onText={(typed) => setDraft(key, () => ({ text: typed }))}
          onSend={send}
          onEscape={() => busy && stopSession()}
          onFiles={(files) => void attachFiles(files)}
        />
        {isGoal(text) && !busy && <GoalTerms draftKey={key} draft={draft} onSend={send} />}
        <div className="composer-bar">
          <IconButton
            small
            id="attach"
            icon={Paperclip}
            label="Attach files"
            onClick={() => chooser.current?.click()}
          />
          <input
            ref={chooser}
            type="file"
            multiple
            hidden
            onChange={({ target }) => {
              void attachFiles([...(target.files ?? [])]);
              target.value = "";
            }}
          />
          {!worker && <Choices />}
          <span className="grow" />
          {busy && (
            <Button small icon={Square} className="stop" title="Stop (Esc)" onClick={stopSession}>
              {worker ? "Stop this worker" : "Stop"}
            </Button>
          )}
          <IconButton
            small
            variant="primary"
            icon={ArrowUp}
            label="Send"
            shortcut="Enter"
            disabled={!ready}
            onClick={send}
          />
        </div>
      </div>
    </div>
  );
}
