import { cloneElement, useId } from "react";
import type { ReactElement, ReactNode } from "react";

interface FieldProps {
  label: string;
  hint?: ReactNode;
  /** An `input`, `select` or `textarea`, with the class `input`. */
  children: ReactElement<{ id?: string; "aria-describedby"?: string }>;
}

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="small faint">
          {hint}
        </p>
      )}
    </div>
  );
}
