import { X } from "lucide-react";
import { useLayoutEffect, useRef } from "react";
import type { ReactNode } from "react";
import { closeDialog, showDialog } from "../state/layout.ts";
import { attempt } from "../state/toasts.ts";
import { Button, IconButton } from "./button.tsx";

interface DialogProps {
  title: string;
  /** Without the title bar and padding. */
  bare?: boolean;
  /** The default suits a dialog that was opened with `showDialog`. */
  onClose?(): void;
  children: ReactNode;
}

/** Focus starts on the element with `data-autofocus`, else on the first field. */
export function Dialog({ title, bare, onClose = closeDialog, children }: DialogProps) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    (dialog?.querySelector<HTMLElement>("[data-autofocus], input, textarea, select") ?? dialog)?.focus();
    return () => {
      dialog?.close();
      // Closing gives the focus back, but Chromium leaves the caret behind, and typing then goes nowhere.
      const focused = document.activeElement;
      if (!(focused instanceof HTMLElement)) return;
      focused.blur();
      focused.focus({ preventScroll: true });
    };
  }, []);
  return (
    <dialog
      ref={ref}
      className="dialog"
      aria-label={title}
      tabIndex={-1}
      onCancel={onClose}
      onPointerDown={(event) => event.target === ref.current && onClose()}
    >
      {bare ? (
        children
      ) : (
        <>
          <div className="dialog-title row">
            <h2 className="grow truncate">{title}</h2>
            <IconButton icon={X} label="Close" onClick={onClose} />
          </div>
          <div className="dialog-body stack" tabIndex={0}>
            {children}
          </div>
        </>
      )}
    </dialog>
  );
}

/** Asks before something that cannot be undone. */
export function confirmThen(
  { title, text, verb }: { title: string; text: string; verb: string },
  work: () => Promise<unknown>,
): void {
  const accept = (): void => {
    closeDialog();
    void attempt(work());
  };
  showDialog(
    <Dialog title={title}>
      <p className="muted">{text}</p>
      <div className="dialog-actions">
        <Button data-autofocus onClick={closeDialog}>
          Cancel
        </Button>
        <Button variant="primary" onClick={accept}>
          {verb}
        </Button>
      </div>
    </Dialog>,
  );
}
