import { useState } from "react";
import type { PermissionRule } from "../../src-engine/protocol/library.ts";
import { Button } from "../ui/button.tsx";
import type { Schema } from "./schema.ts";
import { SettingRow } from "./setting-row.tsx";

export type Rules = Record<string, string | Partial<PermissionRule>>;

const usualTools = ["bash", "edit", "read", "webfetch", "websearch"];

const fields: [keyof PermissionRule, string, Schema][] = [
  ["default", "When nothing matches", { enum: ["allow", "ask", "deny"], description: "By default, the mode decides." }],
  [
    "allow",
    "Allow",
    { type: "array", items: { type: "string" }, description: "Patterns that need no question, such as npm test*." },
  ],
  [
    "deny",
    "Deny",
    { type: "array", items: { type: "string" }, description: "Patterns that are refused in every mode." },
  ],
];

/** One layer's rules, a tool at a time. */
export function PermissionRules({
  rules = {},
  save,
}: {
  rules?: Rules;
  save(key: string[], value: unknown): Promise<void>;
}) {
  const [tool, setTool] = useState("bash");
  const written = rules[tool];
  const rule: Record<string, unknown> = typeof written === "string" ? { default: written } : { ...written };

  function change(field: string, value: unknown): Promise<void> {
    // A rule that is one word has no keys to patch.
    if (typeof written !== "string") return save(["permission", tool, field], value);
    return save(["permission", tool], field === "default" ? value : { ...rule, [field]: value });
  }

  return (
    <>
      <div className="setting-tabs row wrap" role="group" aria-label="Tool">
        {[...new Set([...usualTools, ...Object.keys(rules)])].map((name) => (
          <Button key={name} small variant="ghost" aria-pressed={name === tool} onClick={() => setTool(name)}>
            {name}
          </Button>
        ))}
      </div>
      {fields.map(([field, label, schema]) => (
        <SettingRow
          key={`${tool}:${field}`}
          label={label}
          schema={schema}
          value={rule[field]}
          own={rule[field] !== undefined}
          save={(value) => change(field, value)}
        />
      ))}
    </>
  );
}
