import { ChevronRight, File } from "lucide-react";
import { useState } from "react";
import type { KeyboardEvent } from "react";
import { create } from "zustand";
import { openFile } from "../state/files.ts";
import { useQuery } from "../state/query.ts";
import { Failure } from "../ui/status.tsx";
import { bufferKey, useBuffers } from "./buffers.ts";

const ENTRIES_AT_A_TIME = 300;
const useExpanded = create<Record<string, boolean>>(() => ({}));

interface Place {
  directory: string;
  path: string;
  depth: number;
}

const indent = (depth: number): { paddingLeft: number } => ({ paddingLeft: 8 + 16 * depth });

function Entry({ directory, path, depth, name, folder }: Place & { name: string; folder: boolean }) {
  const key = bufferKey({ directory, path });
  const open = useExpanded((expanded) => expanded[key] ?? false);
  const unsaved = useBuffers((buffers) => buffers[key] !== undefined);
  return (
    <li>
      <button
        type="button"
        className="list-row"
        style={indent(depth)}
        aria-expanded={folder ? open : undefined}
        onClick={() => (folder ? useExpanded.setState({ [key]: !open }) : openFile(path))}
      >
        {folder ? <ChevronRight className="chevron" /> : <File />}
        <span className="truncate">{name}</span>
        {unsaved && <span className="figure amber">unsaved</span>}
      </button>
      {folder && open && <Folder directory={directory} path={path} depth={depth + 1} />}
    </li>
  );
}

function Folder({ directory, path, depth }: Place) {
  const [limit, setLimit] = useState(ENTRIES_AT_A_TIME);
  const {
    data: entries,
    error,
    reload,
  } = useQuery("file.list", { directory, path }, (event) => event.type === "file.changed");
  if (error && depth === 0) return <Failure message={error} retry={reload} />;
  if (error || entries?.length === 0)
    return (
      <p className="faint" style={indent(depth)}>
        {error ?? "This folder is empty."}
      </p>
    );
  return (
    <ul>
      {entries?.slice(0, limit).map((entry) => (
        <Entry
          key={entry.name}
          directory={directory}
          path={path ? `${path}/${entry.name}` : entry.name}
          depth={depth}
          {...entry}
        />
      ))}
      {entries && entries.length > limit && (
        <li>
          <button
            type="button"
            className="list-row faint"
            style={indent(depth)}
            onClick={() => setLimit(limit + ENTRIES_AT_A_TIME)}
          >
            Show more ({entries.length - limit} left)
          </button>
        </li>
      )}
    </ul>
  );
}

function navigate(event: KeyboardEvent<HTMLElement>): void {
  const row = event.target as HTMLButtonElement;
  const rows = [...event.currentTarget.querySelectorAll("button")];
  if (event.key === "ArrowDown" || event.key === "ArrowUp")
    rows[rows.indexOf(row) + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
  else if (event.key === { true: "ArrowLeft", false: "ArrowRight" }[row.ariaExpanded ?? ""]) row.click();
  else return;
  event.preventDefault();
}

export function FileTree({ directory }: { directory: string }) {
  return (
    <div className="scroll file-tree" role="group" aria-label="File tree" onKeyDown={navigate}>
      <Folder directory={directory} path="" depth={0} />
    </div>
  );
}
