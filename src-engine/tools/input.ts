// A tool's schema as models see it, and the mending of the slips that they make against it.
import * as z from "zod";
import { isValues, mapValues, type Values } from "../config/values.ts";

interface Schema {
  type?: string;
  properties?: Record<string, Schema>;
  items?: Schema;
  enum?: unknown[];
  required?: string[];
}

/** Other names for a parameter, in lower case without separators. */
const ALIASES: Record<string, string[]> = {
  path: ["filepath", "file", "filename", "targetfile", "absolutepath", "dir", "directory", "dirpath", "folder"],
  content: ["contents", "text", "filetext", "title", "task"],
  old_string: ["old", "oldstr", "oldtext", "search", "find"],
  new_string: ["new", "newstr", "newtext", "replace", "replacement"],
  command: ["cmd", "script"],
  background: ["runinbackground", "isbackground"],
  pattern: ["query", "regex", "globpattern", "glob"],
  glob: ["include", "filepattern"],
  offset: ["startline"],
  ignore_case: ["i", "caseinsensitive"],
  name: ["skill"],
  todos: ["items", "tasks"],
  options: ["choices"],
  agent: ["subagenttype"],
};

const schemas = new WeakMap<z.ZodType, Schema>();

/** Without the keywords that cost tokens and tell a model nothing. */
export function parametersOf(input: z.ZodType): Schema & Values {
  let schema = schemas.get(input);
  if (!schema) {
    const { $schema: _dialect, ...full } = z.toJSONSchema(input, {
      io: "input",
      override({ jsonSchema }) {
        for (const keyword of ["minimum", "maximum", "exclusiveMinimum", "minLength", "default"])
          delete jsonSchema[keyword];
      },
    });
    schemas.set(input, (schema = full as Schema));
  }
  return schema as Schema & Values;
}

const bare = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, "");

function fromJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function mendFields(given: Values, properties: Record<string, Schema>, required: string[]): Values {
  const names = Object.keys(properties);
  const spare = Object.keys(given).filter((key) => !names.includes(key));
  return mapValues(properties, (schema, name) => {
    const alias =
      spare.find((key) => bare(key) === bare(name)) ?? spare.find((key) => ALIASES[name]?.includes(bare(key)));
    const value = given[name] ?? (alias && given[alias]) ?? undefined;
    // Models fill optional fields with null or "".
    return value === undefined || (value === "" && !required.includes(name)) ? undefined : mend(value, schema);
  });
}

/** Renames aliases, and converts values of the wrong type where only one meaning is possible. */
export function mend(given: unknown, schema: Schema): unknown {
  if (schema.type === "string") {
    if (schema.enum && typeof given === "string")
      return schema.enum.find((word) => bare(String(word)) === bare(given)) ?? given;
    if (typeof given === "number" || typeof given === "boolean") return String(given);
    return isValues(given) ? `${JSON.stringify(given, null, 2)}\n` : given;
  }
  const value =
    typeof given === "string" && schema.type
      ? fromJson(schema.type === "boolean" ? given.toLowerCase() : given)
      : given;
  if (schema.type === "array")
    return (Array.isArray(value) ? value : [value]).map((item) => mend(item, schema.items ?? {}));
  return schema.properties && isValues(value) ? mendFields(value, schema.properties, schema.required ?? []) : value;
}

export function describeIssues(error: z.ZodError): string {
  const problem = (message: string): string =>
    message.endsWith("received undefined") ? "is missing" : `is wrong (${message})`;
  return error.issues.map(({ path, message }) => `${path.join(".")} ${problem(message)}`).join("; ");
}
