import { Brain, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import type { EngineEvent } from "../../src-engine/protocol/events.ts";
import type { Note } from "../../src-engine/protocol/methods/memory.ts";
import { engine } from "../state/engine.ts";
import { useQuery } from "../state/query.ts";
import { attempt } from "../state/toasts.ts";
import { useWorkspace } from "../state/workspace.ts";
import { Button, CopyButton, IconButton } from "../ui/button.tsx";
import { confirmThen } from "../ui/dialog.tsx";
import { Entries, Entry, EntryForm, EntryList } from "../ui/entries.tsx";
import { Field } from "../ui/field.tsx";
import { Page } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/status.tsx";
import { formatMoment } from "../ui/time.ts";
import { References } from "./references.tsx";

/** `before` is null for a new note. */
type Draft = { file: string; before: string | null };

const memoryChanged = (event: EngineEvent): boolean => event.type === "memory.changed";

function NoteForm({
  projectId,
  draft: { file, before },
  onClose,
}: {
  projectId: string;
  draft: Draft;
  onClose(): void;
}) {
  return (
    <EntryForm
      label={file || "New note"}
      verb="Save"
      onClose={onClose}
      submit={(value) =>
        engine.call("memory.save", { projectId, file: file || value("file"), text: value("text"), before })
      }
    >
      {!file && (
        <Field label="Name">
          <input className="input" name="file" required autoFocus placeholder="deploying" />
        </Field>
      )}
      <Field label={file || "Note"} hint="Markdown. New chats are shown its description, or else its first lines.">
        <textarea className="input mono" name="text" required autoFocus={Boolean(file)} defaultValue={before ?? ""} />
      </Field>
    </EntryForm>
  );
}

function Notes({ projectId }: { projectId: string }) {
  const [search, setSearch] = useState("");
  const all = useQuery("memory.list", { projectId }, memoryChanged);
  const found = useQuery("memory.list", search.trim() ? { projectId, query: search } : null, memoryChanged);
  const [draft, setDraft] = useState<Draft>();

  async function edit(file: string): Promise<void> {
    const before = await attempt(engine.call("memory.read", { projectId, file }));
    if (before !== undefined) setDraft({ file, before });
  }
  const remove = (file: string): void =>
    confirmThen({ title: `Delete ${file}?`, text: "Agents will no longer know what it says.", verb: "Delete" }, () =>
      engine.call("memory.delete", { projectId, file }),
    );
  const row = ({ file, summary, updatedAt }: Note) => (
    <Entry key={file} name={file} detail={summary} marks={<span className="figure">{formatMoment(updatedAt)}</span>}>
      <IconButton small icon={Pencil} label="Open" disabled={Boolean(draft)} onClick={() => void edit(file)} />
      <IconButton small icon={Trash2} label="Delete" onClick={() => remove(file)} />
    </Entry>
  );
  const none = search.trim()
    ? "No note holds those words."
    : "No notes yet. Ask an agent to remember something, or write a note yourself.";

  return (
    <Entries
      title="Notes"
      actions={
        <>
          <input
            className="input"
            type="search"
            aria-label="Search the notes"
            placeholder="Search"
            value={search}
            onChange={(event) => setSearch(event.target.value)}
          />
          <Button icon={Plus} disabled={Boolean(draft)} onClick={() => setDraft({ file: "", before: null })}>
            New note
          </Button>
        </>
      }
    >
      {draft && <NoteForm projectId={projectId} draft={draft} onClose={() => setDraft(undefined)} />}
      <Loaded query={all}>
        {({ folder, notes }) => (
          <>
            <EntryList none={!draft && none}>{(found.data?.notes ?? notes).map(row)}</EntryList>
            {notes.length > 0 && (
              <div className="row small faint">
                <span className="truncate">Kept as files in {folder}</span>
                <CopyButton text={folder} label="Copy the folder's path" />
              </div>
            )}
          </>
        )}
      </Loaded>
    </Entries>
  );
}

export default function Memory() {
  const projectId = useWorkspace((state) => state.projectId);
  return (
    <Page title="Memory">
      {projectId ? (
        <>
          <Notes key={projectId} projectId={projectId} />
          <References projectId={projectId} />
        </>
      ) : (
        <Empty icon={Brain} title="Open a folder to see its notes" />
      )}
    </Page>
  );
}
