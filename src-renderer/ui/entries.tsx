// Lists of things that the user adds, edits and removes, and the forms for them.
import { useState } from "react";
import type { FormEvent, ReactNode } from "react";
import { messageOf } from "../../src-engine/protocol/errors.ts";
import { Button } from "./button.tsx";
import { Field } from "./field.tsx";
import { Notice, Spinner } from "./status.tsx";
import "./entries.css";

export function Entries({ title, actions, children }: { title: string; actions?: ReactNode; children: ReactNode }) {
  return (
    <section className="stack entries" aria-label={title}>
      <header className="row">
        <h2 className="section-label grow">{title}</h2>
        {actions}
      </header>
      {children}
    </section>
  );
}

/** `none` says what belongs here, while nothing does. */
export function EntryList({ none, children }: { none?: ReactNode; children: ReactNode[] }) {
  if (children.length > 0) return <div className="card">{children}</div>;
  return none ? <p className="entries-none">{none}</p> : null;
}

interface EntryProps {
  name: string;
  /** Drawn after the name. */
  marks?: ReactNode;
  detail: string;
  /** Its controls. */
  children: ReactNode;
}

export function Entry({ name, marks, detail, children }: EntryProps) {
  return (
    <div className="row entry" role="group" aria-label={name}>
      <div className="grow">
        <div className="row">
          <h3 className="truncate">{name}</h3>
          {marks}
        </div>
        <p className="small faint truncate" title={detail}>
          {detail}
        </p>
      </div>
      <div className="row entry-actions">{children}</div>
    </div>
  );
}

interface FormProps {
  label: string;
  verb: string;
  className?: string;
  /** Gets the value of each field by its name. If it fails, the form stays, with the reason. */
  submit(value: (name: string) => string): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

export function EntryForm({ label, verb, className = "card entry-form", submit, onClose, children }: FormProps) {
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});
  async function onSubmit(event: FormEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    setState({ busy: true });
    try {
      await submit((name) => String(data.get(name) ?? ""));
      onClose();
    } catch (error) {
      setState({ error: messageOf(error) });
    }
  }
  return (
    <form className={`stack ${className}`} aria-label={label} onSubmit={(event) => void onSubmit(event)}>
      {children}
      {state.error && <Notice level="error">{state.error}</Notice>}
      <div className="dialog-actions row">
        {state.busy && <Spinner />}
        <Button onClick={onClose}>Cancel</Button>
        <Button type="submit" variant="primary" disabled={state.busy}>
          {verb}
        </Button>
      </div>
    </form>
  );
}

export const layerOf = (value: (name: string) => string): "user" | "project" =>
  value("layer") === "project" ? "project" : "user";

/** Read it with `layerOf`. */
export function LayerField({ projectId }: { projectId: string | undefined }) {
  return (
    <Field label="For">
      <select className="input" name="layer">
        <option value="user">All my projects</option>
        {projectId && <option value="project">This project</option>}
      </select>
    </Field>
  );
}
