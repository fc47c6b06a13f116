import { allCommands, chatCommands, type Suggestion } from "./commands.ts";
import type { Conversation } from "./conversation.ts";
import { insert, type Draft } from "./editor.ts";

export interface Completion extends Suggestion {
  draft: Draft;
  /** Nothing more needs typing, so Enter also sends it. */
  complete: boolean;
}

/** Those that start with the text, then those that hold it. */
function matching<T extends Suggestion>(all: T[], text: string): T[] {
  const place = ({ label }: T): number => label.toLowerCase().replace(/^\//, "").indexOf(text.toLowerCase());
  return all
    .filter((each) => place(each) >= 0)
    .sort(
      (a, b) =>
        Number(place(a) > 0) - Number(place(b) > 0) ||
        Number(a.label.length > text.length + 1) - Number(b.label.length > text.length + 1),
    );
}

export async function completionsFor(chat: Conversation, draft: Draft): Promise<Completion[]> {
  const before = draft.text.slice(Math.max(0, draft.at - 500), draft.at);
  const replace = (typed: string, text: string): Draft => insert(draft, text, draft.at - typed.length, draft.at);

  const [mention, query] = /(?<=^|\s)@(\S*)$/.exec(before) ?? /(?<=^\/read )(.*)$/.exec(before) ?? [];
  if (mention !== undefined && query !== undefined) {
    const isMention = mention.startsWith("@");
    const paths = await chat.engine.call("file.find", { directory: chat.directory, query });
    const written = (path: string): string => (isMention ? `@${/\s/.test(path) ? `"${path}"` : path} ` : path);
    return paths.map((path) => ({ label: path, draft: replace(mention, written(path)), complete: !isMention }));
  }

  const [, name, argument] = (draft.at === draft.text.length && /^\/([\w:-]*)(?: (.*))?$/.exec(draft.text)) || [];
  if (name === undefined) return [];
  if (argument === undefined) {
    const all = Object.entries(await allCommands(chat)).map(([each, { description, argument: wanted }]) => {
      const complete = !wanted || wanted.startsWith("[");
      return { label: `/${each}`, detail: description, draft: replace(name, complete ? each : `${each} `), complete };
    });
    return matching(all, name);
  }
  const suggestions = (await chatCommands[name]?.suggest?.(chat)) ?? [];
  return matching(suggestions, argument).map((each) => ({
    ...each,
    draft: replace(argument, each.open ? `${each.label} ` : each.label),
    complete: !each.open,
  }));
}
