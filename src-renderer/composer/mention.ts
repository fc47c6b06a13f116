export interface Mention {
  /** Empty for a skill's name, after `/skill`. */
  sign: "/" | "@" | "";
  query: string;
  /** Where its sign is. */
  start: number;
}

const LONGEST_WORD = 300;

/** The `/command` at the start of the text, or the `@path`, that ends at the caret. */
export function mentionAt(text: string, caret: number): Mention | null {
  const word = /\S*$/.exec(text.slice(Math.max(0, caret - LONGEST_WORD), caret))?.[0] ?? "";
  const start = caret - word.length;
  if (word.startsWith("@") && !text.startsWith("!")) return { sign: "@", query: word.slice(1), start };
  if (start === "/skill ".length && text.startsWith("/skill ")) return { sign: "", query: word, start };
  return start === 0 && /^\/[^/]*$/.test(word) ? { sign: "/", query: word.slice(1), start } : null;
}

export function completeMention(text: string, mention: Mention, name: string): { text: string; caret: number } {
  const head = `${text.slice(0, mention.start)}${mention.sign}${mention.sign && /\s/.test(name) ? `"${name}"` : name} `;
  return { text: head + text.slice(mention.start).replace(/^\S* ?/, ""), caret: head.length };
}
