import { useState } from "react";
import type { KeyboardEvent } from "react";
import { Button } from "./button.tsx";
import { isComposing } from "./keys.ts";

interface TextFormProps {
  label: string;
  /** The text of the button that submits. */
  verb: string;
  initial?: string;
  allowEmpty?: boolean;
  autoFocus?: boolean;
  onSubmit(text: string): void;
  onCancel?(): void;
}

/** A text area with the composer's keys: Enter submits, Shift+Enter breaks the line and Escape cancels. */
export function TextForm({
  label,
  verb,
  initial = "",
  allowEmpty,
  autoFocus = true,
  onSubmit,
  onCancel,
}: TextFormProps) {
  const [text, setText] = useState(initial);
  const ready = allowEmpty || text.trim() !== "";

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (event.key === "Escape" && onCancel) onCancel();
    else if (event.key !== "Enter" || event.shiftKey) return;
    else if (ready) onSubmit(text.trim());
    event.preventDefault();
  }

  return (
    <div className="text-form">
      <textarea
        className="input"
        aria-label={label}
        placeholder={label}
        autoFocus={autoFocus}
        value={text}
        onKeyDown={onKeyDown}
        onChange={(event) => setText(event.target.value)}
        onFocus={({ target }) => text === initial && target.setSelectionRange(text.length, text.length)}
      />
      <div className="dialog-actions">
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
        <Button variant="primary" disabled={!ready} onClick={() => onSubmit(text.trim())}>
          {verb}
        </Button>
      </div>
    </div>
  );
}
