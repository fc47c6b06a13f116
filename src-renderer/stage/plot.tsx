import { Ellipsis, MessageSquare, Square, SquareArrowOutUpRight } from "lucide-react";
import { useId, useRef } from "react";
import type { CSSProperties, MouseEvent, SyntheticEvent } from "react";
import { hasLeft } from "../../src-engine/protocol/crew.ts";
import type { Member } from "../../src-engine/protocol/crew.ts";
import { formatCost, formatTokens } from "../../src-engine/protocol/format.ts";
import { engine } from "../state/engine.ts";
import { closeDialog, showDialog } from "../state/layout.ts";
import { attempt } from "../state/toasts.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Menu } from "../ui/menu.tsx";
import type { MenuItem } from "../ui/menu.tsx";
import { TextForm } from "../ui/text-form.tsx";
import { fullStatus, isUnverified, nameOf, shortStatus } from "./status.ts";

interface PlotProps {
  member: Member;
  isLead: boolean;
  /** False in a replay, where nobody can be answered or stopped. */
  isLive: boolean;
  selected: boolean;
  roomy: boolean;
  box: CSSProperties;
  onOpen(sessionId: string): void;
  onAnswer(sessionId: string): void;
}

function writeTo(member: Member): void {
  async function send(text: string): Promise<void> {
    if (await attempt(engine.call("session.prompt", { sessionId: member.id, text }))) closeDialog();
  }
  showDialog(
    <Dialog title={`Message ${nameOf(member)}`}>
      <TextForm label="Message" verb="Send" onSubmit={(text) => void send(text)} onCancel={closeDialog} />
    </Dialog>,
  );
}

function Details({ member }: { member: Member }) {
  const { agent, description, model, tokens, cost } = member;
  return (
    <>
      <strong>{description || agent}</strong>
      <span>{fullStatus(member)}</span>
      <span className="faint">
        {model} · {formatTokens(tokens)} tokens · {formatCost(cost)}
      </span>
    </>
  );
}

/** The button, label, menu and hover card that lie over one animal. */
export function Plot({ member, isLead, isLive, selected, roomy, box, onOpen, onAnswer }: PlotProps) {
  const { id, description, state } = member;
  const name = nameOf(member);
  const cardId = useId();
  const card = useRef<HTMLDivElement>(null);
  const items: MenuItem[] = [{ label: "Open its session", icon: SquareArrowOutUpRight, run: () => onOpen(id) }];
  if (isLive && !hasLeft(member)) {
    const stop = (): void => void attempt(engine.call("session.stop", { sessionId: id }));
    items.push(
      { label: "Send a message", icon: MessageSquare, run: () => writeTo(member) },
      { label: isLead ? "Stop the whole run" : "Stop this worker", icon: Square, danger: true, run: stop },
    );
  }

  function showCard({ currentTarget }: SyntheticEvent<HTMLElement>): void {
    if (currentTarget.matches(":hover, :focus-visible")) card.current?.showPopover({ source: currentTarget });
  }
  const activate = (): void => (isLive && state === "asking" ? onAnswer : onOpen)(id);
  const hideCard = (): void => card.current?.hidePopover();
  function openMenu(event: MouseEvent<HTMLElement>): void {
    event.preventDefault();
    const menu = event.currentTarget.parentElement?.querySelector<HTMLElement>(".plot-menu");
    // Where the menu event comes with the press, the release would dismiss a popover at once.
    if (event.buttons) addEventListener("pointerup", () => setTimeout(() => menu?.click()), { once: true });
    else menu?.click();
  }

  return (
    <div className="plot" data-state={isUnverified(member) ? "unverified" : state} style={box}>
      <button
        type="button"
        className="plot-button"
        aria-label={`${name}, ${fullStatus(member)}`}
        aria-describedby={cardId}
        aria-current={selected}
        onClick={activate}
        onContextMenu={openMenu}
        onPointerEnter={showCard}
        onFocus={showCard}
        onPointerLeave={hideCard}
        onPointerDown={hideCard}
        onBlur={hideCard}
        onKeyDown={({ key }) => key === "Escape" && hideCard()}
      />
      <span className="plot-label" aria-hidden onClick={activate} onContextMenu={openMenu}>
        <strong className="truncate">{name}</strong>
        {roomy && !isLead && <span className="plot-task truncate">{description}</span>}
        <span className="plot-status truncate">{shortStatus(member)}</span>
      </span>
      <Menu
        button={{
          className: "icon small plot-menu",
          variant: "default",
          icon: Ellipsis,
          "aria-label": "Actions",
          "aria-describedby": cardId,
        }}
        items={items}
      />
      <div ref={card} id={cardId} className="plot-card" popover="manual" role="tooltip">
        <Details member={member} />
      </div>
    </div>
  );
}
