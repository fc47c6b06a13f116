// One config.json: reading it with its faults located, and patching it with its comments kept.
import { applyEdits, findNodeAtLocation, getNodeValue, modify, parseTree, printParseErrorCode } from "jsonc-parser";
import type { Node, ParseError } from "jsonc-parser";
import { BarnError } from "../protocol/errors.ts";
import { respell, spreadCatalog } from "./bytebarn.ts";
import { settingsSchema } from "./settings.ts";
import { isValues, valueAt, type Values } from "./values.ts";

export interface ConfigFile {
  /** What it sets, in our spelling, with permission rules in their long form. */
  values: Values;
  /** Dotted keys that nothing acts on. */
  unknown: string[];
}

function fault(path: string, text: string, offset: number, problem: string): BarnError {
  const lines = text.slice(0, offset).split("\n");
  return new BarnError("config", `${path}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}: ${problem}.`);
}

function parseObject(path: string, text: string): Node | undefined {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const problem = printParseErrorCode(error.error).replace(/(?<=.)[A-Z]/g, " $&");
    throw fault(path, text, error.offset, `this is not valid JSON: ${problem.toLowerCase()}`);
  }
  if (tree && tree.type !== "object") throw fault(path, text, tree.offset, "a config is one { … } object");
  if (tree) refuseRepeats(path, text, tree);
  return tree;
}

/** JSON would keep only the last of two keys, and a deny list could vanish unseen. */
function refuseRepeats(path: string, text: string, node: Node): void {
  const names = new Set<unknown>();
  for (const [name, value] of (node.children ?? []).map((property) => property.children ?? [])) {
    if (!name || !value) continue;
    if (names.has(name.value)) throw fault(path, text, name.offset, `"${name.value}" is set twice; keep one`);
    names.add(name.value);
    if (value.type === "object") refuseRepeats(path, text, value);
  }
}

/** The part of `parsed` that the file itself sets. Keys that the schema dropped are added to `unknown`. */
function ownPart(given: unknown, parsed: unknown, key: string[], unknown: string[]): unknown {
  if (!isValues(given) || !isValues(parsed) || key.at(-2) === "permission") return parsed;
  const own: Values = {};
  for (const [name, value] of Object.entries(given)) {
    if (Object.hasOwn(parsed, name)) own[name] = ownPart(value, parsed[name], [...key, name], unknown);
    else unknown.push([...key, name].join("."));
  }
  return own;
}

/** `reshape` turns another program's file into our keys. */
export function parseConfig(
  path: string,
  text: string,
  byteBarn = false,
  reshape = (values: Values): Values => spreadCatalog(respell(values, byteBarn)),
): ConfigFile {
  const tree = parseObject(path, text);
  if (!tree) return { values: {}, unknown: [] };
  const given = reshape(getNodeValue(tree) as Values);
  const parsed = settingsSchema.safeParse(given);
  if (!parsed.success) {
    const { path: at = [], message = "" } = parsed.error.issues[0] ?? {};
    const node = findNodeAtLocation(tree, at as (string | number)[]);
    throw fault(path, text, node?.offset ?? 0, `${at.join(".")}: ${message.replace(/^Invalid \w+: /, "")}`);
  }
  const unknown: string[] = [];
  return { values: ownPart(given, parsed.data, [], unknown) as Values, unknown };
}

function edit(text: string, key: (string | number)[], value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length };
  return applyEdits(text, modify(text, key, value, { formattingOptions }));
}

/** Cuts out only the property and its comma: the library's own removal takes neighbouring comments with it. */
function remove(text: string, property: Node): string {
  const end = property.offset + property.length;
  const gap = /^((?:\s|\/\/[^\n]*\n|\/\*(?:(?!\*\/)[^])*\*\/)*),/.exec(text.slice(end));
  const [before, after] = [text.slice(0, property.offset), (gap?.[1] ?? "") + text.slice(end + (gap?.[0].length ?? 0))];
  const rest = /^[ \t]*\r?\n/.test(after) ? before.replace(/\r?\n[ \t]*$/, "") + after : before + after;
  const previous = property.parent?.children?.at(-2);
  if (gap || !previous) return rest;
  const comma = previous.offset + previous.length;
  return rest.slice(0, comma) + rest.slice(comma).replace(/^(\s*),/, "$1");
}

/** Makes room for a key below a permission rule that is written as one word. */
function lengthenRule(path: string, text: string, key: string[]): string {
  const ruleKey = key.slice(0, -1);
  const tree = parseObject(path, text);
  const rule = tree && ruleKey.at(-2) === "permission" ? findNodeAtLocation(tree, ruleKey) : undefined;
  return rule?.type === "string" ? edit(text, ruleKey, { default: rule.value }) : text;
}

/** Sets a key, or removes it when `value` is undefined. It throws rather than give a config that would not load. */
export function patchConfig(path: string, original: string | null, key: string[], value: unknown): string {
  const text = lengthenRule(path, original?.trim() ? original : "{}\n", key);
  const tree = parseObject(path, text);
  if (value === undefined) {
    const property = tree && findNodeAtLocation(tree, key)?.parent;
    return property ? remove(text, property) : text;
  }
  const name = key.join(".");
  const alone = JSON.stringify(key.reduceRight((inner, part) => ({ [part]: inner }), value));
  const unknown = checked(name, () => parseConfig(path, alone)).unknown[0];
  if (unknown) throw new BarnError("usage", `There is no setting called ${unknown}.`);
  const patched = edit(tree ? text : `${text}\n{}\n`, key, value);
  parseConfig(path, patched);
  return patched;
}

function checked(name: string, parse: () => ConfigFile): ConfigFile {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof BarnError)) throw error;
    const why = error.message.replace(/^.*?:\d+:\d+: /, "");
    throw new BarnError("usage", why.startsWith(name) ? `Cannot set ${why}` : `Cannot set ${name}. ${why}`);
  }
}

/** Takes one item out of a list. */
export function dropFromConfig(path: string, text: string, key: string[], index: number): string {
  const tree = parseObject(path, text);
  const item = tree && findNodeAtLocation(tree, [...key, index]);
  return item ? remove(text, item) : text;
}

/** Adds an item to a list, unless it is a string that is there. */
export function appendToConfig(path: string, original: string | null, key: string[], item: string | Values): string {
  const text = lengthenRule(path, original ?? "", key);
  const tree = parseObject(path, text);
  const list = valueAt(tree && getNodeValue(tree), key);
  if (!Array.isArray(list)) return patchConfig(path, text, key, [item]);
  return list.includes(item) ? text : edit(text, [...key, -1], item);
}
