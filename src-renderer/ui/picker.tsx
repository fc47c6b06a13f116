import fuzzysort from "fuzzysort";
import type { LucideIcon } from "lucide-react";
import { useEffect, useId, useState } from "react";
import type { KeyboardEvent, ReactNode } from "react";
import { isComposing, stepIndex } from "./keys.ts";

export interface Option {
  id: string;
  label: string;
  icon?: LucideIcon;
  detail?: ReactNode;
  /** Set at the far end: a shortcut, a price, a date. */
  aside?: string;
  run(): void;
}

const MAX_OPTIONS = 100;

export function filterOptions(options: Option[], query: string): Option[] {
  if (!query.trim()) return options.slice(0, MAX_OPTIONS);
  return fuzzysort.go(query, options, { key: "label", limit: MAX_OPTIONS, threshold: 0 }).map(({ obj }) => obj);
}

interface OptionsProps {
  id: string;
  label: string;
  options: Option[];
  active: number;
  onActive(index: number): void;
}

/** A list that is steered from a text field, which keeps the focus. */
export function Options({ id, label, options, active, onActive }: OptionsProps) {
  useEffect(() => void document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" }), [id, active]);
  return (
    <div
      id={id}
      className="options"
      role="listbox"
      aria-label={label}
      hidden={options.length === 0}
      tabIndex={0}
      onMouseDown={(event) => event.preventDefault()}
    >
      {options.map((option, index) => (
        <div
          key={index}
          id={`${id}-${index}`}
          className="list-row"
          role="option"
          aria-selected={index === active}
          onPointerMove={() => onActive(index)}
          onClick={option.run}
        >
          {option.icon && <option.icon />}
          <span className="option-label truncate">{option.label}</span>
          <span className="grow truncate faint">{option.detail}</span>
          {option.aside && <span className="figure">{option.aside}</span>}
        </div>
      ))}
    </div>
  );
}

interface PickerProps {
  label: string;
  query: string;
  onQuery(query: string): void;
  options: Option[];
  /** Shown when there are no options. */
  note: string;
}

export function Picker({ label, query, onQuery, options, note }: PickerProps) {
  const id = useId();
  const [moved, setMoved] = useState({ query, index: 0 });
  const active = Math.min(moved.query === query ? moved.index : 0, options.length - 1);
  const setActive = (index: number): void => setMoved({ query, index });

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    const next = stepIndex(event.key, active, options.length);
    if (next !== null) setActive(next);
    else if (event.key === "Enter") options[active]?.run();
    else return;
    event.preventDefault();
  }

  return (
    <div className="fill">
      <input
        className="picker-input"
        role="combobox"
        aria-label={label}
        placeholder={label}
        aria-controls={id}
        aria-expanded={options.length > 0}
        aria-activedescendant={active < 0 ? undefined : `${id}-${active}`}
        spellCheck={false}
        value={query}
        onKeyDown={onKeyDown}
        onChange={(event) => onQuery(event.target.value)}
      />
      <Options id={id} label={label} options={options} active={active} onActive={setActive} />
      {options.length === 0 && (
        <p className="picker-note" role="status">
          {note}
        </p>
      )}
    </div>
  );
}
