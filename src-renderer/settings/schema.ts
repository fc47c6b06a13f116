// The Settings screen is built from the config's JSON Schema, so a new key needs no work here.

export interface Schema {
  type?: string;
  description?: string;
  enum?: string[];
  items?: Schema;
  properties?: Record<string, Schema>;
}

export interface Setting {
  key: string[];
  schema: Schema;
}

export type Control = "switch" | "choice" | "number" | "text" | "lines" | "json";

const appearanceKeys = ["theme", "crew_style"];

export function controlOf({ type, items, enum: choices }: Schema): Control {
  if (choices) return "choice";
  if (type === "boolean") return "switch";
  if (type === "number" || type === "integer") return "number";
  if (type === "string") return "text";
  return type === "array" && items?.type === "string" ? "lines" : "json";
}

export function labelOf(name: string): string {
  return name === "mcp" ? "MCP" : name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** Plain keys first, then a section for each group of keys, then the keys that are edited as JSON. */
export function sectionsOf(root: Schema): { title: string; settings: Setting[] }[] {
  const settingsOf = (schema: Schema, prefix: string[]): Setting[] =>
    Object.entries(schema.properties ?? {}).map(([name, one]) => ({ key: [...prefix, name], schema: one }));
  const {
    general = [],
    groups = [],
    advanced = [],
  } = Object.groupBy(settingsOf(root, []), ({ schema }) =>
    schema.properties ? "groups" : controlOf(schema) === "json" ? "advanced" : "general",
  );
  const { looks = [], rest = [] } = Object.groupBy(general, ({ key }) =>
    appearanceKeys.includes(key.join()) ? "looks" : "rest",
  );
  return [
    { title: "Appearance", settings: looks },
    { title: "General", settings: rest },
    ...groups.map(({ key, schema }) => ({ title: labelOf(key.join()), settings: settingsOf(schema, key) })),
    { title: "Advanced", settings: advanced },
  ];
}

export function valueAt(values: unknown, key: string[]): unknown {
  return key.reduce((value, name) => (value as Record<string, unknown> | undefined)?.[name], values);
}

export function toText(control: Control, value: unknown): string {
  if (value === undefined) return "";
  if (control === "json") return JSON.stringify(value, null, 2);
  return Array.isArray(value) ? value.join("\n") : String(value);
}

/** Null removes the key. Text that is no number goes as it is, for the engine to refuse in its own words. */
export function fromText(control: Control, typed: string): unknown {
  const text = typed.trim();
  if (control === "lines")
    return text
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
  if (!text) return null;
  if (control === "json") return JSON.parse(text);
  return control === "number" && Number.isFinite(Number(text)) ? Number(text) : text;
}
