import { X } from "lucide-react";
import { useEffect } from "react";
import { ChatView } from "../chat/chat-view.tsx";
import { Sidebar } from "../sidebar/sidebar.tsx";
import { useConnection } from "../state/engine.ts";
import { useLayout, useView } from "../state/layout.ts";
import { dismissToast, useToasts } from "../state/toasts.ts";
import { useProject, useWorkspace } from "../state/workspace.ts";
import { IconButton } from "../ui/button.tsx";
import { Resizer } from "../ui/resizer.tsx";
import { Boundary, Failure, Loading, Notice } from "../ui/status.tsx";
import { Panel } from "./panel.tsx";
import { screens } from "./screens.ts";
import { StatusBar } from "./status-bar.tsx";
import { Welcome } from "./welcome.tsx";
import "./shell.css";

function Overlays() {
  const dialog = useView((view) => view.dialog);
  const toasts = useToasts((state) => state.toasts);
  return (
    <>
      {dialog}
      <div className="toasts" role="status">
        {toasts.map((toast) => (
          <div key={toast.text}>
            <Notice
              level={toast.level}
              actions={<IconButton small icon={X} label="Dismiss" onClick={() => dismissToast(toast)} />}
            >
              {toast.text}
            </Notice>
          </div>
        ))}
      </div>
    </>
  );
}

function SidebarPane() {
  const width = useLayout((layout) => layout.sidebarWidth);
  return (
    <>
      <nav className="sidebar" aria-label="Project" style={{ width }}>
        <Boundary>
          <Sidebar />
        </Boundary>
      </nav>
      <Resizer
        label="Sidebar width"
        pane="left"
        size={width}
        min={180}
        max={400}
        onResize={(sidebarWidth) => useLayout.setState({ sidebarWidth })}
      />
    </>
  );
}

function Workspace() {
  const project = useProject();
  const sidebarOpen = useLayout((layout) => layout.sidebarOpen);
  const screen = useView((view) => screens.find(({ id }) => id === view.screen));
  useEffect(() => {
    document.title = project ? `${project.name} – Barnraiser` : "Barnraiser";
  }, [project]);
  return (
    <>
      <div className="panes">
        {project && sidebarOpen && <SidebarPane />}
        <main className="fill">
          <Boundary key={screen?.id}>{screen ? <screen.View /> : project ? <ChatView /> : <Welcome />}</Boundary>
        </main>
        {project && !screen && <Panel />}
      </div>
      <StatusBar />
    </>
  );
}

export function App() {
  const ready = useWorkspace((state) => state.ready);
  const error = useWorkspace((state) => state.error);
  const lost = useConnection((connection) => connection.lost);
  const failure = lost
    ? "The connection to barn serve was lost. If it has stopped, start it again and open the address that it prints."
    : error;
  return (
    <div className="app">
      {failure ? <Failure message={failure} retry={() => location.reload()} /> : ready ? <Workspace /> : <Loading />}
      <Overlays />
    </div>
  );
}
