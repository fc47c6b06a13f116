// What a run changed, agent by agent, and taking it back.
import { BarnError } from "../protocol/errors.ts";
import type { FileChange, Hunk, RevertResult } from "../protocol/runs.ts";
import type { StoredChange } from "../store/changes.ts";
import type { Edit } from "../store/rows.ts";
import { newId } from "../support/ids.ts";
import type { Folder } from "./folder.ts";
import { bytesOf, isBinary, linesOf, spliced, splicesBetween, type Splice } from "./lines.ts";
import { apply, mergeVersions, plan } from "./merge.ts";
import { FILE, modeOf, type Objects } from "./objects.ts";

const CONTEXT = 3;

export interface Scope {
  runId: string;
  sessionId?: string | undefined;
  path?: string | undefined;
  hunk?: number | undefined;
}

/** Joins one agent's changes to one file, leaving out what others did in between. Usually one edit is left, or none. */
async function compose(objects: Objects, changes: StoredChange[]): Promise<StoredChange[]> {
  const joined: StoredChange[] = [];
  for (const change of changes) {
    const last = joined.at(-1);
    const start = last && (await mergeVersions(objects, last.after, last.before, change.before).catch(() => undefined));
    if (last && start && "version" in start) {
      // A revert takes its place in time from the work that it trims.
      joined[joined.length - 1] = {
        ...change,
        id: change.source === "revert" ? last.id : change.id,
        before: start.version,
      };
    } else joined.push(change);
    if (joined.at(-1)?.before === joined.at(-1)?.after) joined.pop();
  }
  return joined;
}

async function remaining(
  folder: Folder,
  { runId, sessionId, path }: Scope,
): Promise<{ all: StoredChange[]; left: StoredChange[] }[]> {
  await folder.settled();
  const changes = folder.store.changes
    .ofRun(runId, path)
    .filter((change) => change.sessionId === (sessionId ?? change.sessionId));
  const files = [];
  for (const all of Map.groupBy(changes, (change) => `${change.sessionId} ${change.path}`).values()) {
    files.push({ all, left: await compose(folder.snapshots.objects, all) });
  }
  return files;
}

async function compare(
  objects: Objects,
  { before, after }: Edit,
): Promise<{ old: string[]; splices: Splice[] } | null> {
  const [from, to] = await Promise.all([objects.bytes(before), objects.bytes(after)]);
  if (isBinary(from) || isBinary(to)) return null;
  const old = linesOf(from);
  return { old, splices: splicesBetween(old, linesOf(to)) };
}

type Size = Pick<FileChange, "additions" | "deletions"> | null;

/** An open review is asked for again at each change of its run, and the same two versions always differ alike. */
const knownSizes = new Map<string, Size>();
const SIZES_KEPT = 20_000;

async function sizeOf(objects: Objects, edit: Edit): Promise<Size> {
  const key = `${edit.before} ${edit.after}`;
  if (!knownSizes.has(key)) {
    const splices = (await compare(objects, edit).catch(() => null))?.splices;
    const sum = (count: (splice: Splice) => number): number =>
      splices?.reduce((total, splice) => total + count(splice), 0) ?? 0;
    if (knownSizes.size > SIZES_KEPT) knownSizes.clear();
    knownSizes.set(
      key,
      splices ? { additions: sum(({ lines }) => lines.length), deletions: sum(({ start, end }) => end - start) } : null,
    );
  }
  return knownSizes.get(key) ?? null;
}

/** Splices close enough to share their context. */
function hunksOf(splices: Splice[]): Splice[][] {
  const hunks: Splice[][] = [];
  for (const splice of splices) {
    const open = hunks.at(-1);
    if (open && splice.start - (open.at(-1)?.end ?? 0) <= 2 * CONTEXT) open.push(splice);
    else hunks.push([splice]);
  }
  return hunks;
}

export async function changedFiles(
  folder: Folder,
  runId: string,
): Promise<(Omit<FileChange, "protected"> & { sessionId: string })[]> {
  const files = [];
  for (const { all, left } of await remaining(folder, { runId })) {
    const reverted = left.length === 0;
    // A file that the agent made and removed again is no change.
    if (reverted && !all.some(({ source }) => source === "revert")) continue;
    const shown = reverted
      ? await compose(
          folder.snapshots.objects,
          all.filter(({ source }) => source !== "revert"),
        )
      : left;
    const [first, last] = [shown[0], shown.at(-1)];
    if (!first || !last) continue;
    const sizes = await Promise.all(shown.map((edit) => sizeOf(folder.snapshots.objects, edit)));
    files.push({
      sessionId: first.sessionId,
      path: first.path,
      kind:
        first.before === null ? ("added" as const) : last.after === null ? ("deleted" as const) : ("modified" as const),
      binary: sizes.includes(null),
      additions: sizes.reduce((sum, size) => sum + (size?.additions ?? 0), 0),
      deletions: sizes.reduce((sum, size) => sum + (size?.deletions ?? 0), 0),
      reverted,
    });
  }
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}

