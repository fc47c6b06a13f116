import { setImmediate as breathe } from "node:timers/promises";
import type { Message, Part, Session } from "../protocol/chat.ts";
import { reportLines } from "../protocol/report-text.ts";
import type { Store } from "../store/store.ts";

const PAGE = 200;

type Format = "md" | "json" | "txt";

/** The fence is longer than any run of backticks inside, so the text cannot close it. */
function fenced(text: string, language: string): string {
  const fence = "`".repeat(text.matchAll(/`+/g).reduce((longest, [run]) => Math.max(longest, run.length + 1), 3));
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

function partText(part: Part, markdown: boolean): string {
  const block = (text: string, language: string = ""): string =>
    markdown ? fenced(text, language) : text.trimEnd().replace(/^/gm, "    ");
  switch (part.type) {
    case "text":
      return part.text;
    case "reasoning":
      return "";
    case "tool":
      return block(
        `${part.tool} ${part.title}${part.status === "done" ? "" : ` (${part.status})`}\n${part.diff ?? part.output}`,
        part.diff ? "diff" : "",
      );
    case "attachment":
      return `Attached: ${part.name}`;
    case "notice":
      return markdown ? part.text.replace(/^/gm, "> ") : part.text;
    case "compaction":
      return "(The context was compacted here.)";
    case "report":
      return block(reportLines(part.report).join("\n"));
  }
}

function asText(session: Session, messages: Message[], markdown: boolean): string {
  const sections = [`${markdown ? "# " : ""}${session.title || "Untitled chat"}`];
  let speaker = "";
  for (const { role, agent, parts } of messages) {
    const name = role === "user" ? "You" : role === "assistant" ? agent : speaker;
    if (name !== speaker || role === "user") sections.push(markdown ? `## ${name}` : `${name}:`);
    speaker = name;
    sections.push(...parts.map((part) => partText(part, markdown)).filter(Boolean));
  }
  return `${sections.join("\n\n")}\n`;
}

/** A page at a time, so that a long chat does not hold up the window. */
async function whole(store: Store, session: Session): Promise<{ session: Session; messages: Message[] }> {
  const messages: Message[] = [];
  while (messages.length < store.messages.total(session.id)) {
    messages.push(...store.messages.range(session.id, messages.length, PAGE));
    await breathe();
  }
  return { session, messages };
}

export async function exportSession(
  store: Store,
  session: Session,
  format: Format,
): Promise<{ fileName: string; text: string }> {
  const stem =
    session.title
      .toLowerCase()
      .replace(/[^\p{L}\d]+/gu, "-")
      .replace(/^-|-$/g, "") || "chat";
  const own = await whole(store, session);
  const fileName = `${stem}.${format}`;
  if (format !== "json") return { fileName, text: asText(session, own.messages, format === "md") };
  const subagents = [];
  for (const child of store.sessions.select("WHERE parentId = ? ORDER BY rowid", session.id))
    subagents.push(await whole(store, child));
  return { fileName, text: `${JSON.stringify({ ...own, todos: store.todos(session.id), subagents }, null, 2)}\n` };
}
