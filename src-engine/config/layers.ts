// How one layer of config goes over another.
import type { PermissionRule } from "../protocol/library.ts";
import { mergeValues, valueAt, type Values } from "./values.ts";

type Rules = Record<string, PermissionRule>;

/** Lists that a layer adds to, since replacing one would drop a guard or a check of the layer below. */
const ADDED_LISTS = [["protected"], ["hooks", "pre_tool"], ["hooks", "post_tool"]];

/** Both lists add up, so "Allow always" in a project keeps the user's rules. A default of deny starts `allow` afresh. */
export function mergeRule(lower: PermissionRule | undefined, upper: PermissionRule): PermissionRule {
  if (!lower) return upper;
  const verdict = upper.default ?? lower.default;
  return {
    ...(verdict && { default: verdict }),
    allow: [...new Set([...(upper.default === "deny" ? [] : lower.allow), ...upper.allow])],
    deny: [...new Set([...lower.deny, ...upper.deny])],
  };
}

export function mergeRules(lower: Rules = {}, upper: Rules = {}): Rules {
  const merged = new Map(Object.entries(lower));
  for (const [name, rule] of Object.entries(upper)) {
    const tool = name.startsWith("mcp__") ? name : name.toLowerCase();
    merged.set(tool, mergeRule(merged.get(tool), rule));
  }
  return Object.fromEntries(merged);
}

export function mergeLayers(lower: Values, upper: Values): Values {
  let merged = mergeValues(lower, upper);
  for (const key of ADDED_LISTS) {
    const items = [lower, upper].flatMap((layer) => valueAt(layer, key) ?? []);
    merged = mergeValues(merged, key.reduceRight<unknown>((inner, name) => ({ [name]: inner }), items) as Values);
  }
  // A server is replaced whole: the headers of the one below are not meant for this one's address.
  const mcp = { ...(lower["mcp"] as Values), ...(upper["mcp"] as Values) };
  return { ...merged, mcp, permission: mergeRules(lower["permission"] as Rules, upper["permission"] as Rules) };
}
