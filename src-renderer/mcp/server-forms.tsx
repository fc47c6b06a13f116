import { useState } from "react";
import type { ReactNode } from "react";
import type { McpRecipe } from "../../src-engine/protocol/methods/mcp.ts";
import { engine } from "../state/engine.ts";
import { closeDialog, showDialog } from "../state/layout.ts";
import { attempt } from "../state/toasts.ts";
import { Dialog } from "../ui/dialog.tsx";
import { EntryForm, LayerField, layerOf } from "../ui/entries.tsx";
import { Field } from "../ui/field.tsx";

type Named = { projectId?: string; name: string };
type Submit = (value: (name: string) => string) => Promise<unknown>;

const KEPT = "Kept in auth.json, and never in a config.";

/** Its card shows how the start goes. */
const start = (named: Named): void => void attempt(engine.call("mcp.connect", named));

function ask(title: string, verb: string, submit: Submit, fields: ReactNode): void {
  showDialog(
    <Dialog title={title}>
      <EntryForm label={title} verb={verb} className="" submit={submit} onClose={closeDialog}>
        {fields}
      </EntryForm>
    </Dialog>,
  );
}

export function addRecipe(projectId: string | undefined, { name, label, input, server }: McpRecipe): void {
  const add = async (value?: string): Promise<void> => {
    await engine.call("mcp.addRecipe", { projectId, name, value });
    start({ projectId, name });
  };
  if (!input) return void attempt(add());
  ask(
    `Add ${label}`,
    "Add",
    (value) => add(value("value")),
    <Field
      label={input.label}
      hint={input.secret ? `${KEPT} It goes to ${server.url ?? "the server that npx starts"}.` : undefined}
    >
      <input
        className="input"
        name="value"
        type={input.secret ? "password" : "text"}
        autoComplete="off"
        spellCheck={false}
      />
    </Field>,
  );
}

export function askForSecrets(named: Named, variables: string[]): void {
  const save: Submit = async (value) => {
    const secrets = Object.fromEntries(
      variables.map((name) => [name, value(name).trim()]).filter(([, given]) => given),
    );
    await engine.call("mcp.setSecrets", { ...named, secrets });
    start(named);
  };
  ask(
    `Secrets of ${named.name}`,
    "Save",
    save,
    variables.map((name) => (
      <Field key={name} label={name}>
        <input className="input" name={name} type="password" placeholder="Leave empty to keep it" autoComplete="off" />
      </Field>
    )),
  );
}

function CustomFields({ projectId }: { projectId?: string }) {
  const [isRemote, setRemote] = useState(false);
  return (
    <>
      <div className="entry-fields">
        <Field label="Name">
          <input className="input" name="name" required spellCheck={false} />
        </Field>
        <LayerField projectId={projectId} />
      </div>
      <Field label="Command or URL" hint="Put quotes around an argument that has spaces.">
        <input
          className="input mono"
          name="target"
          required
          placeholder="npx -y some-server"
          spellCheck={false}
          onChange={(event) => setRemote(/^\s*https?:/i.test(event.target.value))}
        />
      </Field>
      <Field label={isRemote ? "Headers" : "Environment variables"} hint={`One on each line. ${KEPT}`}>
        <textarea
          className="input mono"
          name={isRemote ? "headers" : "env"}
          placeholder={isRemote ? "Authorization: Bearer …" : "API_KEY=…"}
          spellCheck={false}
        />
      </Field>
    </>
  );
}

function pairsIn(text: string): Record<string, string> {
  const lines = text.split("\n").filter((line) => line.trim());
  return Object.fromEntries(
    lines.map((line, at) => {
      const [, name, value] = /^\s*([\w-]+)\s*[:=]\s*(.*?)\s*$/.exec(line) ?? [];
      if (!name) throw new Error(`Line ${at + 1} needs a name, then = or :, then a value.`);
      return [name, value ?? ""];
    }),
  );
}

export function addCustom(projectId: string | undefined): void {
  const add: Submit = async (value) => {
    const named = { projectId, name: value("name").trim() };
    const words = value("target").match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
    const target = words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
    await engine.call("mcp.add", {
      ...named,
      layer: layerOf(value),
      target,
      env: pairsIn(value("env")),
      headers: pairsIn(value("headers")),
    });
    start(named);
  };
  ask("Add a server", "Add", add, <CustomFields projectId={projectId} />);
}
