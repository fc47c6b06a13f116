// What the editor and the preview show.
import { create } from "zustand";
import { engine } from "./engine.ts";
import { openPanel } from "./layout.ts";
import { attempt } from "./toasts.ts";
import { currentDirectory, useWorkspace } from "./workspace.ts";

export interface OpenFile {
  directory: string;
  path: string;
  line?: number;
}

interface Files {
  file: OpenFile | null;
  /** `label` is what the user typed: a path or an address. */
  preview: { label: string; url: string } | null;
}

export const useFiles = create<Files>(() => ({ file: null, preview: null }));

useWorkspace.subscribe((now, before) => {
  if (now.projectId !== before.projectId) useFiles.setState({ file: null, preview: null });
});

export function openFile(path: string, line?: number): void {
  const directory = currentDirectory();
  if (!directory) return;
  useFiles.setState({ file: { directory, path, line } });
  openPanel("files");
}

/** `target` is a file in the working folder, or the address of a local server. */
export async function openPreview(target: string): Promise<void> {
  const directory = currentDirectory();
  const url = directory && (await attempt(engine.call("preview.open", { directory, target })));
  if (!url) return;
  useFiles.setState({ preview: { label: target, url } });
  openPanel("preview");
}

export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}
