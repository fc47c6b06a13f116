import { Plus, RefreshCw, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Reference } from "../../src-engine/protocol/methods/memory.ts";
import { engine } from "../state/engine.ts";
import { configChanged, useQuery } from "../state/query.ts";
import { attempt, toast } from "../state/toasts.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { confirmThen } from "../ui/dialog.tsx";
import { Entries, Entry, EntryForm, EntryList, LayerField, layerOf } from "../ui/entries.tsx";
import { Field } from "../ui/field.tsx";
import { Badge, Loaded, Spinner } from "../ui/status.tsx";

function Row({ projectId, reference }: { projectId: string; reference: Reference }) {
  const { name, from, cloned, present, source } = reference;
  const [busy, setBusy] = useState(false);
  async function update(): Promise<void> {
    setBusy(true);
    await attempt(engine.call("reference.update", { projectId, name }).then(() => toast(`${name} is up to date.`)));
    setBusy(false);
  }
  const remove = (): void =>
    confirmThen(
      {
        title: `Remove ${name}?`,
        text: cloned ? "Its clone is deleted." : "Your folder stays as it is.",
        verb: "Remove",
      },
      () => engine.call("reference.remove", { projectId, name }),
    );
  const marks = (
    <>
      {source === "project" && <Badge>this project</Badge>}
      {!present && <Badge tone="amber">{cloned ? "not fetched" : "missing"}</Badge>}
    </>
  );
  return (
    <Entry name={name} detail={from} marks={marks}>
      {busy && <Spinner />}
      {cloned && (
        <IconButton small icon={RefreshCw} label="Fetch again" disabled={busy} onClick={() => void update()} />
      )}
      <IconButton small icon={Trash2} label="Remove" onClick={remove} />
    </Entry>
  );
}

export function References({ projectId }: { projectId: string }) {
  const query = useQuery(
    "reference.list",
    { projectId },
    (event) => configChanged(event) || event.type === "memory.changed",
  );
  const [adding, setAdding] = useState(false);
  const add = (
    <Button icon={Plus} disabled={adding} onClick={() => setAdding(true)}>
      Add docs
    </Button>
  );
  return (
    <Entries title="Reference docs" actions={add}>
      {adding && (
        <EntryForm
          label="Add docs"
          verb="Add"
          onClose={() => setAdding(false)}
          submit={(value) =>
            engine.call("reference.add", { projectId, from: value("from"), name: value("name"), layer: layerOf(value) })
          }
        >
          <Field label="Folder or git URL" hint="A repository is cloned, so that it is there offline.">
            <input className="input" name="from" required autoFocus spellCheck={false} />
          </Field>
          <div className="entry-fields">
            <Field label="Name">
              <input className="input" name="name" placeholder="That of the folder" />
            </Field>
            <LayerField projectId={projectId} />
          </div>
        </EntryForm>
      )}
      <Loaded query={query}>
        {(references) => (
          <EntryList
            none={
              !adding && "Add a folder or a git repository of docs. Agents can search and read it, but not change it."
            }
          >
            {references.map((reference) => (
              <Row key={reference.name} projectId={projectId} reference={reference} />
            ))}
          </EntryList>
        )}
      </Loaded>
    </Entries>
  );
}
