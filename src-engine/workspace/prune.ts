// Keeps the snapshot stores and idle forks from filling the disk. It runs at most once a day for each folder.
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Store } from "../store/store.ts";
import { statOf } from "./disk.ts";
import { idOf } from "./objects.ts";
import type { Snapshots } from "./snapshots.ts";

const DAY_MS = 86_400_000;
const KEEP_CHANGES_MS = 30 * DAY_MS;
const KEEP_IDLE_FORKS_MS = 7 * DAY_MS;
const MAX_STORE_KIB = 3_000_000;

function forget(store: Store, runId: string): void {
  store.changes.forget(runId);
  store.addNote(runId, "uncovered", "All of this run's changes: its snapshots were old, and have been pruned.");
}

async function dropUnused(store: Store, snapshots: Snapshots, runIds: string[]): Promise<void> {
  const versions = runIds.flatMap((id) => store.changes.ofRun(id)).flatMap(({ before, after }) => [before, after]);
  const forks = store.forks.select("WHERE directory = ? AND base IS NOT NULL", snapshots.directory);
  const loneFiles = forks.flatMap(({ extras }) => Object.values(extras?.copies ?? {}).map(({ base }) => base));
  const blobs = new Set([...versions, ...loneFiles].flatMap((version) => (version ? [idOf(version)] : [])));
  const entries = [
    ...[...blobs].map((id) => `100644 blob ${id}\t${id}\n`),
    ...forks.map(({ id, base }) => `040000 tree ${base}\t${id}\n`),
  ];
  const tree = { root: snapshots.directory, index: join(snapshots.gitDir, "index") };
  const kept = (await snapshots.git(["mktree", "--missing"], tree, entries.join(""))).trim();
  await snapshots.git(["prune", "--expire=1.hour.ago", kept], tree);
}

/** Removes the stores of other folders that have not been used for as long as changes are kept. */
async function dropIdleStores(store: Store, parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    const gitDir = join(parent, name);
    if (Date.now() - ((await statOf(gitDir))?.mtimeMs ?? Date.now()) < KEEP_CHANGES_MS) continue;
    const directory = await readFile(join(gitDir, "folder"), "utf8").catch(() => "");
    const runs = store.changes.runsIn(directory);
    const recent = runs.some(({ startedAt }) => Date.now() - startedAt < KEEP_CHANGES_MS);
    if (recent || store.forks.select("WHERE directory = ?", directory).length > 0) continue;
    for (const { id } of runs) forget(store, id);
    await rm(gitDir, { recursive: true, force: true });
  }
}

export async function prune(store: Store, snapshots: Snapshots): Promise<void> {
  const { gitDir, directory } = snapshots;
  const forksDir = join(dirname(dirname(gitDir)), "forks");
  let shared = false;
  for (const name of await readdir(gitDir)) {
    const owner = /^index-(\w+)/.exec(name)?.[1];
    if (owner && store.owners.isAlive(owner)) shared = true;
    else if (owner) await rm(join(gitDir, name), { force: true });
  }
  const stamp = join(gitDir, "pruned");
  const last = await statOf(stamp);
  if (shared || (last && Date.now() - last.mtimeMs < DAY_MS)) return;
  await writeFile(stamp, "");

  // Deleting its folder is how the user gives up work that was kept.
  for (const { id, directory: origin } of store.forks.select("WHERE usedAt < ?", Date.now() - DAY_MS)) {
    if (!(await statOf(join(forksDir, id, "files", basename(origin)))))
      store.forks.update(id, { sessionId: null, base: null, extras: null });
  }
  const idle = store.db.all<{ id: string }>(
    "DELETE FROM fork WHERE sessionId IS NULL AND usedAt < ? RETURNING id",
    Date.now() - KEEP_IDLE_FORKS_MS,
  );
  for (const { id } of idle) await rm(join(forksDir, id), { recursive: true, force: true });
  await dropIdleStores(store, dirname(gitDir));
  if (!last) return;

  const all = store.changes.runsIn(directory);
  const isOver = ({ status }: { status: string }): boolean => status !== "running" && status !== "interrupted";
  let expired = all.filter((run) => isOver(run) && Date.now() - run.startedAt > KEEP_CHANGES_MS);
  let kept = all;
  do {
    for (const { id } of expired) forget(store, id);
    kept = kept.filter((run) => !expired.includes(run));
    await dropUnused(
      store,
      snapshots,
      kept.map(({ id }) => id),
    );
    const kib = Number(/^size: (\d+)/m.exec(await snapshots.git(["count-objects", "-v"], snapshots.own))?.[1]);
    // Over the cap, the older half goes, until only the latest run is left.
    expired = kib > MAX_STORE_KIB ? kept.slice(Math.ceil(kept.length / 2)).filter(isOver) : [];
  } while (expired.length > 0);
}
