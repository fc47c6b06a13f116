import { Folder, FolderOpen, Play } from "lucide-react";
import { useState } from "react";
import { chooseProject, watchDemo } from "../sidebar/projects.tsx";
import { WelcomeScene } from "../stage/welcome-scene.tsx";
import { attempt } from "../state/toasts.ts";
import { openProject, useWorkspace } from "../state/workspace.ts";
import { Button } from "../ui/button.tsx";
import { Badge } from "../ui/status.tsx";

export function Welcome() {
  const projects = useWorkspace((state) => state.projects);
  const [starting, setStarting] = useState(false);
  async function startDemo(): Promise<void> {
    setStarting(true);
    await watchDemo();
    setStarting(false);
  }
  return (
    <div className="scroll hero">
      <WelcomeScene />
      <h1>Barnraiser</h1>
      <p>Hand a goal to a crew of coding agents, watch them work, and get back a result that passed its checks.</p>
      <div className="row hero-actions">
        <Button variant="primary" icon={FolderOpen} onClick={() => void chooseProject()}>
          Open a folder
        </Button>
        <Button icon={Play} disabled={starting} onClick={() => void startDemo()}>
          Watch a demo
        </Button>
      </div>
      <p className="small">
        The demo needs no key: its tools and checks are real, and the model's replies are scripted.
      </p>
      {projects.length > 0 && (
        <section className="hero-list" aria-label="Recent projects">
          {projects.slice(0, 5).map((project) => (
            <button
              key={project.id}
              type="button"
              className="list-row"
              onClick={() => void attempt(openProject(project))}
            >
              <Folder />
              {project.name}
              <span className="grow truncate faint">{project.path}</span>
              {project.missing && <Badge tone="amber">missing</Badge>}
            </button>
          ))}
        </section>
      )}
    </div>
  );
}
