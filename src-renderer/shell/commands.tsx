// Everything that the window can do. The keys, the palette, the native menus and the shortcut sheet all come from here.
import {
  Archive,
  Bot,
  CircleHelp,
  Command as CommandIcon,
  Cpu,
  Download,
  EyeOff,
  FileDiff,
  FileSearch,
  Files,
  FolderOpen,
  FolderPlus,
  Folders,
  Globe,
  Hand,
  History,
  Maximize2,
  MessageSquareDashed,
  MessagesSquare,
  Palette,
  PanelLeft,
  PanelRight,
  Paperclip,
  Pencil,
  Play,
  RefreshCw,
  Search,
  Shrink,
  Square,
  SquarePen,
  SquareTerminal,
  Target,
  TextCursor,
  TextSearch,
  Trash2,
  Users,
} from "lucide-react";
import { modeLabels, modes } from "../../src-engine/protocol/chat.ts";
import { crewStyles, themes } from "../../src-engine/protocol/library.ts";
import { modeLooks } from "../composer/choices.tsx";
import { ModelPicker } from "../composer/model-picker.tsx";
import { sendPrompt, stopSession } from "../composer/send.tsx";
import { showQuestion } from "../questions/show-question.ts";
import { chooseProject, newChatInFolder, showProjects, watchDemo } from "../sidebar/projects.tsx";
import {
  archiveSession,
  cycleChats,
  deleteSession,
  exportFormats,
  exportSession,
  moveSession,
  renameSession,
} from "../sidebar/session-actions.tsx";
import { focusPrompt, startPrompt } from "../state/drafts.ts";
import { desktop, engine } from "../state/engine.ts";
import { closeScreen, openScreen, showDialog, togglePanel, useLayout, useView } from "../state/layout.ts";
import { useSetup } from "../state/setup.ts";
import { attempt, toast } from "../state/toasts.ts";
import {
  choose,
  currentProject,
  currentSession,
  newChat,
  openFolder,
  openSession,
  useWorkspace,
} from "../state/workspace.ts";
import { regenerate } from "../transcript/rerun.tsx";
import { isComposing, matchesShortcut } from "../ui/keys.ts";
import { commands } from "./command-table.ts";
import type { Command } from "./command-table.ts";
import { ChatSearch, CommandPalette, FileFinder, ListDialog } from "./palette.tsx";
import { screens } from "./screens.ts";
import { ShortcutSheet } from "./shortcut-sheet.tsx";

const inProject = currentProject;
const inSession = currentSession;
const inTopSession = (): boolean => currentSession()?.parentId === null;

function toPrompt(): void {
  closeScreen();
  requestAnimationFrame(focusPrompt);
}

function find(): void {
  useView.setState({ screen: null, finding: true });
  document.querySelector<HTMLInputElement>("#find")?.select();
}

function chooseAgent(): void {
  const agents = useSetup.getState().library?.agents.filter(({ mode, hidden }) => mode !== "subagent" && !hidden) ?? [];
  const options = agents.map(({ name, description }) => ({
    id: name,
    label: name,
    detail: description,
    run: () => choose({ agent: name }),
  }));
  showDialog(<ListDialog label="Choose an agent" options={options} />);
}

function toggleStage(to: "collapsed" | "full"): void {
  useLayout.setState(({ stage }) => ({ stage: stage === to ? "open" : to }));
}

/** For a command that is a button on screen, and is on offer for as long as that is there. */
function presses(id: string): Pick<Command, "when" | "run"> {
  return { when: () => document.getElementById(id), run: () => document.getElementById(id)?.click() };
}

