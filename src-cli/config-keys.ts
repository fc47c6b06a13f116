/** A part with dots in it is quoted: `provider.mine.models."qwen2.5".context`. */
export function splitKey(key: string): string[] {
  return [...key.matchAll(/"([^"]+)"|[^.]+/g)].map((match) => match[1] ?? match[0]);
}

export function parseValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
