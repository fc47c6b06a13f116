import { useLayoutEffect, useRef, useState } from "react";
import type { KeyboardEvent } from "react";
import { MAX_PROMPT_CHARACTERS } from "../../src-engine/protocol/chat.ts";
import { promptHistory } from "../state/drafts.ts";
import { toast } from "../state/toasts.ts";
import { isComposing, stepIndex } from "../ui/keys.ts";
import { Options } from "../ui/picker.tsx";
import { useCompletions } from "./completions.ts";
import { completeMention, mentionAt } from "./mention.ts";

interface PromptInputProps {
  text: string;
  placeholder: string;
  onText(text: string): void;
  onSend(): void;
  onEscape(): void;
  onFiles(files: File[]): void;
}

/** The text area, with its completions and its history. */
export function PromptInput({ text, placeholder, onText, onSend, onEscape, onFiles }: PromptInputProps) {
  const ref = useRef<HTMLTextAreaElement>(null);
  /** Null while completion is off: after Escape, or on text that was not just typed. */
  const [caret, setCaret] = useState<number | null>(null);
  const [wanted, setActive] = useState(0);
  const [moveTo, setMoveTo] = useState({ caret: text.length });
  useLayoutEffect(() => ref.current?.setSelectionRange(moveTo.caret, moveTo.caret), [moveTo]);

  function replace(next: { text: string; caret: number }): void {
    onText(next.text);
    setCaret(null);
    setMoveTo(next);
  }

  const mention = caret === null ? null : mentionAt(text, caret);
  const options = useCompletions(mention, (name) => mention && replace(completeMention(text, mention, name)));
  const active = Math.min(wanted, options.length - 1);
  const option = options[active];

  /** Up and Down walk the history from an empty prompt, for as long as what they bring is left as it is. */
  function recall(key: string, { selectionStart }: HTMLTextAreaElement): boolean {
    const up = key === "ArrowUp";
    if (
      (!up && key !== "ArrowDown") ||
      (up ? text.slice(0, selectionStart) : text.slice(selectionStart)).includes("\n")
    )
      return false;
    const history = ["", ...promptHistory()];
    const at = history.indexOf(text);
    const recalled = at < 0 ? undefined : history[at + (up ? 1 : -1)];
    if (recalled !== undefined) replace({ text: recalled, caret: recalled.length });
    return recalled !== undefined;
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (isComposing(event) || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    const { key } = event;
    const next = stepIndex(key, active, options.length);
    if (next !== null) setActive(next);
    else if (option && key === "Escape") setCaret(null);
    else if (option && (key === "Tab" || (key === "Enter" && option.id !== mention?.query))) option.run();
    else if (key === "Enter") onSend();
    else if (key === "Escape") onEscape();
    else if (!recall(key, event.currentTarget)) return;
    event.preventDefault();
  }

  return (
    <>
      {option && (
        <div className="completions">
          <Options id="completions" label="Completions" options={options} active={active} onActive={setActive} />
        </div>
      )}
      <textarea
        ref={ref}
        id="prompt"
        className={text.startsWith("!") ? "mono" : undefined}
        aria-label="Prompt"
        aria-autocomplete="list"
        aria-controls={option && "completions"}
        aria-activedescendant={option && `completions-${active}`}
        autoFocus
        rows={1}
        placeholder={placeholder}
        value={text}
        onKeyDown={onKeyDown}
        onChange={({ target }) => {
          onText(target.value);
          setCaret(target.selectionStart);
          setActive(0);
        }}
        onSelect={({ currentTarget }) => setCaret((now) => (now === null ? null : currentTarget.selectionStart))}
        onBlur={() => setCaret(null)}
        onPaste={(event) => {
          // Laying out a paste far above the limit would freeze the page.
          if (event.clipboardData.getData("text/plain").length > MAX_PROMPT_CHARACTERS) {
            event.preventDefault();
            return toast(
              "A prompt can hold 2,000,000 characters at most. Save this as a file in the project.",
              "error",
            );
          }
          // A copy from a spreadsheet or a document comes with a picture of itself.
          if (event.clipboardData.files.length === 0 || event.clipboardData.types.includes("text/rtf")) return;
          event.preventDefault();
          onFiles([...event.clipboardData.files]);
        }}
      />
    </>
  );
}
