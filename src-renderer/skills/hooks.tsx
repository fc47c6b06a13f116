import { Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import type { HookInfo } from "../../src-engine/protocol/methods/skills.ts";
import { engine } from "../state/engine.ts";
import { configChanged, useQuery } from "../state/query.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { confirmThen } from "../ui/dialog.tsx";
import { Entries, Entry, EntryForm, EntryList, LayerField, layerOf } from "../ui/entries.tsx";
import { Field } from "../ui/field.tsx";
import { Badge, Loaded } from "../ui/status.tsx";

const kinds = { after: "Run a command after", before: "Run a command before", deny: "Block" };

function HookForm({ projectId, onClose }: { projectId?: string; onClose(): void }) {
  const [kind, setKind] = useState("after");
  const add = (value: (name: string) => string): Promise<void> =>
    engine.call("hook.add", {
      projectId,
      layer: layerOf(value),
      when: kind === "after" ? "post_tool" : "pre_tool",
      tool: value("tool").trim() || "*",
      match: value("match").trim() || "*",
      [kind === "deny" ? "message" : "command"]: value("text"),
    });
  return (
    <EntryForm label="New hook" verb="Add" submit={add} onClose={onClose}>
      <div className="entry-fields">
        <Field label="Action">
          <select className="input" autoFocus value={kind} onChange={(event) => setKind(event.target.value)}>
            {Object.entries(kinds).map(([id, label]) => (
              <option key={id} value={id}>
                {label}
              </option>
            ))}
          </select>
        </Field>
        <Field label="Tool">
          <input className="input mono" name="tool" defaultValue="edit|write" spellCheck={false} />
        </Field>
        <Field label="Path or command">
          <input className="input mono" name="match" placeholder="*" spellCheck={false} />
        </Field>
        <LayerField projectId={projectId} />
      </div>
      {kind === "deny" ? (
        <Field label="What the model is told">
          <input className="input" name="text" />
        </Field>
      ) : (
        <Field label="Command to run" hint="It has 30 seconds. If it fails, the model gets its output.">
          <input
            className="input mono"
            name="text"
            required
            placeholder={'prettier --write "$BARN_FILE"'}
            spellCheck={false}
          />
        </Field>
      )}
    </EntryForm>
  );
}

function Row({ projectId, hook }: { projectId?: string; hook: HookInfo }) {
  const { when, tool, match, action, command, message, source, active } = hook;
  const verb = action === "deny" ? "Block" : when === "pre_tool" ? "Before" : "After";
  const name = `${verb} ${tool === "*" ? "every tool" : tool}${match === "*" ? "" : ` on ${match}`}`;
  const detail = (action === "deny" ? message : command) ?? "";
  const remove = (): void =>
    confirmThen({ title: "Remove this hook?", text: `${name}: ${detail}`, verb: "Remove" }, () =>
      engine.call("hook.remove", { projectId, ...hook }),
    );
  const marks = source === "project" && (
    <Badge tone={active ? "neutral" : "amber"}>{active ? "this project" : "waits for trust"}</Badge>
  );
  return (
    <Entry name={name} detail={detail} marks={marks}>
      <IconButton small icon={Trash2} label="Remove" onClick={remove} />
    </Entry>
  );
}

export function Hooks({ projectId }: { projectId?: string }) {
  const query = useQuery("hook.list", { projectId }, configChanged);
  const [adding, setAdding] = useState(false);
  const add = (
    <Button icon={Plus} disabled={adding} onClick={() => setAdding(true)}>
      New hook
    </Button>
  );
  return (
    <Entries title="Hooks" actions={add}>
      {adding && <HookForm projectId={projectId} onClose={() => setAdding(false)} />}
      <Loaded query={query}>
        {(hooks) => (
          <EntryList
            none={
              !adding && "A hook blocks a tool call, or runs a command around it, such as a formatter after each edit."
            }
          >
            {hooks.map((hook) => (
              <Row key={`${hook.path} ${hook.when} ${hook.index}`} projectId={projectId} hook={hook} />
            ))}
          </EntryList>
        )}
      </Loaded>
    </Entries>
  );
}
