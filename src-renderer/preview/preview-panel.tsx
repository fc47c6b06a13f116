import { ExternalLink, Globe, RotateCw } from "lucide-react";
import { useState } from "react";
import { openPreview, useFiles } from "../state/files.ts";
import { useEngineEvent } from "../state/query.ts";
import { IconButton } from "../ui/button.tsx";
import { Empty } from "../ui/status.tsx";
import "./preview.css";

export default function PreviewPanel() {
  const preview = useFiles((files) => files.preview);
  const [round, setRound] = useState(0);
  const reload = (): void => setRound((count) => count + 1);
  useEngineEvent((event) => {
    if (event.type === "preview.changed" && preview?.url.startsWith(event.origin)) reload();
    // We cannot see what a dev server reads, so it reloads when an agent has changed anything.
    if (event.type === "review.changed" && preview && !preview.url.includes(".localhost:")) reload();
  });

  return (
    <>
      <form
        className="bar"
        onSubmit={(event) => {
          event.preventDefault();
          void openPreview(String(new FormData(event.currentTarget).get("target")).trim()).then(reload);
        }}
      >
        <input
          key={preview?.label}
          name="target"
          className="input grow"
          aria-label="File or address to preview"
          required
          placeholder="index.html or localhost:5173"
          spellCheck={false}
          defaultValue={preview?.label}
        />
        <IconButton icon={RotateCw} label="Reload" disabled={!preview} onClick={reload} />
        <IconButton
          icon={ExternalLink}
          label="Open in the browser"
          disabled={!preview}
          onClick={() => open(preview?.url, "_blank", "noreferrer")}
        />
      </form>
      {preview && new URL(preview.url).origin !== location.origin ? (
        // It has an origin of its own, so `allow-same-origin` gives it its storage and nothing of ours.
        <iframe
          key={round}
          className="preview-frame"
          title="Preview"
          src={preview.url}
          sandbox="allow-scripts allow-same-origin allow-forms"
        />
      ) : (
        <Empty icon={Globe} title="Preview a page">
          Name an HTML file or a dev server on this machine. It reloads when files change.
        </Empty>
      )}
    </>
  );
}
