import { ChevronsUpDown, Folder, FolderOpen, Folders, FolderX, Play, Trash2 } from "lucide-react";
import type { Project } from "../../src-engine/protocol/chat.ts";
import { ListDialog } from "../shell/palette.tsx";
import { engine } from "../state/engine.ts";
import { showDialog } from "../state/layout.ts";
import { attempt } from "../state/toasts.ts";
import {
  currentProject,
  newChat,
  openFolder,
  openProject,
  openSession,
  useProject,
  useWorkspace,
} from "../state/workspace.ts";
import { confirmThen } from "../ui/dialog.tsx";
import { Menu } from "../ui/menu.tsx";
import type { Option } from "../ui/picker.tsx";
import { pickFolder } from "./folder-picker.tsx";

const RECENT_IN_MENU = 6;

export async function chooseProject(): Promise<void> {
  const path = await pickFolder();
  if (path) await attempt(openFolder(path));
}

export async function newChatInFolder(): Promise<void> {
  const directory = await pickFolder(currentProject()?.path);
  if (directory) newChat({ directory });
}

export async function watchDemo(): Promise<void> {
  await attempt(engine.call("demo.start", {}).then(({ session }) => openSession(session.id)));
}

export function forgetProject({ id, name }: Project): void {
  const text = "Its chats are deleted from Barnraiser. The folder and its files are not touched.";
  confirmThen({ title: `Forget ${name}?`, text, verb: "Forget" }, () =>
    engine.call("project.forget", { projectId: id }),
  );
}

function optionFor(project: Project): Option & { detail: string } {
  const { id, name, path, missing } = project;
  return {
    id,
    label: name,
    icon: missing ? FolderX : Folder,
    detail: missing ? `Missing: ${path}` : path,
    run: () => void attempt(openProject(project)),
  };
}

export function showProjects(): void {
  showDialog(<ListDialog label="Switch project" options={useWorkspace.getState().projects.map(optionFor)} />);
}

export function ProjectMenu() {
  const projects = useWorkspace((state) => state.projects);
  const project = useProject();
  if (!project) return null;
  const label = (
    <>
      <span className="truncate">{project.name}</span>
      <ChevronsUpDown />
    </>
  );
  return (
    <Menu
      button={{
        className: "project-button",
        "aria-label": `Project: ${project.name}`,
        title: project.path,
        children: label,
      }}
      items={[
        ...projects.slice(0, RECENT_IN_MENU).map((one) => ({ ...optionFor(one), checked: one.id === project.id })),
        "line",
        { label: "Open a folder…", icon: FolderOpen, shortcut: "Mod+O", run: () => void chooseProject() },
        { label: "All projects…", icon: Folders, shortcut: "Mod+Shift+O", run: showProjects },
        { label: "Watch a demo", icon: Play, run: () => void watchDemo() },
        "line",
        { label: "Forget this project…", icon: Trash2, danger: true, run: () => forgetProject(project) },
      ]}
    />
  );
}
