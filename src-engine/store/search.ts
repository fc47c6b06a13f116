// Substring search over messages, so that code, punctuation and text without spaces are found alike.
import { setImmediate as breathe } from "node:timers/promises";
import type { SearchHit } from "../protocol/chat.ts";
import type { Database } from "./database.ts";
import { IS_KEPT } from "./sessions.ts";

const MAX_HITS = 50;
const INDEXED_CHARACTERS = 50_000;
/** A few milliseconds of work, and enough to keep up with the inserts. */
const PAGES_MERGED = 16;
const ROWS_PER_SLICE = 1500;
const CONTEXT = 60;

// The index holds runs of three characters, but most CJK words have two, so each pair is also indexed with a filler.
const FILLER = "\u0001";
const CJK = "[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}]";
const MAY_BE_CJK = /[\u1100-\uffff]/;
const cjkPairs = (text: string): string[] =>
  MAY_BE_CJK.test(text) ? [...text.matchAll(new RegExp(`(?=(${CJK}{2}))`, "gu"))].map(([, pair]) => pair + FILLER) : [];

export function indexPart(db: Database, key: number, text: string): void {
  const head = text.slice(0, INDEXED_CHARACTERS);
  db.run("INSERT INTO part_search (rowid, text) VALUES (?, ?)", key, head + [...new Set(cjkPairs(head))].join(""));
  db.run(`INSERT INTO part_search (part_search, rank) VALUES ('merge', ${PAGES_MERGED})`);
}

type Row = Pick<SearchHit, "sessionId" | "projectId" | "title" | "index"> & { key: number; text: string };

const COLUMNS = `part.key, part.text, message.sessionId, message.position AS "index", session.projectId, session.title`;
const JOINS = "CROSS JOIN message ON message.id = part.messageId CROSS JOIN session ON session.id = message.sessionId";

function hitsIn(rows: Row[], query: string): SearchHit[] {
  const pattern = new RegExp(RegExp.escape(query), "iu");
  const oneLine = (text: string): string => text.replace(/\s+/g, " ").toWellFormed();
  return rows.flatMap(({ key: _, text, ...place }) => {
    const found = pattern.exec(text);
    if (!found) return [];
    const end = found.index + found[0].length;
    const before = oneLine(text.slice(Math.max(0, found.index - CONTEXT), found.index));
    return [{ ...place, before, match: found[0], after: oneLine(text.slice(end, end + 2 * CONTEXT)) }];
  });
}

function onePerMessage(hits: SearchHit[]): SearchHit[] {
  return hits.filter((hit, i) => hit.index !== hits[i - 1]?.index || hit.sessionId !== hits[i - 1]?.sessionId);
}

/** The latest matches in what users and agents said, in one project or in all. */
export async function searchAll(db: Database, query: string, projectId: string | null = null): Promise<SearchHit[]> {
  if (!query.trim()) return [];
  const shown = `message.active AND session.projectId = COALESCE(?, session.projectId) AND ${IS_KEPT}`;
  const phrase = [...query].length >= 3 ? query : cjkPairs(query)[0];
  if (phrase) {
    const sql = `SELECT ${COLUMNS} FROM part_search CROSS JOIN part ON part.key = part_search.rowid ${JOINS}
      WHERE part_search MATCH ? AND ${shown} ORDER BY part_search.rowid DESC LIMIT ${MAX_HITS}`;
    const quoted = `"${phrase.replaceAll('"', '""').replaceAll("\0", " ")}"`;
    return onePerMessage(hitsIn(db.all<Row>(sql, quoted, projectId), query));
  }
  // Too short for the index: read the parts themselves, a slice at a time.
  const sql = `SELECT ${COLUMNS} FROM part ${JOINS} WHERE part.key > ? AND part.key <= ? AND part.type = 'text'
    AND (instr(part.text, ?) OR instr(lower(part.text), lower(?))) AND ${shown} ORDER BY part.key DESC LIMIT ${MAX_HITS}`;
  const hits: SearchHit[] = [];
  let end = db.get<{ last: number | null }>("SELECT MAX(key) AS last FROM part")?.last ?? 0;
  for (; end > 0 && hits.length < MAX_HITS; end -= ROWS_PER_SLICE) {
    hits.push(...hitsIn(db.all<Row>(sql, end - ROWS_PER_SLICE, end, query, query, projectId), query));
    await breathe();
  }
  return onePerMessage(hits).slice(0, MAX_HITS);
}

/** Every message of one transcript whose text, notices or tool lines hold the query, in order. */
export async function searchSession(
  db: Database,
  sessionId: string,
  total: number,
  query: string,
): Promise<SearchHit[]> {
  if (!query) return [];
  const sql = `SELECT ${COLUMNS} FROM message CROSS JOIN part ON part.messageId = message.id
    CROSS JOIN session ON session.id = message.sessionId
    WHERE message.sessionId = ? AND message.position >= ? AND message.position < ? AND message.active
    AND part.type IN ('text', 'notice', 'tool') ORDER BY message.position`;
  const hits: SearchHit[] = [];
  for (let from = 0; from < total; from += ROWS_PER_SLICE) {
    hits.push(...hitsIn(db.all<Row>(sql, sessionId, from, from + ROWS_PER_SLICE), query));
    await breathe();
  }
  return onePerMessage(hits);
}