// oxfmt-ignore
const table: Command[] = [
  { id: "new", menu: "File", label: "New chat", icon: SquarePen, shortcut: "Mod+N", when: inProject, run: () => { newChat(); toPrompt(); } },
  { id: "private", menu: "File", label: "New private chat", icon: EyeOff, when: inProject, run: () => { newChat({ private: true }); toPrompt(); } },
  { id: "goal", menu: "File", label: "New goal", icon: Target, when: inProject, run: () => { newChat(); startPrompt("/goal "); } },
  { id: "new-in", menu: "File", label: "New chat in a folder…", icon: FolderPlus, shortcut: "Mod+Shift+N", when: inProject, run: newChatInFolder },
  { id: "open", menu: "File", label: "Open a folder…", icon: FolderOpen, shortcut: "Mod+O", run: chooseProject },
  { id: "projects", menu: "File", label: "Switch project…", icon: Folders, shortcut: "Mod+Shift+O", run: showProjects },
  { id: "file", menu: "File", label: "Go to a file…", icon: FileSearch, shortcut: "Mod+P", when: inProject, run: () => showDialog(<FileFinder />) },
  ...exportFormats.map(({ format, label }): Command => (
    { id: `export-${format}`, menu: "File", label, icon: Download, shortcut: format === "md" ? "Mod+E" : undefined, when: inSession, run: () => exportSession(inSession()!, format) }
  )),
  { id: "find", menu: "Edit", label: "Find in this chat", icon: TextSearch, shortcut: "Mod+F", when: inSession, run: find },
  { id: "search", menu: "Edit", label: "Search all chats…", icon: Search, shortcut: "Mod+Shift+F", run: () => showDialog(<ChatSearch />) },
  { id: "prompt", menu: "Chat", label: "Go to the prompt", icon: TextCursor, shortcut: "Mod+L", when: inProject, run: toPrompt },
  { id: "question", menu: "Chat", label: "Go to the open question", icon: Hand, shortcut: "Mod+J", when: () => useWorkspace.getState().questions.length, run: () => showQuestion() },
  { id: "stop", menu: "Chat", label: "Stop", icon: Square, shortcut: "Mod+.", when: () => inSession() && inSession()?.activity !== "idle", run: stopSession },
  { id: "regenerate", menu: "Chat", label: "Regenerate", icon: RefreshCw, shortcut: "Mod+R", when: () => inTopSession() && inSession()?.activity === "idle", run: () => regenerate() },
  { id: "resume", menu: "Chat", label: "Resume the interrupted run", icon: Play, ...presses("resume") },
  { id: "compact", menu: "Chat", label: "Compact this chat", icon: Shrink, when: () => inTopSession() && inSession()?.activity === "idle", run: () => sendPrompt("/compact") },
  { id: "attach", label: "Attach files…", icon: Paperclip, ...presses("attach") },
  { id: "aside", menu: "Chat", label: "Side chat", icon: MessageSquareDashed, shortcut: "Mod+;", when: inProject, run: () => togglePanel("aside") },
  { id: "model", menu: "Chat", label: "Choose a model…", icon: Cpu, when: inProject, run: () => showDialog(<ModelPicker />) },
  { id: "agent", menu: "Chat", label: "Choose an agent…", icon: Bot, when: inProject, run: chooseAgent },
  { id: "rename", menu: "Chat", label: "Rename chat…", icon: Pencil, when: inTopSession, run: () => renameSession(inSession()!) },
  { id: "move", menu: "Chat", label: "Change the working folder…", icon: FolderOpen, when: inTopSession, run: () => moveSession(inSession()!) },
  { id: "archive", menu: "Chat", label: "Archive chat", icon: Archive, shortcut: "Mod+W", when: inTopSession, run: () => archiveSession(inSession()!, true) },
  { id: "delete", menu: "Chat", label: "Delete chat…", icon: Trash2, when: inTopSession, run: () => deleteSession(inSession()!) },
  { id: "next", menu: "Chat", label: "Next chat", icon: MessagesSquare, shortcut: "Ctrl+Tab", when: inProject, run: () => cycleChats("ArrowDown") },
  { id: "previous", menu: "Chat", label: "Previous chat", icon: MessagesSquare, shortcut: "Ctrl+Shift+Tab", when: inProject, run: () => cycleChats("ArrowUp") },
  { id: "palette", menu: "View", label: "Command palette", icon: CommandIcon, shortcut: "Mod+K", run: () => showDialog(<CommandPalette />) },
  { id: "sidebar", menu: "View", label: "Show or hide the sidebar", icon: PanelLeft, shortcut: "Mod+B", when: inProject, run: () => useLayout.setState(({ sidebarOpen }) => ({ sidebarOpen: !sidebarOpen })) },
  { id: "panel", menu: "View", label: "Show or hide the panel", icon: PanelRight, shortcut: "Mod+\\", when: inProject, run: () => togglePanel(useLayout.getState().panel ?? "review") },
  { id: "review", menu: "View", label: "Review changes", icon: FileDiff, shortcut: "Mod+Shift+D", when: inProject, run: () => togglePanel("review") },
  { id: "files", menu: "View", label: "Files", icon: Files, shortcut: "Mod+Shift+E", when: inProject, run: () => togglePanel("files") },
  { id: "preview", menu: "View", label: "Preview", icon: Globe, shortcut: "Mod+Shift+V", when: inProject, run: () => togglePanel("preview") },
  { id: "jobs", menu: "View", label: "Background jobs", icon: SquareTerminal, shortcut: "Mod+`", when: inProject, run: () => togglePanel("jobs") },
  { id: "stage", menu: "View", label: "Show or hide the stage", icon: Users, when: inSession, run: () => toggleStage("collapsed") },
  { id: "stage-full", menu: "View", label: "Fill the window with the stage", icon: Maximize2, when: inSession, run: () => toggleStage("full") },
  { id: "replay", menu: "View", label: "Replay the run", icon: History, ...presses("replay") },
  ...screens.map(({ id, label, icon, shortcut }): Command => ({ id: `screen-${id}`, menu: "View", label, icon, shortcut, run: () => openScreen(id) })),
  ...modes.map((mode): Command => ({ id: `mode-${mode}`, label: `Mode: ${modeLabels[mode]}`, icon: modeLooks[mode].icon, when: inProject, run: () => choose({ mode }) })),
  ...themes.map((value): Command => ({ id: `theme-${value}`, label: `Theme: ${value}`, icon: Palette, run: () => engine.call("config.set", { layer: "user", key: ["theme"], value }) })),
  ...crewStyles.map((value): Command => ({ id: `crew-${value}`, label: `Crew style: ${value}`, icon: Users, run: () => engine.call("config.set", { layer: "user", key: ["crew_style"], value }) })),
  { id: "help", menu: "Help", label: "Keyboard shortcuts", icon: CircleHelp, shortcut: "Mod+/", run: () => showDialog(<ShortcutSheet />) },
  { id: "demo", menu: "Help", label: "Watch a demo", icon: Play, run: watchDemo },
];

