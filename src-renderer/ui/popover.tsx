import { useId, useLayoutEffect, useRef, useState } from "react";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";
import type { ButtonProps } from "./button.tsx";

const GAP = 4;

/** Opens toward the middle of the window, so that content of any size has room. */
function place(popover: HTMLElement, anchor: DOMRect): void {
  const below = anchor.top < innerHeight / 2;
  const rightward = anchor.left < innerWidth / 2;
  Object.assign(popover.style, {
    top: below ? `${anchor.bottom + GAP}px` : "auto",
    bottom: below ? "auto" : `${innerHeight - anchor.top + GAP}px`,
    left: rightward ? `${anchor.left}px` : "auto",
    right: rightward ? "auto" : `${innerWidth - anchor.right}px`,
    maxHeight: `${(below ? innerHeight - anchor.bottom : anchor.top) - 3 * GAP}px`,
  });
}

/** A button that opens a floating panel. The browser closes it on Escape or a click outside. */
export function Popover({ button, children }: { button: ButtonProps; children(close: () => void): ReactNode }) {
  const id = useId();
  const anchor = useRef<HTMLButtonElement>(null);
  const popover = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);

  useLayoutEffect(() => {
    if (!open || !popover.current || !anchor.current) return;
    place(popover.current, anchor.current.getBoundingClientRect());
    const first = popover.current.querySelector<HTMLElement>("[aria-checked=true]");
    (first ?? popover.current.querySelector<HTMLElement>("input, button") ?? popover.current).focus();
  }, [open]);

  return (
    <>
      <Button ref={anchor} variant="ghost" popoverTarget={id} aria-expanded={open} {...button} />
      <div
        ref={popover}
        id={id}
        popover="auto"
        className="popover"
        tabIndex={-1}
        onToggle={(event) => setOpen(event.newState === "open")}
      >
        {open && children(() => document.getElementById(id)?.hidePopover())}
      </div>
    </>
  );
}
