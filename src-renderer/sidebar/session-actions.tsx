import { Archive, ArchiveRestore, Download, Folder, Pencil, Trash2 } from "lucide-react";
import type { Session } from "../../src-engine/protocol/chat.ts";
import { engine } from "../state/engine.ts";
import { closeDialog, showDialog } from "../state/layout.ts";
import { attempt } from "../state/toasts.ts";
import { chatsOf, newChat, openSession, titleOf, useWorkspace } from "../state/workspace.ts";
import { confirmThen, Dialog } from "../ui/dialog.tsx";
import { stepIndex } from "../ui/keys.ts";
import type { MenuItem } from "../ui/menu.tsx";
import { TextForm } from "../ui/text-form.tsx";
import { pickFolder } from "./folder-picker.tsx";

export const exportFormats = [
  { format: "md", label: "Export as Markdown" },
  { format: "json", label: "Export as JSON" },
  { format: "txt", label: "Export as text" },
] as const;

export async function exportSession({ id }: Session, format: "md" | "json" | "txt"): Promise<void> {
  const { fileName, text } = await engine.call("session.export", { sessionId: id, format });
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}

export function renameSession({ id, title: initial }: Session): void {
  function rename(text: string): void {
    closeDialog();
    void attempt(engine.call("session.update", { sessionId: id, title: text.replace(/\s+/g, " ") }));
  }
  showDialog(
    <Dialog title="Rename chat">
      <TextForm label="Title" verb="Rename" initial={initial} onSubmit={rename} onCancel={closeDialog} />
    </Dialog>,
  );
}

export async function archiveSession({ id }: Session, archived: boolean): Promise<void> {
  await engine.call("session.update", { sessionId: id, archived });
  if (archived && useWorkspace.getState().sessionId === id) newChat();
}

export async function moveSession({ id, directory: near }: Session): Promise<void> {
  const directory = await pickFolder(near);
  if (directory) await engine.call("session.update", { sessionId: id, directory });
}

export function deleteSession(session: Session): void {
  const text =
    "The chat, its subagents and the means to undo its changes are deleted for good. Your files stay as they are.";
  confirmThen({ title: `Delete “${titleOf(session)}”?`, text, verb: "Delete" }, async () => {
    await engine.call("session.delete", { sessionId: session.id });
    localStorage.removeItem(`draft:${session.id}`);
  });
}

export async function cycleChats(key: "ArrowUp" | "ArrowDown"): Promise<void> {
  const state = useWorkspace.getState();
  const chats = chatsOf(state);
  const next =
    chats[
      stepIndex(
        key,
        chats.findIndex(({ id }) => id === state.sessionId),
        chats.length,
      ) ?? 0
    ];
  if (next) await openSession(next.id);
}

export function sessionMenu(session: Session): (MenuItem | "line")[] {
  const { archived, parentId } = session;
  const exports = exportFormats.map(({ format, label }) => ({
    label,
    icon: Download,
    run: () => void attempt(exportSession(session, format)),
  }));
  if (parentId) return exports;
  return [
    { label: "Rename…", icon: Pencil, run: () => renameSession(session) },
    {
      label: archived ? "Restore" : "Archive",
      icon: archived ? ArchiveRestore : Archive,
      run: () => void attempt(archiveSession(session, !archived)),
    },
    { label: "Working folder…", icon: Folder, run: () => void attempt(moveSession(session)) },
    "line",
    ...exports,
    "line",
    { label: "Delete…", icon: Trash2, danger: true, run: () => deleteSession(session) },
  ];
}
