import { useFiles } from "../state/files.ts";
import { useDirectory } from "../state/workspace.ts";
import { onDemand } from "../ui/on-demand.tsx";
import { FileTree } from "./file-tree.tsx";
import "./files.css";

const FileEditor = onDemand(() => import("./file-editor.tsx"));

export default function FilesPanel() {
  const directory = useDirectory();
  const file = useFiles((files) => files.file);
  if (file) return <FileEditor key={`${file.directory}/${file.path}`} file={file} />;
  return directory && <FileTree key={directory} directory={directory} />;
}