function perform(command: Command | undefined): void {
  if (command && (!command.when || command.when())) void attempt(Promise.try(command.run));
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.defaultPrevented || isComposing(event)) return;
  const command = commands.find(({ shortcut }) => shortcut && matchesShortcut(event, shortcut));
  if (command) event.preventDefault();
  if (document.querySelector("dialog[open]")) return;
  perform(command);

  const typing = (event.target as Element).matches("input, textarea, select");
  if (event.key === "Escape" && useView.getState().screen && !typing && !document.querySelector(":popover-open"))
    closeScreen();
}

/** What the main process asks for waits until the workspace is `ready`. */
export function startCommands(ready: Promise<void>): void {
  commands.push(...table);
  addEventListener("keydown", onKeyDown);
  const entries = table.flatMap(({ id, label, menu, shortcut }) => (menu ? [{ id, label, menu, shortcut }] : []));
  // Building menus would hold up the main process while the page waits for it.
  if (desktop) void ready.then(() => requestIdleCallback(() => desktop?.setMenu(entries), { timeout: 1000 }));
  desktop?.onRequest(async (request) => {
    await ready;
    if (request.type === "command") perform(commands.find(({ id }) => id === request.id));
    else if (request.type === "folder") void attempt(openFolder(request.path));
    else if (request.type === "notice") toast(request.text, "warning");
    else void attempt(openSession(request.sessionId));
  });
}
