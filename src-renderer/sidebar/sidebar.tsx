import { Archive, Ellipsis, EyeOff, Hand, Search, SquarePen } from "lucide-react";
import { memo, useEffect, useState } from "react";
import type { KeyboardEvent } from "react";
import { VList } from "virtua";
import { useShallow } from "zustand/react/shallow";
import { ChatSearch } from "../shell/palette.tsx";
import { ScreenButtons } from "../shell/screen-buttons.tsx";
import { focusPrompt } from "../state/drafts.ts";
import { engine } from "../state/engine.ts";
import { showDialog, useView } from "../state/layout.ts";
import { attempt } from "../state/toasts.ts";
import {
  addSessions,
  chatsOf,
  currentSession,
  newChat,
  openSession,
  titleOf,
  useWorkspace,
} from "../state/workspace.ts";
import type { Choices } from "../state/workspace.ts";
import { IconButton } from "../ui/button.tsx";
import { formatShortcut } from "../ui/keys.ts";
import { Menu } from "../ui/menu.tsx";
import { Spinner } from "../ui/status.tsx";
import { ProjectMenu } from "./projects.tsx";
import { deleteSession, renameSession, sessionMenu } from "./session-actions.tsx";
import "./sidebar.css";

function startChat(choices?: Choices): void {
  newChat(choices);
  focusPrompt();
}

const ChatRow = memo(function ChatRow({ id }: { id: string }) {
  const session = useWorkspace((state) => state.sessions[id]);
  const selected = useWorkspace((state) => (currentSession(state)?.parentId ?? state.sessionId) === id);
  const covered = useView((view) => view.screen !== null);
  if (!session) return null;
  const title = titleOf(session);

  const onKeyDown = ({ key, currentTarget }: KeyboardEvent<HTMLElement>): void => {
    if (key === "Delete" || key === "Backspace") deleteSession(session);
    if (key === "F2") renameSession(session);
    const rows = [...document.querySelectorAll<HTMLElement>(".chat-row > .list-row")];
    if (key === "ArrowDown" || key === "ArrowUp")
      rows[rows.indexOf(currentTarget) + (key === "ArrowDown" ? 1 : -1)]?.focus();
  };
  return (
    <div
      className="chat-row"
      onContextMenu={(event) => event.preventDefault()}
      onAuxClick={({ button, currentTarget }) =>
        button === 2 && currentTarget.querySelector<HTMLElement>("[aria-haspopup]")?.click()
      }
    >
      <button
        type="button"
        className="list-row"
        aria-current={selected && !covered}
        title={title}
        onKeyDown={onKeyDown}
        onClick={() => void openSession(id)}
        onDoubleClick={() => renameSession(session)}
      >
        {session.private && <EyeOff role="img" aria-label="Private" />}
        <span className="grow truncate">{title}</span>
        {session.activity === "running" && <Spinner label="Running" />}
        {session.activity === "waiting" && <Hand className="needs-you" role="img" aria-label="Needs you" />}
      </button>
      <Menu
        button={{ small: true, icon: Ellipsis, className: "icon", "aria-label": "More", tabIndex: selected ? 0 : -1 }}
        items={sessionMenu(session)}
      />
    </div>
  );
});

function Chats() {
  const [archived, setArchived] = useState(false);
  const projectId = useWorkspace((state) => state.projectId);
  const ids = useWorkspace(useShallow((state) => chatsOf(state, archived).map(({ id }) => id)));
  useEffect(() => {
    if (archived && projectId) void attempt(engine.call("session.list", { projectId, archived }).then(addSessions));
  }, [archived, projectId]);
  return (
    <section className="fill" aria-label="Chats">
      <div className="chats-title row">
        <h2 className="section-label grow">{archived ? "Archived" : "Chats"}</h2>
        <IconButton small icon={EyeOff} label="New private chat" onClick={() => startChat({ private: true })} />
        <IconButton
          small
          icon={Archive}
          label="Show archived chats"
          aria-pressed={archived}
          onClick={() => setArchived(!archived)}
        />
      </div>
      {ids.length === 0 ? (
        <p className="chats-note faint small">
          {archived ? "Nothing is archived." : "Your chats will be listed here."}
        </p>
      ) : (
        <VList className="grow" data={ids} itemSize={29}>
          {(id) => <ChatRow key={id} id={id} />}
        </VList>
      )}
    </section>
  );
}

export function Sidebar() {
  return (
    <>
      <div className="bar">
        <ProjectMenu />
      </div>
      <div className="sidebar-links">
        <button type="button" className="list-row" onClick={() => startChat()}>
          <SquarePen />
          <span className="grow truncate">New chat</span>
          <kbd aria-hidden>{formatShortcut("Mod+N")}</kbd>
        </button>
        <button type="button" className="list-row" onClick={() => showDialog(<ChatSearch />)}>
          <Search />
          <span className="grow truncate">Search</span>
          <kbd aria-hidden>{formatShortcut("Mod+Shift+F")}</kbd>
        </button>
        <ScreenButtons place="sidebar" />
      </div>
      <Chats />
    </>
  );
}
