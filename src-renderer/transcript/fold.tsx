import { ChevronRight } from "lucide-react";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";

// Outside the rows, which are unmounted as they scroll away.
const useOpened = create<Record<string, boolean>>(() => ({}));

interface FoldProps {
  id: string;
  icon: LucideIcon;
  summary: ReactNode;
  /** Buttons beside the line. */
  actions?: ReactNode;
  /** Until the user says otherwise. */
  startsOpen?: boolean;
  children: ReactNode;
}

/** One quiet line that opens. */
export function Fold({ id, icon: Icon, summary, actions, startsOpen = false, children }: FoldProps) {
  const open = useOpened((opened) => opened[id]) ?? startsOpen;
  return (
    <div className="fold">
      <div className="fold-line">
        <button type="button" className="row" aria-expanded={open} onClick={() => useOpened.setState({ [id]: !open })}>
          <Icon />
          {summary}
          <ChevronRight className="chevron" />
        </button>
        {actions}
      </div>
      {open && <div className="fold-body">{children}</div>}
    </div>
  );
}
