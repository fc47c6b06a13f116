import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { openEngine } from "../../src-engine/engine.ts";
import { migrations, openDatabase } from "../../src-engine/store/database.ts";
import { openBarn } from "../support/barn.ts";
import { callsTool, never, scriptedModel } from "../support/scripted-model.ts";
import { makeYard } from "../support/yard.ts";

const options = { attended: false, resident: false };

test("a database from a newer version is refused untouched", async () => {
  await using model = await scriptedModel([]);
  using yard = makeYard({ model });
  const path = join(yard.home, "barn.db");
  new Sqlite(path).exec("CREATE TABLE future (x); PRAGMA user_version = 999").close();
  const before = readFileSync(path);

  expect(() => openEngine({ env: yard.env, ...options })).toThrow(/newer Barnraiser/);
  expect(readFileSync(path)).toEqual(before);
});

test("a damaged database is set aside, and the user is told where", async () => {
  await using model = await scriptedModel([]);
  using yard = makeYard({ model, files: { "~/barn.db": "not a database, ".repeat(500) } });
  const engine = openEngine({ env: yard.env, ...options });

  expect(await engine.call("project.list", {})).toEqual([]);
  await engine.close();
  const kept = readdirSync(yard.home).find((name) => name.includes("damaged"))!;
  expect(engine.notices[0]).toContain(kept);
  expect(readFileSync(join(yard.home, kept), "utf8")).toBe("not a database, ".repeat(500));
});

test("a second engine leaves a live run alone, and cannot start another in its chat", async () => {
  await using model = await scriptedModel([{ text: "Thinking", hold: never }]);
  await using barn = await openBarn({ model });
  await barn.start("Go");
  await barn.event("part.delta");

  const other = openEngine({ env: barn.env, ...options });
  expect((await other.call("session.get", { sessionId: barn.sessionId })).runs).toMatchObject([{ status: "running" }]);
  await expect(other.call("session.prompt", { sessionId: barn.sessionId, text: "Me too" })).rejects.toThrow(
    /another Barnraiser/,
  );
  await other.close();
  expect(new Sqlite(join(barn.home, "barn.db"), { readonly: true }).pragma("journal_mode", { simple: true })).toBe(
    "wal",
  );
});

test("a call with a wrong name or input is an error that names it", async () => {
  await using model = await scriptedModel([]);
  await using barn = await openBarn({ model });
  await expect(barn.call("constructor" as any, {})).rejects.toThrow(/no method "constructor"/);
  await expect(barn.call("session.update", { sessionId: barn.sessionId, mode: "wild" as any })).rejects.toThrow(/mode/);
  await expect(barn.start("x".repeat(2_000_001))).rejects.toThrow(/2,000,000 characters/);
  await expect(barn.call("project.open", { path: join(barn.project, "nope") })).rejects.toThrow(/no folder/);
});

test("a database is backed up before a migration, and one that fails changes nothing", async () => {
  await using model = await scriptedModel([]);
  await using barn = await openBarn({ model });
  await barn.prompt("Remember the hay");
  await barn.engine.close();
  const path = join(barn.home, "barn.db");
  const prompts = (file) => {
    const db = new Sqlite(file, { readonly: true });
    const state = [db.pragma("user_version", { simple: true }), db.prepare("SELECT prompt FROM run").pluck().all()];
    db.close();
    return state;
  };
  const shouts = "UPDATE run SET prompt = upper(prompt);";

  expect(() => openDatabase(path, [...migrations, `${shouts} DROP TABLE absent`])).toThrow(/absent/);
  expect(prompts(path)).toEqual([migrations.length, ["Remember the hay"]]);

  openDatabase(path, [...migrations, shouts]).db.close();
  expect(prompts(path)).toEqual([migrations.length + 1, ["REMEMBER THE HAY"]]);
  const backups = readdirSync(barn.home).filter((name) => name.startsWith("barn.db.format-"));
  expect(prompts(join(barn.home, backups.at(-1)!))).toEqual([migrations.length, ["Remember the hay"]]);
});

test("a run whose end could not be saved can be resumed in the same engine, once the store works again", async () => {
  const breaksStore = () => {
    other.exec("CREATE TRIGGER full BEFORE UPDATE ON run BEGIN SELECT RAISE(FAIL, 'disk is full'); END");
    return callsTool("glob", { pattern: "*" });
  };
  await using model = await scriptedModel([breaksStore]);
  await using barn = await openBarn({ model });
  const other = new Sqlite(join(barn.home, "barn.db"));

  await barn.start("Go");
  const { run } = await barn.event("run.updated", (event) => event.run.status === "failed");
  expect(run.reason).toContain("disk is full");
  other.exec("DROP TRIGGER full").close();

  await barn.call("session.resume", { sessionId: barn.sessionId });
  expect((await barn.call("run.finished", { runId: run.id })).run.status).toBe("done");
});
