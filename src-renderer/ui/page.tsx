import { X } from "lucide-react";
import type { ReactNode } from "react";
import { closeScreen } from "../state/layout.ts";
import { IconButton } from "./button.tsx";

/** The frame of a screen: a title bar with its actions, over a scrolling column. */
export function Page({
  title,
  actions,
  wide,
  children,
}: {
  title: string;
  actions?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}) {
  return (
    <>
      <header className="bar">
        <h1 className="grow truncate">{title}</h1>
        {actions}
        <IconButton icon={X} label="Back to the chat" shortcut="Esc" onClick={closeScreen} />
      </header>
      <div className="scroll" tabIndex={0} role="region" aria-label={title}>
        <div className={wide ? "page wide" : "page"}>{children}</div>
      </div>
    </>
  );
}
