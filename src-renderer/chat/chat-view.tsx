import { ArrowLeft, Ellipsis, Folder, PanelLeft, PanelRight } from "lucide-react";
import { useState } from "react";
import { attachFiles, Composer } from "../composer/composer.tsx";
import { AgentAvatar } from "../shell/agent-avatar.tsx";
import { sessionMenu } from "../sidebar/session-actions.tsx";
import { loadChat, useChat } from "../state/chat.ts";
import { baseName } from "../state/files.ts";
import { openPanel, useLayout, useView } from "../state/layout.ts";
import {
  currentSession,
  isPrivate,
  openSession,
  titleOf,
  useDirectory,
  useProject,
  useSession,
  useWorkspace,
} from "../state/workspace.ts";
import { FindBar } from "../transcript/find-bar.tsx";
import { Todos } from "../transcript/todos.tsx";

import { Button, IconButton } from "../ui/button.tsx";
import { Menu } from "../ui/menu.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { Failure, Loading } from "../ui/status.tsx";
import { Banners } from "./banners.tsx";
import { NewChat } from "./new-chat.tsx";
import { StagePane } from "./stage-pane.tsx";
import "../transcript/transcript.css";
import "./chat.css";

// The prompt does not wait for it, and the first chat that is opened does not either.
const Transcript = onDemand(async () => ({ default: (await import("../transcript/transcript.tsx")).Transcript }));
setTimeout(() => void Transcript.preload(), 500);

function Header() {
  const session = useSession();
  const directory = useDirectory();
  const projectPath = useProject()?.path;
  const sidebarOpen = useLayout((layout) => layout.sidebarOpen);
  const panelOpen = useLayout((layout) => layout.panel !== null);
  const unkept = useWorkspace(isPrivate);
  const parentId = session?.parentId;
  return (
    <header className="bar">
      {!sidebarOpen && (
        <IconButton
          icon={PanelLeft}
          label="Show the sidebar"
          shortcut="Mod+B"
          onClick={() => useLayout.setState({ sidebarOpen: true })}
        />
      )}
      {parentId && (
        <>
          <Button
            variant="ghost"
            icon={ArrowLeft}
            aria-label="Back to the main chat"
            onClick={() => void openSession(parentId)}
          >
            Back
          </Button>
          <AgentAvatar agent={session.agent} />
          <span className="muted">{session.agent}</span>
        </>
      )}
      <h1 className="truncate">{titleOf(session)}</h1>
      {unkept && (
        <span className="badge amber" title="Uses no memory, and is deleted when you quit">
          Private
        </span>
      )}
      {directory && directory !== projectPath && !parentId && (
        <span className="row faint small" title={`Works in ${directory}`}>
          <Folder />
          {baseName(directory)}
        </span>
      )}
      <span className="grow" />
      {session && (
        <Menu
          button={{ icon: Ellipsis, className: "icon", "aria-label": "Chat actions" }}
          items={sessionMenu(session)}
        />
      )}
      {!panelOpen && (
        <IconButton icon={PanelRight} label="Show the panel" shortcut="Mod+\" onClick={() => openPanel("review")} />
      )}
    </header>
  );
}

function Conversation() {
  const sessionId = useChat(({ view }) => view.sessionId);
  const loaded = useChat((chat) => chat.loaded);
  const error = useChat((chat) => chat.error);
  const empty = useChat(({ view }) => view.total === 0);
  const fresh = useWorkspace(
    (state) => !currentSession(state)?.parentId && (currentSession(state)?.activity ?? "idle") === "idle",
  );
  const finding = useView((view) => view.finding);
  if (error) return <Failure message={error} retry={() => void loadChat()} />;
  if (sessionId && !loaded) return <Loading />;
  if (empty && fresh) return <NewChat />;
  return (
    <div key={sessionId} className="fill">
      {finding && <FindBar sessionId={sessionId} />}
      <Transcript />
    </div>
  );
}

export function ChatView() {
  const [dropping, setDropping] = useState(false);
  const asking = useWorkspace((state) => currentSession(state)?.activity === "waiting");
  return (
    <div
      className={dropping ? "chat fill dropping" : "chat fill"}
      onDragOver={({ dataTransfer }) => setDropping(dataTransfer.types.includes("Files"))}
      onDragLeave={() => setDropping(false)}
      onDrop={({ dataTransfer }) => {
        setDropping(false);
        void attachFiles([...dataTransfer.files]);
      }}
    >
      <Header />
      <Banners />
      <div className={asking ? "conversation asking fill" : "conversation fill"}>
        <Conversation />
        <Todos />
      </div>
      <StagePane />
      <Composer />
    </div>
  );
}
