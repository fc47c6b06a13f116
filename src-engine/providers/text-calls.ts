// Finds the tool calls and thoughts that a model wrote as text. What it only quotes stays text.
import { jsonEnd, looseJson } from "./arguments.ts";
import { isRecord, tryJson } from "./failure.ts";
import type { ToolSpec } from "./types.ts";

export interface TextCall {
  name: string;
  /** The arguments, unread. */
  json: string;
}

export interface ParsedText {
  text: string;
  thought: string;
  calls: TextCall[];
}

interface Found {
  calls: TextCall[];
  end: number;
}

/** Stands for arguments that could not be found, so that the model is told and tries again. */
const unreadable = "{";

function callOf(value: unknown): TextCall | undefined {
  if (!isRecord(value)) return undefined;
  if (isRecord(value["function"])) return callOf(value["function"]);
  const { name, arguments: given, parameters, input, args, type: _type, id: _id, ...rest } = value;
  const found = given ?? parameters ?? input ?? args ?? rest;
  return typeof name === "string"
    ? { name, json: typeof found === "string" ? found : JSON.stringify(found) }
    : undefined;
}

class Scanner {
  readonly #text: string;
  readonly #tools: readonly ToolSpec[];
  /** Set once a value has run to the end unclosed, so that no later marker costs another such scan. */
  #exhausted = false;

  constructor(text: string, tools: readonly ToolSpec[]) {
    this.#text = text;
    this.#tools = tools;
  }

