import { useId } from "react";
import type { ReactNode } from "react";
import { thinkingLevels } from "../../src-engine/protocol/library.ts";
import { PermissionRules } from "../settings/permission-rules.tsx";
import { useSetup } from "../state/setup.ts";
import { Field } from "../ui/field.tsx";
import type { Form } from "./draft.ts";
import "../settings/settings.css";

export interface FormProps {
  form: Form;
  errors: Record<string, string>;
  change(patch: Partial<Form>): void;
}

type TextKey = { [Key in keyof Form]: Form[Key] extends string ? Key : never }[keyof Form];

const toolNames =
  "read glob grep edit write bash webfetch websearch todowrite question task checks skill memory mcp".split(" ");

/** Plainer than what the schema says of a wrong number. */
const numberRules: Partial<Record<TextKey, string>> = {
  temperature: "Use a number from 0 to 2.",
  top_p: "Use a number from 0 to 1.",
  steps: "Use a whole number above 0.",
};

export function bind({ form, errors, change }: FormProps, key: TextKey) {
  return {
    className: "input",
    value: form[key],
    "aria-invalid": key in errors,
    onChange: ({ target }: { target: { value: string } }): void => change({ [key]: target.value }),
  };
}

export function Problem({ children }: { children: ReactNode }) {
  return (
    <span className="red" role="alert">
      {children}
    </span>
  );
}

function Tools({ form: { tools }, change }: FormProps) {
  const toggle = (name: string, on: boolean): void =>
    change({ tools: on ? [...(tools ?? []), name] : (tools ?? toolNames).filter((other) => other !== name) });
  return (
    <fieldset>
      <legend>Tools</legend>
      <label className="row">
        <input type="checkbox" checked={!tools} onChange={() => change({ tools: tools ? null : toolNames })} />
        Every tool
      </label>
      <div className="agent-tools">
        {[...new Set([...toolNames, ...(tools ?? [])])].map((name) => (
          <label key={name} className="row">
            <input
              type="checkbox"
              checked={tools?.includes(name) ?? true}
              onChange={({ target }) => toggle(name, target.checked)}
            />
            <span className="truncate">{name}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

function Permissions({ form: { permission }, errors, change }: FormProps) {
  async function set([, tool = "", field = ""]: string[], value: unknown): Promise<void> {
    change({ permission: { ...permission, [tool]: { ...permission[tool], [field]: value ?? undefined } } });
  }
  return (
    <fieldset>
      <legend>Permissions</legend>
      <div className="card">
        <PermissionRules rules={permission} save={set} />
      </div>
      {errors["permission"] && <Problem>{errors["permission"]}</Problem>}
    </fieldset>
  );
}

export function AgentFields({ isNew, ...props }: FormProps & { isNew: boolean }) {
  const { form, errors, change } = props;
  const models = useSetup((setup) => setup.models?.models);
  const modelList = useId();
  const hint = (key: TextKey, text?: string): ReactNode =>
    errors[key] ? <Problem>{numberRules[key] ?? errors[key]}</Problem> : text;
  return (
    <div className="agent-fields">
      {isNew && (
        <Field label="Name" hint={hint("name")}>
          <input {...bind(props, "name")} autoFocus spellCheck={false} />
        </Field>
      )}
      <Field label="Description" hint={hint("description", "The orchestrator reads this to decide whom to cast.")}>
        <input {...bind(props, "description")} />
      </Field>
      <Field label="System prompt" hint={hint("prompt")}>
        <textarea {...bind(props, "prompt")} />
      </Field>
      <div className="agent-grid">
        <Field label="Mode" hint={hint("mode")}>
          <select {...bind(props, "mode")}>
            <option value="primary">You talk to it</option>
            <option value="subagent">It takes tasks</option>
            <option value="all">Both</option>
          </select>
        </Field>
        <Field label="Model" hint={hint("model")}>
          <input {...bind(props, "model")} list={modelList} placeholder="The session's" spellCheck={false} />
        </Field>
        <Field label="Thinking" hint={hint("thinking")}>
          <select {...bind(props, "thinking")}>
            <option value="">Default</option>
            {thinkingLevels.map((level) => (
              <option key={level}>{level}</option>
            ))}
          </select>
        </Field>
        <Field label="Temperature" hint={hint("temperature", "From 0 to 2.")}>
          <input {...bind(props, "temperature")} inputMode="decimal" placeholder="Default" />
        </Field>
        <Field label="Top p" hint={hint("top_p", "From 0 to 1.")}>
          <input {...bind(props, "top_p")} inputMode="decimal" placeholder="Default" />
        </Field>
        <Field label="Steps" hint={hint("steps", "The most requests in a run.")}>
          <input {...bind(props, "steps")} inputMode="numeric" placeholder="Default" />
        </Field>
      </div>
      <datalist id={modelList}>
        {models?.map(({ ref }) => (
          <option key={ref} value={ref} />
        ))}
      </datalist>
      <Tools {...props} />
      <Permissions {...props} />
      <label className="row">
        <input type="checkbox" checked={form.hidden} onChange={({ target }) => change({ hidden: target.checked })} />
        Hide it from the lists of agents to choose from
      </label>
    </div>
  );
}
