import { hash } from "node:crypto";
import * as z from "zod";
import description from "../../assets/tools/memory.md?raw";
import { BarnError } from "../protocol/errors.ts";
import type { Publish } from "../protocol/events.ts";
import { Notes, wordsIn } from "../store/notes.ts";
import { searchAll } from "../store/search.ts";
import type { Store } from "../store/store.ts";
import type { Home } from "../support/home.ts";
import { defineTool, type Builtin, type Call } from "./builtin.ts";
import { failure, success, type ToolResult } from "./tool.ts";

const MAX_HITS = 12;
const MAX_WORDS = 6;

const input = z.object({
  action: z.enum(["save", "read", "search", "delete"]),
  file: z.string().optional(),
  content: z.string().optional(),
  description: z.string().optional().describe("One line, shown in new chats"),
  query: z.string().optional(),
});

/** The phrase itself where it occurs, and else the passages that hold the most of its words. */
async function searchChats({ db }: Store, { context }: Call, query: string): Promise<string[]> {
  const find = async (text: string): ReturnType<typeof searchAll> =>
    (await searchAll(db, text, context.projectId)).filter(({ sessionId }) => sessionId !== context.rootId);
  let hits = await find(query);
  if (hits.length === 0) {
    const words = wordsIn(query).filter((word) => word.length > 2);
    for (const word of words.slice(0, MAX_WORDS)) hits.push(...(await find(word)));
    const byMessage = Map.groupBy(hits, ({ sessionId, index }) => `${sessionId} ${index}`);
    hits = [...byMessage.values()].sort((a, b) => b.length - a.length).flatMap((group) => group.slice(0, 1));
  }
  return hits.slice(0, MAX_HITS).map(({ title, before, match, after }) => `- ${title}: …${before}${match}${after}…`);
}

async function search(store: Store, notes: Notes, call: Call, query: string): Promise<ToolResult> {
  const found = query ? (await notes.search(query)).slice(0, MAX_HITS) : await notes.list();
  const sections = {
    Notes: found.map(({ file, summary }) => `- ${file}: ${summary}`),
    "Earlier chats": await searchChats(store, call, query),
  };
  const text = Object.entries(sections).flatMap(([title, lines]) => (lines.length > 0 ? [`${title}:`, ...lines] : []));
  return success(text.join("\n") || "No note or earlier chat matches.");
}

function noteText(content: string, summary: string | undefined): string {
  const front = summary && !content.startsWith("---") ? `---\ndescription: ${JSON.stringify(summary)}\n---\n` : "";
  return `${front}${content.trim()}\n`;
}

export function memoryTool({ home, store, publish }: { home: Home; store: Store; publish: Publish }): Builtin {
  return defineTool({
    name: "memory",
    description,
    limit: 40_000,
    input,
    title: ({ action, file, query }) => `${action} ${(action === "search" ? query : file) ?? ""}`,
    access: ({ action }) => ({ kind: "memory", changes: action === "save" || action === "delete" }),
    async run({ action, file: given, content, description: summary, query = "" }, call) {
      const { projectId } = call.context;
      const notes = new Notes(home, store.projects.get(projectId).path);
      if (action === "search") return search(store, notes, call, query.trim());
      if (!given) throw new BarnError("usage", `${action} needs a file.`);
      if (action === "save" && !content?.trim()) throw new BarnError("usage", "save needs content.");

      const file = notes.nameOf(given);
      const key = `memory:${file}`;
      const before = await notes.read(file);
      const isKnown = before === null || call.seen.get(key)?.hash === hash("sha1", before);
      const see = (text: string): void => call.seen.set(key, { hash: hash("sha1", text), lines: Infinity });
      if (before !== null) see(before);
      if (action === "read") return before === null ? failure(`There is no note ${file}.`) : success(before);
      // The user may have written it.
      if (!isKnown)
        return failure(
          `Nothing was changed, as you had not read ${file}. Keep what still holds, and try again:\n\n${before}`,
        );

      if (action === "delete") await notes.delete(file);
      else {
        const text = noteText(content ?? "", summary);
        await notes.save(file, text, before);
        see(text);
      }
      publish({ type: "memory.changed", projectId });
      return success(`${action === "delete" ? "Deleted" : "Saved"} ${file}.`);
    },
  });
}