export async function diff(folder: Folder, scope: Scope): Promise<Hunk[]> {
  const hunks: Hunk[] = [];
  for (const edit of (await remaining(folder, scope)).flatMap(({ left }) => left)) {
    const { old = [], splices = [] } = (await compare(folder.snapshots.objects, edit)) ?? {};
    const show = (sign: string, lines: string[]): string[] =>
      lines.flatMap((line) => {
        const text = sign + bytesOf([line]).toString();
        return text.endsWith("\n") ? text.slice(0, -1) : [text, "\\ No newline at end of file"];
      });
    let shift = 0;
    for (const group of hunksOf(splices)) {
      let at = Math.max(0, (group[0]?.start ?? 0) - CONTEXT);
      const hunk = { oldStart: at + 1, newStart: at + 1 + shift };
      const pieces = group.flatMap(({ start, end, lines }) => {
        const piece = [show(" ", old.slice(at, start)), show("-", old.slice(start, end)), show("+", lines)];
        at = end;
        shift += lines.length - (end - start);
        return piece;
      });
      hunks.push({ ...hunk, lines: [...pieces, show(" ", old.slice(at, at + CONTEXT))].flat() });
    }
  }
  return hunks;
}

/** The part of these edits that one hunk of their diff shows. */
async function oneHunk(objects: Objects, edits: StoredChange[], index: number): Promise<StoredChange> {
  for (const edit of edits) {
    const { old = [], splices = [] } = (await compare(objects, edit)) ?? {};
    const hunks = hunksOf(splices);
    const chosen = hunks[index];
    index -= hunks.length;
    if (!chosen) continue;
    if (hunks.length === 1) return edit;
    const without = spliced(
      old,
      splices.filter((splice) => !chosen.includes(splice)),
    );
    return { ...edit, before: await objects.version(edit.after ? modeOf(edit.after) : FILE, bytesOf(without)) };
  }
  throw new BarnError("usage", "That hunk is no longer in the diff.");
}

/** Makes the opposite of each change, latest first. */
async function reverse(
  folder: Folder,
  runId: string,
  changes: StoredChange[],
  revertId: string | null,
): Promise<RevertResult> {
  const { objects, directory } = folder.snapshots;
  const opposites = changes
    .toSorted((a, b) => b.id - a.id)
    .map((change) => ({ ...change, before: change.after, after: change.before }));
  const { steps, conflicts } = await plan(objects, directory, opposites);
  const ids = folder.record(steps.map((step) => ({ ...step, source: "revert", revertId })));
  const failed = await apply(folder.snapshots, steps);
  const isFailed = (path?: string): boolean => failed.some((conflict) => conflict.path === path);
  folder.store.changes.remove(ids.filter((_, at) => isFailed(steps[at]?.path)));
  folder.announce(runId);
  return {
    reverted: [...new Set(steps.map(({ path }) => path))].filter((path) => !isFailed(path)).sort(),
    conflicts: [...conflicts, ...failed],
  };
}

export function revert(folder: Folder, scope: Scope): Promise<RevertResult> {
  return folder.exclusively(async () => {
    const edits = (await remaining(folder, scope)).flatMap(({ left }) => left);
    const chosen = scope.hunk === undefined ? edits : [await oneHunk(folder.snapshots.objects, edits, scope.hunk)];
    return reverse(folder, scope.runId, chosen, newId());
  });
}

export function redo(folder: Folder, runId: string): Promise<RevertResult> {
  return folder.exclusively(async () => {
    const changes = folder.store.changes.ofRun(runId);
    const revertId = changes.findLast((change) => change.revertId)?.revertId;
    if (!revertId) throw new BarnError("usage", "Nothing of this run has been reverted.");
    const result = await reverse(
      folder,
      runId,
      changes.filter((change) => change.revertId === revertId),
      null,
    );
    if (result.conflicts.length === 0) folder.store.changes.closeRevert(runId, revertId);
    return result;
  });
}