  /** Matches at an index, with a sticky pattern. */
  match(pattern: RegExp, at: number): RegExpExecArray | null {
    pattern.lastIndex = at;
    return pattern.exec(this.#text);
  }

  skip(pattern: RegExp, at: number): number {
    return at + (this.match(pattern, at)?.[0].length ?? 0);
  }

  tool(name: string): ToolSpec | undefined {
    return this.#tools.find((tool) => tool.name.toLowerCase() === name.toLowerCase());
  }

  value(at: number): { json: string; end: number } | undefined {
    const start = this.skip(/\s*/y, at);
    if (this.#exhausted || !this.match(/[{[]/y, start)) return undefined;
    const end = jsonEnd(this.#text, start);
    this.#exhausted = end < 0;
    return end < 0 ? undefined : { json: this.#text.slice(start, end), end };
  }

  /** One or more `{"name": …}` objects, or an array of them. */
  jsonCalls(at: number): Found | undefined {
    const found: Found = { calls: [], end: at };
    for (
      let next = this.value(at);
      next;
      next = this.match(/[\s,;]*\{/y, found.end) ? this.value(this.skip(/[\s,;]*/y, found.end)) : undefined
    ) {
      const calls = [looseJson(next.json)].flat().map(callOf);
      if (calls.length === 0 || !calls.every((call) => call !== undefined)) break;
      found.calls.push(...calls);
      found.end = next.end;
    }
    return found.calls.length > 0 ? found : undefined;
  }

  /** A call whose arguments are broken or cut off. It reaches to its closing tag, or else to the end. */
  broken(name: string | undefined, closer: string, at: number): Found | undefined {
    if (!name) return undefined;
    const close = this.#text.indexOf(closer, at);
    return { calls: [{ name, json: unreadable }], end: close < 0 ? this.#text.length : close + closer.length };
  }

  /** A parameter is raw text, so only its tool's schema can say that `5` is a number. */
  typed(name: string, key: string, raw: string): unknown {
    const properties = this.tool(name)?.parameters["properties"];
    const schema = isRecord(properties) ? properties[key] : undefined;
    const types = isRecord(schema)
      ? [schema, schema["anyOf"]]
          .flat()
          .flatMap((shape) => (isRecord(shape) ? shape["type"] : []))
          .filter(Boolean)
      : [];
    return types.length === 0 || types.includes("string") ? raw : (looseJson(raw.trim()) ?? raw);
  }

  /** `<function=NAME>`, then JSON or `<parameter=KEY>` tags. */
  xmlCall(at: number): Found | undefined {
    const name = this.match(/\s*<function=["']?([\w.-]+)["']?>/y, at);
    if (!name?.[1]) return undefined;
    let end = at + name[0].length;
    const value = this.value(end);
    const entries: [string, unknown][] = [];
    if (value) end = value.end;
    for (let open; (open = this.match(/\s*<parameter=["']?([\w.-]+)["']?>(?:\r?\n)?/y, end));) {
      const start = end + open[0].length;
      const close = this.match(/<\/parameter>(?=\s*(?:<parameter=|<\/function>|<\/tool_call>|$))/g, start);
      if (!close) return this.broken(name[1], "</function>", start);
      const key = open[1] ?? "";
      entries.push([key, this.typed(name[1], key, this.#text.slice(start, close.index).replace(/\r?\n$/, ""))]);
      end = close.index + close[0].length;
    }
    const closed = this.skip(/(\s*<\/function>)?(\s*<\/tool_call>)?/y, end);
    if (closed === end && !value)
      return entries.length > 0 || this.match(/\s*\{/y, end) ? this.broken(name[1], "</function>", end) : undefined;
    return {
      calls: [{ name: name[1], json: value?.json ?? JSON.stringify(Object.fromEntries(entries)) }],
      end: closed,
    };
  }

  /** GLM's form: the name, then `<arg_key>` and `<arg_value>` tags. */
  keyedCall(at: number): Found | undefined {
    const head = this.match(/\s*([\w.-]+)(?=\s*<arg_key>)/y, at);
    if (!head?.[1]) return undefined;
    let end = at + head[0].length;
    const entries: [string, unknown][] = [];
    for (
      let pair;
      (pair = this.match(/\s*<arg_key>([\w.-]+)<\/arg_key>\s*<arg_value>([^]*?)<\/arg_value>/y, end));
      end += pair[0].length
    ) {
      entries.push([pair[1] ?? "", this.typed(head[1], pair[1] ?? "", pair[2] ?? "")]);
    }
    if (!this.match(/\s*<\/tool_call>/y, end)) return this.broken(head[1], "</tool_call>", end);
    return { calls: [{ name: head[1], json: JSON.stringify(Object.fromEntries(entries)) }], end };
  }

  /** Mistral's `NAME[ARGS]{…}`. */
  namedCall(at: number): Found | undefined {
    const head = this.match(/\s*([\w.-]+)(?:\[CALL_ID\]\w+)?(?:\[ARGS\]|(?=\{))/y, at);
    if (!head?.[1]) return undefined;
    const value = this.value(at + head[0].length);
    return value ? { calls: [{ name: head[1], json: value.json }], end: value.end } : this.broken(head[1], "\n\n", at);
  }

  afterMarker(marker: string, at: number): Found | undefined {
    if (marker === "<function=") return this.xmlCall(at);
    const start = this.skip(/(\s*```(json)?)?/y, at + marker.length);
    const found =
      this.jsonCalls(start) ??
      (marker === "[TOOL_CALLS]" ? this.namedCall(start) : (this.xmlCall(start) ?? this.keyedCall(start))) ??
      this.broken(
        this.match(/\s*\[?\{\s*"name"\s*:\s*"([\w.-]+)"/y, start)?.[1],
        marker === "<tool_call>" ? "</tool_call>" : "\n\n",
        start,
      );
    const closers = /((\s*```)?\s*(<\/tool_call>|\[END_TOOL_REQUEST\]|<\|eo[mt]_id\|>|<\/s>))?/y;
    return found && { ...found, end: this.skip(closers, found.end) };
  }

  /** A reply that is nothing but JSON calls to offered tools, bare or fenced. */
  bareCalls(start: number): TextCall[] | undefined {
    const calls: TextCall[] = [];
    let at = start;
    while (!this.match(/\s*$/y, at)) {
      const inside = this.skip(/(\s*```(json|tool_call|tool_code)?)?/iy, at);
      const found = this.jsonCalls(inside);
      const keys = /"(arguments|parameters|input|args)"\s*:/;
      if (!found || !keys.test(this.#text.slice(inside, found.end))) return undefined;
      calls.push(...found.calls);
      at = inside > at ? this.skip(/(\s*```)?/y, found.end) : found.end;
    }
    // A tool's definition has the same keys as a call to it.
    const isCall = ({ name, json }: TextCall): boolean => {
      const given = tryJson(json);
      return Boolean(this.tool(name)) && !(isRecord(given) && given["type"] === "object" && given["properties"]);
    };
    return calls.length > 0 && calls.every(isCall) ? calls : undefined;
  }
}

/** With no tools, only thoughts are looked for. */
export function parseText(text: string, tools: readonly ToolSpec[]): ParsedText {
  const bare = (from: string): TextCall[] | undefined => new Scanner(from, tools).bareCalls(0);
  const whole = bare(text);
  if (whole) return { text: "", thought: "", calls: whole };
  const scanner = new Scanner(text, tools);
  const parsed: ParsedText = { text: "", thought: "", calls: [] };
  const landmarks =
    /(?=[`~])(?<=^[ \t]*(?:[-*>] +|\d+\. +)?)(?<fence>```+(?![^`\n]*`)|~~~+)|(?<ticks>`+)|^(?<quote>[ \t]*>| {4}|\t).*|<\/?think>|<tool_call>|<function=|\[TOOL_CALLS\]|\[TOOL_REQUEST\]|<\|python_tag\|>/gm;
  let kept = 0;
  let at = 0;
  const cut = (from: number, to: number): void => {
    parsed.text += text.slice(kept, from);
    kept = at = to;
  };
  const past = (pattern: RegExp, from: number): number | undefined => {
    const found = scanner.match(pattern, from);
    return found ? found.index + found[0].length : undefined;
  };
  for (let mark; (mark = scanner.match(landmarks, at));) {
    const { 0: marker, index, groups: { fence, ticks, quote } = {} } = mark;
    const before = text.slice(Math.max(kept, index - 80), index);
    const startsLine = /(^|\n)[ \t]*$/.test(before);
    at = index + marker.length;
    if (fence) at = past(new RegExp(`^[ \\t>]*${fence[0]}{${fence.length},}[ \\t]*$`, "gm"), at) ?? text.length;
    else if (ticks) at = past(new RegExp(`(?:(?!\\n\\n)[^]){1,4000}?(?<!\`)\`{${ticks.length}}(?!\`)`, "y"), at) ?? at;
    else if (quote)
      at =
        quote.includes(">") || /\n\s*\n$/.test(before) || /(^|\n)( {4}|\t).*\n$/.test(before)
          ? at
          : index + quote.length;
    else if (marker === "<think>") {
      if (!startsLine) {
        // A pair within a sentence is an example, so its closing tag ends no thought.
        at = past(/.{0,200}?<\/think>/y, at) ?? at;
        continue;
      }
      const end = past(/<\/think>/g, at);
      parsed.thought += text.slice(at, end && end - "</think>".length);
      cut(index, end ?? text.length);
    } else if (marker === "</think>") {
      // Some templates put the opening tag in the prompt.
      if (parsed.thought || !(startsLine || !/\s$/.test(before))) continue;
      Object.assign(parsed, { text: "", thought: text.slice(0, index), calls: [] });
      kept = at;
    } else if (tools.length > 0 && !/["'“‘]$/.test(before)) {
      const found = scanner.afterMarker(marker, index);
      if (!found) continue;
      // A call that a sentence runs through is an example.
      if (!startsLine && scanner.match(/[ \t]*[^\s<[]/y, found.end)) at = found.end;
      else {
        parsed.calls.push(...found.calls);
        cut(index, found.end);
      }
    }
  }
  if (kept === 0) return { ...parsed, text };
  parsed.text = (parsed.text + text.slice(kept)).trim();
  const afterThought = parsed.calls.length === 0 ? bare(parsed.text) : undefined;
  return afterThought ? { ...parsed, text: "", calls: afterThought } : parsed;
}
