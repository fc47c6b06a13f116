// Permission rules: which one governs a tool, and how its patterns match.
import type { PermissionRule } from "../protocol/library.ts";

type Rules = Record<string, PermissionRule>;

/** Stands for text that is not known until the command runs. Only `*` matches it. */
export const UNKNOWN = "\0";

const TOKEN = /\[!?\]?[^\]]*\]|[^]/gu;

function fits(token: string, character: string): boolean {
  if (character === UNKNOWN) return false;
  if (token === "?" || token === character) return true;
  if (token.length < 3 || !token.startsWith("[")) return false;
  const negated = token[1] === "!";
  const ranges = [...token.slice(negated ? 2 : 1, -1).matchAll(/([^])(?:-([^]))?/gu)];
  return negated !== ranges.some(([, low = "", high = low]) => low <= character && character <= high);
}

/** fnmatch, in which `*` also crosses `/`. It takes no more than pattern × text steps, whatever the pattern. */
export function matches(pattern: string, text: string): boolean {
  if (pattern === text && !text.includes(UNKNOWN)) return true;
  const tokens = pattern.match(TOKEN) ?? [];
  const characters = [...text];
  let [token, at, star, resume] = [0, 0, -1, 0];
  while (at < characters.length) {
    if (tokens[token] === "*") [star, resume] = [token++, at];
    else if (token < tokens.length && fits(tokens[token] ?? "", characters[at] ?? ""))
      [token, at] = [token + 1, at + 1];
    else if (star >= 0) [token, at] = [star + 1, ++resume];
    else return false;
  }
  return tokens.slice(token).every((rest) => rest === "*");
}

/** `npm test *` also covers a bare `npm test`. */
export function matchesCommand(pattern: string, command: string): boolean {
  return matches(pattern, command) || (pattern.endsWith(" *") && matches(pattern.slice(0, -2), command));
}

/** Whether some value of the command's unknown parts could match. It errs toward yes. */
export function mightMatch(pattern: string, command: string): boolean {
  const unknownAt = command.indexOf(UNKNOWN);
  if (unknownAt < 0) return false;
  const [known, fixed] = [command.slice(0, unknownAt).trimEnd(), pattern.replace(/[*?[][^]*/, "")];
  return known.startsWith(fixed) || fixed.startsWith(known);
}

/** A pattern that matches this text and no other. */
export function exactly(text: string): string {
  return text.replace(/[*?[]/g, "[$&]");
}

/** A stray or no-break space, as in a rule pasted from a web page, must not leave it denying nothing. */
function withPlainSpaces(pattern: string): string[] {
  return [...new Set([pattern, pattern.trim().replace(/\s+/g, " ")])];
}

/** The tool whose rule also governs this one. */
const GOVERNED_BY: Record<string, string> = { write: "edit", glob: "read", grep: "read" };

/**
 * The rule for a tool, from the config's rules and then an agent's. A more specific rule that has a default replaces
 * the default and the allow list. Deny lists always add up.
 */
export function ruleFor(tool: string, ...layers: Rules[]): PermissionRule {
  let rule: PermissionRule = { allow: [], deny: [] };
  for (const rules of layers) {
    const wide = Object.keys(rules).filter((name) => name.includes("*") && matches(name, tool));
    // `mcp` stands for every server's tools, and `mcp__NAME` for one server's.
    const groups = tool.startsWith("mcp__") ? ["mcp", tool.replace(/(?<=^mcp__.+?)__.*/, "")] : [];
    const [general, specific] = [wide.filter((name) => name === "*"), wide.filter((name) => name !== "*")];
    for (const name of [
      ...general,
      ...groups,
      ...specific.sort((a, b) => a.length - b.length),
      GOVERNED_BY[tool],
      tool,
    ]) {
      const next = name !== undefined && Object.hasOwn(rules, name) ? rules[name] : undefined;
      if (!next) continue;
      const allow = next.default ? next.allow : [...rule.allow, ...next.allow];
      rule = { ...rule, ...next, allow, deny: [...rule.deny, ...next.deny.flatMap(withPlainSpaces)] };
    }
  }
  return rule;
}

/** By the `tools` setting, in which the tool's own name beats a pattern. */
export function isSwitchedOn(switches: Record<string, boolean>, tool: string): boolean {
  if (Object.hasOwn(switches, tool)) return switches[tool] === true;
  return !Object.entries(switches).some(([pattern, isOn]) => !isOn && matches(pattern, tool));
}
