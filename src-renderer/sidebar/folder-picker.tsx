import { Check, CornerLeftUp, Folder } from "lucide-react";
import { useState } from "react";
import { desktop } from "../state/engine.ts";
import { closeDialog, showDialog } from "../state/layout.ts";
import { useQuery } from "../state/query.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Picker } from "../ui/picker.tsx";
import type { Option } from "../ui/picker.tsx";

function FolderBrowser({ start, onDone }: { start: string; onDone(path: string | null): void }) {
  const [typed, setTyped] = useState(start);
  const { data, error } = useQuery("folder.browse", { typed });
  const options: Option[] = [];
  if (data) {
    const { folder, parent, matches } = data;
    if (folder) options.push({ id: "open", icon: Check, label: "Open", detail: folder, run: () => onDone(folder) });
    if (parent)
      options.push({ id: "up", icon: CornerLeftUp, label: "Up", detail: parent, run: () => setTyped(parent) });
    options.push(
      ...matches.map(({ name, path }) => ({ id: path, icon: Folder, label: name, run: () => setTyped(path) })),
    );
  }
  return (
    <Dialog title="Open a folder" bare onClose={() => onDone(null)}>
      <Picker
        label="Folder"
        query={typed}
        onQuery={setTyped}
        options={options}
        note={error ?? (data ? "No folder has that path." : "")}
      />
    </Dialog>
  );
}

/** A browser's own dialog gives no path, so there the engine lists the folders. */
export function pickFolder(near = "~"): Promise<string | null> {
  if (desktop) return desktop.pickFolder();
  return new Promise((resolve) => {
    showDialog(
      <FolderBrowser
        start={`${near}/`}
        onDone={(path) => {
          closeDialog();
          resolve(path);
        }}
      />,
    );
  });
}
