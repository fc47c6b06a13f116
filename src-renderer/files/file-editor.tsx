import { ArrowLeft, Globe } from "lucide-react";
import { useState } from "react";
import { engine } from "../state/engine.ts";
import { openPreview, useFiles } from "../state/files.ts";
import type { OpenFile } from "../state/files.ts";
import { useQuery } from "../state/query.ts";
import { attempt } from "../state/toasts.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { FilePath } from "../ui/file-path.tsx";
import { Failure, Loading, Notice } from "../ui/status.tsx";
import { bufferKey, useBuffers } from "./buffers.ts";
import { CodeEditor } from "./code-editor.tsx";

export default function FileEditor({ file }: { file: OpenFile }) {
  const { directory, path, line } = file;
  const key = bufferKey(file);
  const query = useQuery("file.read", { directory, path }, (event) => event.type === "file.changed");
  const buffer = useBuffers((buffers) => buffers[key]);
  const [saving, setSaving] = useState(false);
  // What the disk holds: the latest read, or a save that came after it.
  const [known, setKnown] = useState({ read: query.data, disk: query.data });
  if (known.read !== query.data) setKnown({ read: query.data, disk: query.data });
  const { disk } = known;
  const shown = buffer ?? disk;
  const conflict =
    buffer && !saving && (query.error !== undefined || (disk !== undefined && disk.hash !== buffer.hash));

  function edit(text: string): void {
    const untouched = text === disk?.text && !saving;
    if (shown) useBuffers.setState({ [key]: untouched ? undefined : { text, hash: shown.hash } });
  }

  /** Writes only if the file still has this hash; with null, only if it is gone. */
  async function save(over: string | null): Promise<void> {
    if (!buffer || saving) return;
    setSaving(true);
    const hash = await attempt(engine.call("file.save", { directory, path, text: buffer.text, hash: over }));
    setSaving(false);
    if (!hash) return query.reload();
    setKnown(({ read }) => ({ read, disk: { text: buffer.text, hash } }));
    useBuffers.setState(({ [key]: now }) => ({
      [key]: now && now.text !== buffer.text ? { text: now.text, hash } : undefined,
    }));
    query.reload();
  }

  const discard = (): void => useBuffers.setState({ [key]: undefined });
  const saveOwn = (): void => void (buffer && save(buffer.hash));
  return (
    <>
      <div className="bar">
        <IconButton icon={ArrowLeft} label="Back to the files" onClick={() => useFiles.setState({ file: null })} />
        <h2 className="grow">
          <FilePath path={path} />
        </h2>
        {/\.(html?|svg)$/i.test(path) && (
          <IconButton icon={Globe} label="Preview this file" onClick={() => void openPreview(path)} />
        )}
        {buffer && !conflict && (
          <>
            <Button small variant="ghost" onClick={discard}>
              Discard
            </Button>
            <Button small variant="primary" onClick={saveOwn}>
              Save
            </Button>
          </>
        )}
      </div>
      {conflict && (
        <Notice level="warning">
          {query.error ?? "This file changed on disk while you were editing it."} Your edits are not saved.
          <div className="row conflict-actions">
            <Button small onClick={discard}>
              Discard my edits
            </Button>
            <Button small onClick={() => void save(disk?.hash ?? null)}>
              Overwrite with mine
            </Button>
          </div>
        </Notice>
      )}
      {shown ? (
        <CodeEditor path={path} text={shown.text} line={line} onChange={edit} onSave={saveOwn} />
      ) : query.error ? (
        <Failure message={query.error} retry={query.reload} />
      ) : (
        <Loading />
      )}
    </>
  );
}
