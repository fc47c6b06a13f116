import { Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Skill } from "../../src-engine/protocol/library.ts";
import type { SkillDetails } from "../../src-engine/protocol/methods/skills.ts";
import { engine } from "../state/engine.ts";
import { configChanged, useQuery } from "../state/query.ts";
import { attempt } from "../state/toasts.ts";
import { useWorkspace } from "../state/workspace.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { confirmThen } from "../ui/dialog.tsx";
import { Entries, Entry, EntryForm, EntryList, LayerField, layerOf } from "../ui/entries.tsx";
import { Field } from "../ui/field.tsx";
import { Page } from "../ui/page.tsx";
import { Badge, Loaded, Notice } from "../ui/status.tsx";
import { Hooks } from "./hooks.tsx";

function SkillForm({ projectId, skill, onClose }: { projectId?: string; skill?: SkillDetails; onClose(): void }) {
  const save = (value: (name: string) => string): Promise<unknown> =>
    engine.call("skill.save", {
      projectId,
      layer: skill ? (skill.source === "project" ? "project" : "user") : layerOf(value),
      name: skill?.name ?? value("name"),
      description: value("description"),
      body: value("body"),
      replace: Boolean(skill),
    });
  return (
    <EntryForm label={skill?.name ?? "New skill"} verb="Save" submit={save} onClose={onClose}>
      {skill ? (
        <h3>{skill.name}</h3>
      ) : (
        <div className="entry-fields">
          <Field label="Name">
            <input className="input" name="name" required autoFocus placeholder="release" spellCheck={false} />
          </Field>
          <LayerField projectId={projectId} />
        </div>
      )}
      {skill && !skill.own && (
        <Notice>
          This skill belongs to another program. Saving makes a copy, which takes its place in Barnraiser.
        </Notice>
      )}
      <Field label="Description" hint="Say when to use it. Agents see only this until they load the skill.">
        <input
          className="input"
          name="description"
          required
          autoFocus={Boolean(skill)}
          defaultValue={skill?.description}
        />
      </Field>
      <Field label="Instructions" hint={skill?.path}>
        <textarea className="input mono" name="body" required defaultValue={skill?.body} />
      </Field>
    </EntryForm>
  );
}

export default function Skills() {
  const projectId = useWorkspace((state) => state.projectId) ?? undefined;
  const query = useQuery("library.get", { projectId }, configChanged);
  const [draft, setDraft] = useState<{ skill?: SkillDetails }>();

  async function edit(name: string): Promise<void> {
    const skill = await attempt(engine.call("skill.get", { projectId, name }));
    if (skill) setDraft({ skill });
  }
  const remove = ({ name, path }: Skill): void =>
    confirmThen({ title: `Delete ${name}?`, text: `This deletes ${path}. Its other files stay.`, verb: "Delete" }, () =>
      engine.call("skill.delete", { projectId, name }),
    );
  const row = (skill: Skill) => (
    <Entry
      key={skill.name}
      name={skill.name}
      detail={skill.description}
      marks={skill.source === "project" && <Badge>this project</Badge>}
    >
      <IconButton small icon={Pencil} label="Edit" disabled={Boolean(draft)} onClick={() => void edit(skill.name)} />
      <IconButton small icon={Trash2} label="Delete" onClick={() => remove(skill)} />
    </Entry>
  );
  const add = (
    <Button icon={Plus} disabled={Boolean(draft)} onClick={() => setDraft({})}>
      New skill
    </Button>
  );
  const none =
    "A skill is a set of instructions that an agent loads when its work calls for them, or when you type /skill and its name.";
  return (
    <Page title="Skills and hooks">
      <Entries title="Skills" actions={add}>
        {draft && <SkillForm projectId={projectId} skill={draft.skill} onClose={() => setDraft(undefined)} />}
        <Loaded query={query}>{({ skills }) => <EntryList none={!draft && none}>{skills.map(row)}</EntryList>}</Loaded>
      </Entries>
      <Hooks projectId={projectId} />
    </Page>
  );
}
