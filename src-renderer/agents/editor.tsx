import { Copy, RotateCcw, Trash2 } from "lucide-react";
import { useLayoutEffect, useRef, useState } from "react";
import type { SubmitEvent } from "react";
import type { Agent } from "../../src-engine/protocol/library.ts";
import { engine } from "../state/engine.ts";
import { attempt, toast } from "../state/toasts.ts";
import { Button } from "../ui/button.tsx";
import { confirmThen } from "../ui/dialog.tsx";
import { changesIn, draftKey, fieldsOf, formOf, NEW, useDrafts } from "./draft.ts";
import type { Form, Layer } from "./draft.ts";
import { AgentFields } from "./fields.tsx";
import { LookFields } from "./look.tsx";

interface EditorProps {
  projectId: string | undefined;
  /** Undefined for a new one. */
  agent: Agent | undefined;
  agents: Agent[];
  onSelect(name: string): void;
}

const layerNames: Record<Layer, string> = { user: "your home folder", project: "this project" };

/** Removes the topmost definition of the agent, which leaves what lies under it. */
function RemoveButton({ projectId, agent: { name, origins } }: { projectId: string | undefined; agent: Agent }) {
  const layer = origins.at(-1)?.source ?? "builtin";
  if (layer === "builtin") return null;
  const below = origins.findLast(({ source }) => source !== layer)?.source;
  const rest = below ? `It goes back to ${below === "builtin" ? "the built-in" : "your own"} one.` : "Nothing is kept.";
  const verb = below ? "Reset" : "Delete";
  const question = {
    title: `${verb} ${name}?`,
    text: `This removes its file from ${layerNames[layer]}. ${rest}`,
    verb,
  };
  async function remove(): Promise<void> {
    if (layer === "builtin") return;
    await engine.call("agent.delete", { projectId, layer, name });
    useDrafts.setState({ [draftKey(projectId, name)]: undefined });
  }
  return (
    <Button small variant="ghost" icon={below ? RotateCcw : Trash2} onClick={() => confirmThen(question, remove)}>
      {below === "builtin" ? "Reset to the built-in" : verb}
    </Button>
  );
}

export function Editor({ projectId, agent, agents, onSelect }: EditorProps) {
  const key = draftKey(projectId, agent?.name ?? NEW);
  const draft = useDrafts((drafts) => drafts[key]);
  const sources = agent?.origins.map(({ source }) => source) ?? [];
  const [chosenLayer, setLayer] = useState<Layer>();
  const layer = chosenLayer ?? (projectId && (!agent || sources.includes("project")) ? "project" : "user");
  const [errors, setErrors] = useState<Record<string, string>>({});
  const element = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => element.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus(), [errors]);
  const base = formOf(agent);
  const form = { ...base, ...draft };

  function change(patch: Partial<Form>): void {
    const changes = changesIn({ ...form, ...patch }, base);
    useDrafts.setState({ [key]: Object.keys(changes).length > 0 ? changes : undefined });
  }
  function discard(): void {
    useDrafts.setState({ [key]: undefined });
    setErrors({});
  }
  function duplicate(): void {
    useDrafts.setState({ [draftKey(projectId, NEW)]: { ...form, name: `${form.name}-copy` } });
    onSelect(NEW);
  }

  async function save(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const name = form.name.trim();
    if (!agent && agents.some((other) => other.name.toLowerCase() === name.toLowerCase())) {
      return setErrors({ name: `There is already an agent named ${name}.` });
    }
    // A file holds only what differs from the layers under it. Where there are none, it holds everything.
    const isPatch = sources.some((source) => layer === "project" || source !== "project");
    const changes = isPatch ? changesIn(form, base) : { ...changesIn(form, formOf()), mode: form.mode };
    const overBase = sources.some((source) => source === "builtin" || (source === "user" && layer === "project"));
    const fields = fieldsOf(changes, isPatch ? base : formOf(), overBase);
    if (Object.keys(fields).length === 0) return toast("Nothing has changed.");
    const result = await attempt(engine.call("agent.save", { projectId, layer, name, fields }));
    if (!result) return;
    if (!result.ok) return setErrors(result.errors);
    discard();
    onSelect(name);
    toast(`Saved ${name} to ${layerNames[layer]}.`);
  }

  const paths = [...new Set(agent?.origins.flatMap(({ path }) => path ?? []))];
  const origin = [...(sources.includes("builtin") ? ["Built-in"] : []), ...paths].join(", then ");
  return (
    <form ref={element} className="agent-editor" aria-label="Agent" onSubmit={(event) => void save(event)}>
      <header className="row">
        <div className="grow">
          <h2 className="truncate">{agent?.name ?? "New agent"}</h2>
          <p className="small faint">{agent ? origin : "Not saved yet"}</p>
        </div>
        {agent && (
          <Button small variant="ghost" icon={Copy} onClick={duplicate}>
            Duplicate
          </Button>
        )}
        {agent && <RemoveButton projectId={projectId} agent={agent} />}
      </header>
      <AgentFields form={form} errors={errors} change={change} isNew={!agent} />
      <LookFields form={form} errors={errors} change={change} />
      <footer className="row">
        <span className="grow small amber">
          {layer === "user" && sources.includes("project") && "What this project sets for the agent still wins here."}
        </span>
        <select
          className="input"
          aria-label="Save to"
          value={layer}
          onChange={({ target }) => setLayer(target.value as Layer)}
        >
          <option value="user">For all my projects</option>
          {projectId && <option value="project">For this project</option>}
        </select>
        <Button disabled={!draft} onClick={discard}>
          Discard
        </Button>
        <Button type="submit" variant="primary">
          Save
        </Button>
      </footer>
    </form>
  );
}
