// Edits that are not saved. They outlast the editor, so that closing a pane or opening another file loses nothing.
import { create } from "zustand";
import type { FileText } from "../../src-engine/protocol/methods/files.ts";
import type { OpenFile } from "../state/files.ts";

/** `hash` is that of the file on disk when the edit began. */
export const useBuffers = create<Record<string, FileText | undefined>>(() => ({}));

export function bufferKey({ directory, path }: OpenFile): string {
  return `${directory}/${path}`;
}

addEventListener("beforeunload", (event) => {
  if (Object.values(useBuffers.getState()).some(Boolean)) event.preventDefault();
});
