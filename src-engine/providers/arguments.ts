// Reads a call's arguments. It mends only what has one meaning, and never completes what was cut off.
import { isRecord, tryJson } from "./failure.ts";

/** The index just past the JSON object or array that starts at `start`, or -1 if it never closes. */
export function jsonEnd(text: string, start: number): number {
  let depth = 0;
  let quote = "";
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (quote) {
      if (char === "\\") at++;
      else if (char === quote) quote = "";
    } else if (char === '"' || char === "'") quote = char;
    else if (char === "{" || char === "[") depth++;
    else if ((char === "}" || char === "]") && --depth === 0) return at + 1;
  }
  return -1;
}

const pythonWords: Record<string, string> = { True: "true", False: "false", None: "null" };

/** Raw control characters and stray backslashes in strings, single quotes, Python's words, bare keys and trailing commas. */
function mend(text: string): string {
  let quote = "";
  return text.replace(/\\(?:u[0-9a-fA-F]{4}|[^])|["']|[^ -\uffff]|,(?=\s*[}\]])|[A-Za-z_]\w*/g, (token, at: number) => {
    if (token === (quote || '"') || (!quote && token === "'")) {
      quote = quote ? "" : token;
      return '"';
    }
    if (!quote) {
      if (token === ",") return "";
      return /^\w/.test(token) && /^\s*:/.test(text.slice(at + token.length, at + token.length + 8))
        ? `"${token}"`
        : (pythonWords[token] ?? token);
    }
    if (token === "\\'" && quote === "'") return "'";
    return /^\\(["\\/bfnrt]|u.{4})$/.test(token) ? token : JSON.stringify(token).slice(1, -1);
  });
}

export function looseJson(text: string): unknown {
  return tryJson(text) ?? tryJson(mend(text));
}

/** Undefined when they are beyond repair. */
export function parseArguments(json: string): Record<string, unknown> | undefined {
  const text = json.trim();
  if (text === "" || text === "null") return {};
  let value = tryJson(text);
  if (value === undefined) {
    const inner = text.replace(/^```(?:json)?\s*(?=\{)/, "");
    const end = inner.startsWith("{") ? jsonEnd(inner, 0) : -1;
    const [first, rest] = [inner.slice(0, end), inner.slice(end).trim()];
    // What may follow the object: a fence, a stray brace, a leaked end token, or the object again.
    if (end > 0 && (rest === first || /^(```|\}|<[^<>\s]{1,30}>)?$/.test(rest))) value = looseJson(first);
  }
  if (typeof value === "string") return parseArguments(value);
  if (Array.isArray(value) && value.length === 1) value = value[0];
  return isRecord(value) ? value : undefined;
}
