// Plain JSON values, addressed by key paths.

export type Values = Record<string, unknown>;

export function isValues(value: unknown): value is Values {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function valueAt(value: unknown, key: readonly string[]): unknown {
  return key.reduce((at, name) => (isValues(at) && Object.hasOwn(at, name) ? at[name] : undefined), value);
}

export function mapValues<From, To>(
  values: Record<string, From>,
  change: (value: From, name: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, change(value, name)]));
}

/** Objects merge by key. Anything else in `upper` replaces what is below. */
export function mergeValues(lower: Values, upper: Values): Values {
  const merged = mapValues(upper, (value, name) => {
    const below = valueAt(lower, [name]);
    return isValues(below) && isValues(value) ? mergeValues(below, value) : (value ?? below);
  });
  return { ...lower, ...merged };
}

const SECRET_NAME = /(^|_)(key|secret|token|password)$/i;
const SECRET_HOLDERS = new Set(["env", "headers"]);

export function maskSecrets(value: unknown, key: readonly string[], mask: string): unknown {
  if (isValues(value)) return mapValues(value, (inner, name) => maskSecrets(inner, [...key, name], mask));
  if (typeof value !== "string" || value === "") return value;
  if (SECRET_NAME.test(key.at(-1) ?? "") || SECRET_HOLDERS.has(key.at(-2) ?? "")) return mask;
  return value.replace(/^(\w+:\/\/)[^/@]+@/, `$1${mask}@`);
}

/** Puts back each secret that a host sent as it got it, masked. */
export function unmask(value: unknown, current: unknown, mask: string): unknown {
  if (isValues(value)) return mapValues(value, (inner, name) => unmask(inner, valueAt(current, [name]), mask));
  if (typeof value !== "string" || !value.includes(mask)) return value;
  if (value === mask || typeof current !== "string") return current;
  return value.replace(mask, () => /\/\/([^/@]+)@/.exec(current)?.[1] ?? "");
}
