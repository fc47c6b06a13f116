import { BookOpen, EyeOff, FolderX, Map, Play, Target } from "lucide-react";
import { watchDemo } from "../sidebar/projects.tsx";
import { WelcomeScene } from "../stage/welcome-scene.tsx";
import { focusPrompt, startPrompt } from "../state/drafts.ts";
import { refreshSetup, useSetup } from "../state/setup.ts";
import { isPrivate, useProject, useWorkspace } from "../state/workspace.ts";
import { Button } from "../ui/button.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { Empty } from "../ui/status.tsx";

const ConnectModel = onDemand(async () => ({ default: (await import("../providers/connect-model.tsx")).ConnectModel }));

const starters = [
  { icon: Target, start: "/goal ", text: "Hand work to a crew, and prove it with checks" },
  { icon: Map, start: "/plan ", text: "Agree on a plan before anything changes" },
  { icon: BookOpen, start: "/init ", text: "Study the repository and write AGENTS.md" },
];

function connected(): void {
  refreshSetup();
  focusPrompt();
}

export function NewChat() {
  const project = useProject();
  const needsModel = useSetup((setup) => setup.models?.default === null);
  const unkept = useWorkspace(isPrivate);
  if (project?.missing)
    return (
      <Empty icon={FolderX} title="This folder is gone">
        Put it back, or open it at its new place.
      </Empty>
    );
  if (needsModel) {
    return (
      <div className="scroll hero">
        <ConnectModel onConnected={connected} />
        <Button variant="ghost" icon={Play} onClick={() => void watchDemo()}>
          Watch a demo
        </Button>
      </div>
    );
  }
  if (unkept)
    return (
      <Empty icon={EyeOff} title="This chat is private">
        It uses no memory, and is deleted with its undo when you quit. Your provider still sees it, and its changes to
        files, its cost and its audit entries stay.
      </Empty>
    );
  return (
    <div className="scroll hero">
      <WelcomeScene />
      <h2>What shall we build in {project?.name}?</h2>
      <div className="hero-list starters">
        {starters.map(({ icon: Icon, start, text }) => (
          <button key={start} type="button" className="list-row" onClick={() => startPrompt(start)}>
            <Icon />
            <code>{start}</code>
            <span className="truncate muted" title={text}>
              {text}
            </span>
          </button>
        ))}
      </div>
    </div>
  );
}
