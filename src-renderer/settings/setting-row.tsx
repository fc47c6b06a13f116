import { RotateCcw } from "lucide-react";
import { useId, useState } from "react";
import { modeLabels } from "../../src-engine/protocol/chat.ts";
import { messageOf } from "../../src-engine/protocol/errors.ts";
import { IconButton } from "../ui/button.tsx";
import { isComposing } from "../ui/keys.ts";
import { Switch } from "../ui/switch.tsx";
import { controlOf, fromText, labelOf, toText } from "./schema.ts";
import type { Schema } from "./schema.ts";

interface SettingRowProps {
  label: string;
  schema: Schema;
  value: unknown;
  /** The layer that is being edited sets it. */
  own: boolean;
  note?: string | false;
  save(value: unknown): Promise<void>;
}

const choiceLabels: Record<string, string> = { ...modeLabels, system: "Follow the system" };

export function SettingRow({ label, schema, value, own, note, save }: SettingRowProps) {
  const id = useId();
  const control = controlOf(schema);
  const stored = toText(control, value);
  // What the user has entered, shown for as long as the stored value is the one that it was entered over.
  const [entered, setEntered] = useState<{ over: string; text: string }>();
  const [error, setError] = useState<string>();
  if (entered && entered.over !== stored) setEntered(undefined);
  const text = entered?.text ?? stored;

  function commit(read: () => unknown): void {
    Promise.try(() => save(read())).then(
      () => setError(undefined),
      (cause: unknown) => setError(messageOf(cause)),
    );
  }
  function pick(picked: string | boolean): void {
    setEntered({ over: stored, text: String(picked) });
    commit(() => (picked === "" ? null : picked));
  }
  const shared = { id, "aria-describedby": `${id}-hint`, "aria-invalid": error !== undefined };
  const typed = {
    ...shared,
    value: text,
    spellCheck: false,
    onChange: (event: { target: { value: string } }) => setEntered({ over: stored, text: event.target.value }),
    onBlur: () => (text === stored ? setError(undefined) : commit(() => fromText(control, text))),
  };

  return (
    <div className={`setting ${control}`}>
      <div className="grow">
        <div className="row">
          <label htmlFor={id}>{label}</label>
          {own && <IconButton small icon={RotateCcw} label={`Reset ${label}`} onClick={() => commit(() => null)} />}
        </div>
        <p id={`${id}-hint`} className="small faint">
          {schema.description} {note && <span className="amber">{note}</span>}
        </p>
        {error && (
          <p className="small red" role="alert">
            {error}
          </p>
        )}
      </div>
      {control === "switch" && <Switch {...shared} checked={text === "true"} onSwitch={pick} />}
      {control === "choice" && (
        <select {...shared} className="input" value={text} onChange={(event) => pick(event.target.value)}>
          {value === undefined && <option value="">Default</option>}
          {schema.enum?.map((choice) => (
            <option key={choice} value={choice}>
              {choiceLabels[choice] ?? labelOf(choice)}
            </option>
          ))}
        </select>
      )}
      {(control === "text" || control === "number") && (
        <input
          {...typed}
          className="input"
          placeholder="Default"
          onKeyDown={(event) => event.key === "Enter" && !isComposing(event) && typed.onBlur()}
        />
      )}
      {(control === "lines" || control === "json") && (
        <textarea {...typed} className="input mono" placeholder={control === "json" ? "JSON" : "One on each line"} />
      )}
    </div>
  );
}
