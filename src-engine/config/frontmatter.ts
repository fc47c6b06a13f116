// Markdown files with YAML on top. People write lines that strict YAML rejects, such as a description with colons in
// it, so each top-level entry is read by itself, and only one with structure goes to the YAML parser.
import { isValues, type Values } from "./values.ts";

interface Entry {
  /** Null for a comment or a blank line between entries. */
  name: string | null;
  lines: string[];
}

/** Fields that hold prose, in which `#` and brackets mean nothing. */
const PROSE = new Set(["description", "argument-hint", "name"]);

/** Fields that limit an agent, which must not run on a guess at them. A fault in any other costs only that field. */
const RESTRICTIONS = new Set(["tools", "disallowedtools", "permission"]);

function split(file: string): { entries: Entry[]; body: string } {
  const text = file.replace(/\r\n?/g, "\n");
  const opening = /^\s*---[ \t]*\n/.exec(text);
  if (!opening) return { entries: [], body: text };
  const rest = text.slice(opening[0].length);
  const closing = /^---[ \t]*$\n?/m.exec(rest);
  if (!closing) throw new Error("its frontmatter has no closing ---");
  const entries: Entry[] = [];
  let open: Entry | undefined;
  for (const line of rest.slice(0, closing.index).split("\n").slice(0, -1)) {
    const name = /^["']?([A-Za-z_][\w-]*)["']?[ \t]*:/.exec(line)?.[1];
    if (name) entries.push((open = { name: name.toLowerCase(), lines: [line] }));
    else if (!open || /^(#|\s*$)/.test(line)) entries.push({ name: null, lines: [line] });
    else open.lines.push(...entries.splice(entries.lastIndexOf(open) + 1).flatMap((entry) => entry.lines), line);
  }
  return { entries, body: rest.slice(closing.index + closing[0].length) };
}

async function readEntry(name: string, lines: string[]): Promise<unknown> {
  const source = lines.join("\n");
  const value = source.slice(source.indexOf(":") + 1).trim();
  const quoted = /^"([^"\\\n]*)"$/.exec(value);
  if (quoted) return quoted[1];
  if (PROSE.has(name) && !/^["'|>]/.test(value))
    return value
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean)
      .join(" ");
  if (/^(?!["'[{|>])[^\n]*$/.test(value) && !/:[ \t]*\n/.test(source))
    return scalar(value.replace(/(^#\s|\s#).*/, "").trimEnd());
  try {
    // YAML includes JSON, and the built-in agents keep to that, so most starts never load the parser.
    return JSON.parse(value);
  } catch {
    return readYaml(name, source, value);
  }
}

async function readYaml(name: string, source: string, value: string): Promise<unknown> {
  const { parse } = await import("yaml");
  try {
    const spaced = source.replace(/:(?=\S)/, (colon, at) => (at === source.indexOf(":") ? ": " : colon));
    return Object.values(
      parse(
        spaced.replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length)),
        { logLevel: "error" },
      ) as Values,
    )[0];
  } catch {
    if (RESTRICTIONS.has(name)) throw new Error(`${name} is not valid YAML`);
    return value;
  }
}

function scalar(text: string): unknown {
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === "true";
  if (/^(|~|null)$/.test(text)) return null;
  return /^-?(\d+(\.\d+)?|\.\d+)$/.test(text) ? Number(text) : text;
}

/** Field names come in lower case, and empty fields are left out. */
export async function parseFrontmatter(text: string): Promise<{ fields: Values; body: string }> {
  const { entries, body } = split(text);
  const fields: Values = {};
  for (const { name, lines } of entries) {
    const value = name === null ? null : await readEntry(name, lines);
    if (name !== null && value !== null && value !== "") fields[name] = value;
  }
  return { fields, body: body.trim() };
}

/** Changes only the named parts of each tool's rule, so that the other rules and the comments stay. */
function patchRules({ parseDocument, isMap }: typeof import("yaml"), lines: string[], rules: Values): string[] {
  const document = parseDocument(lines.join("\n").replace(/^[^:]*/, "permission"));
  if (document.errors.length > 0)
    throw new Error("Its permission block is not valid YAML. Correct it in the file first.");
  if (!isMap(document.get("permission"))) document.set("permission", document.createNode({}));
  for (const [tool, parts] of Object.entries(rules)) {
    const at = ["permission", tool];
    const rule = document.getIn(at);
    if (!isMap(rule)) document.setIn(at, document.createNode(typeof rule === "string" ? { default: rule } : {}));
    for (const [part, value] of Object.entries(isValues(parts) ? parts : { default: parts })) {
      if (value === null) document.deleteIn([...at, part]);
      else document.setIn([...at, part], value);
    }
  }
  return [document.toString({ lineWidth: 0, flowCollectionPadding: false }).trimEnd()];
}

/** Gives a function that rewrites only the named fields; null removes one. `permission` is itself a patch. */
export async function frontmatterPatch(fields: Values, newBody?: string): Promise<(text: string | null) => string> {
  const yaml = await import("yaml");
  return (text) => {
    const { entries, body } = split(text ?? "");
    for (const [name, value] of Object.entries(fields)) {
      // Of a key that is there twice, the last is the one that is read.
      const named = entries.filter((candidate) => candidate.name === name);
      const entry = named.at(-1);
      // We take any kind of space before a `#` for the start of a comment, while YAML would leave some kinds unquoted.
      const defaultStringType = typeof value === "string" && /[^\S \t\n]#/.test(value) ? "QUOTE_DOUBLE" : "PLAIN";
      const style = { lineWidth: 0, defaultKeyType: "PLAIN", defaultStringType } as const;
      let lines = value === null ? [] : [yaml.stringify({ [name]: value }, style).trimEnd()];
      if (name === "permission" && isValues(value)) lines = patchRules(yaml, entry?.lines ?? ["permission:"], value);
      for (const each of named) each.lines = [];
      if (entry) entry.lines = lines;
      else entries.push({ name, lines });
    }
    const head = ["---", ...entries.flatMap((entry) => entry.lines), "---"].join("\n");
    const patched = `${head}\n${newBody === undefined ? body : `${newBody.trim()}\n`}`;
    return text?.includes("\r\n") ? patched.replace(/\r?\n/g, "\r\n") : patched;
  };
}
