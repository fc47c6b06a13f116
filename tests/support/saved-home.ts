// A home folder and its project as two text files: the database as SQL, and every other file in JSON.
import { hash } from "node:crypto";
import { isUtf8 } from "node:buffer";
import { globSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import type { Yard } from "./yard.ts";

/** Caches, and what only a running engine needs. */
const leftOut = /\/(barn\.db.*|\.gitconfig|index(-[^/]*)?)$|\/(cache|forks|locks|logs)\//;

/** What differs from one machine to the next. */
const placeholders = (yard: Yard, origin: string) => ({
  "{ROOT}": yard.scratch,
  "{MODEL}": origin,
  "{PROJECT_HASH}": hash("sha1", yard.project).slice(0, 12),
});

function dump(path: string) {
  const db = new Sqlite(path, { readonly: true });
  const column = (sql: string) => db.prepare(sql).pluck().all() as string[];
  const schema = column(`SELECT sql || ';' FROM sqlite_schema WHERE sql NOT NULL AND name NOT LIKE 'sqlite_%'
    AND name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow') ORDER BY rowid`);
  const tables = column(`SELECT name FROM pragma_table_list
    WHERE type IN ('table', 'shadow') AND name NOT LIKE 'sqlite_%' ORDER BY name`);
  const rows = tables.flatMap((table) => {
    const values = column(`SELECT 'quote("' || name || '")' FROM pragma_table_info('${table}')`).join(" || ', ' || ");
    return column(`SELECT 'REPLACE INTO ${table} VALUES (' || ${values} || ');' FROM ${table}`);
  });
  const version = db.pragma("user_version", { simple: true });
  db.close();
  return ["PRAGMA foreign_keys = OFF;", `PRAGMA user_version = ${version};`, ...schema, ...rows, ""].join("\n");
}

export function saveHome(yard: Yard, origin: string, folder: string) {
  const files = globSync(["project/**", "home/.barn/**"], { cwd: yard.scratch })
    .filter((path) => !leftOut.test(path) && statSync(join(yard.scratch, path)).isFile())
    .toSorted()
    .map((path) => {
      const bytes = readFileSync(join(yard.scratch, path));
      return [path, isUtf8(bytes) ? bytes.toString() : { base64: bytes.toString("base64") }];
    });
  const save = (name: string, text: string) =>
    writeFileSync(
      join(folder, name),
      Object.entries(placeholders(yard, origin)).reduce((all, [key, value]) => all.replaceAll(value, key), text),
    );
  mkdirSync(folder, { recursive: true });
  save("barn.sql", dump(join(yard.home, "barn.db")));
  save("files.json", `${JSON.stringify(Object.fromEntries(files), null, 2)}\n`);
}

export function restoreHome(yard: Yard, origin: string, folder: string) {
  const load = (name: string) =>
    Object.entries(placeholders(yard, origin)).reduce(
      (all, [key, value]) => all.replaceAll(key, value),
      readFileSync(join(folder, name), "utf8"),
    );
  for (const [path, content] of Object.entries<any>(JSON.parse(load("files.json")))) {
    mkdirSync(dirname(join(yard.scratch, path)), { recursive: true });
    writeFileSync(join(yard.scratch, path), content.base64 ? Buffer.from(content.base64, "base64") : content);
  }
  // The search index's own tables can be written only in this mode.
  new Sqlite(join(yard.home, "barn.db")).unsafeMode().exec(load("barn.sql")).close();
}
