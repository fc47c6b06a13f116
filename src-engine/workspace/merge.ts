// Brings edits into a folder whose files may have moved on. Merging a fork and reverting a run are both this.
import { messageOf } from "../protocol/errors.ts";
import type { RevertResult } from "../protocol/runs.ts";
import type { Edit, Version } from "../store/rows.ts";
import { foldersAbove, modesIn, readVersion, writeVersion } from "./disk.ts";
import { bytesOf, isBinary, linesOf, mergeLines } from "./lines.ts";
import type { Modes } from "./modes.ts";
import { idOf, LINK, modeOf, type Objects } from "./objects.ts";
import { isSpelled, respellFolders, twinsAmong } from "./spelling.ts";

export type Conflict = RevertResult["conflicts"][number] & { unwritable?: true };

/** `marked` holds both sides between conflict marks, where the file is text. */
export type Merged = { version: Version } | { reason: string; marked?: Version };

export async function mergeVersions(
  objects: Objects,
  base: Version,
  project: Version,
  change: Version,
): Promise<Merged> {
  if (project === base || project === change) return { version: change };
  if (change === base) return { version: project };
  if (project === null || change === null) return { reason: "One side deleted it, and the other changed it." };
  const linked = [base, project, change].some((version) => version !== null && modeOf(version) === LINK);
  if (linked) return { reason: "It is a link, and both sides changed it." };

  const mode = base !== null && modeOf(change) === modeOf(base) ? modeOf(project) : modeOf(change);
  const baseId = base && idOf(base);
  if (idOf(project) === baseId || idOf(project) === idOf(change)) return { version: `${mode} ${idOf(change)}` };
  if (idOf(change) === baseId) return { version: `${mode} ${idOf(project)}` };

  const sides = await Promise.all([objects.bytes(base), objects.bytes(project), objects.bytes(change)]);
  if (sides.some(isBinary)) return { reason: "It is not text, and both sides changed it." };
  const { lines, clean } = mergeLines(linesOf(sides[0]), linesOf(sides[1]), linesOf(sides[2]));
  const version = await objects.version(mode, bytesOf(lines));
  return clean ? { version } : { reason: "Both sides changed the same lines.", marked: version };
}

const FILES_AT_ONCE = 16;

async function eachFile<E extends Edit, R>(edits: E[], work: (path: string, edits: E[]) => Promise<R>): Promise<R[]> {
  const files = [...Map.groupBy(edits, ({ path }) => path)];
  const results: R[] = [];
  for (let at = 0; at < files.length; at += FILES_AT_ONCE) {
    results.push(...(await Promise.all(files.slice(at, at + FILES_AT_ONCE).map(([path, own]) => work(path, own)))));
  }
  return results;
}

/** With `exactly`, a file that is stored in another case does not count. */
async function planFile<E extends Edit>(
  objects: Objects,
  root: string,
  path: string,
  edits: E[],
  exactly: boolean,
): Promise<E[] | Conflict> {
  try {
    const steps: E[] = [];
    let current = exactly && !(await isSpelled(root, path)) ? null : await readVersion(objects, root, path);
    for (const edit of edits) {
      const merged = await mergeVersions(objects, edit.before, current, edit.after);
      if ("reason" in merged) return { path, reason: merged.reason };
      if (merged.version !== current) steps.push({ ...edit, before: current, after: merged.version });
      current = merged.version;
    }
    return steps;
  } catch (error) {
    return { path, reason: messageOf(error) };
  }
}

/** Restates the edits against the files as they are now, and changes nothing. A file with a conflict gets no step. */
export async function plan<E extends Edit>(
  objects: Objects,
  root: string,
  edits: E[],
): Promise<{ steps: E[]; conflicts: Conflict[] }> {
  const twins = twinsAmong(edits.map(({ path }) => path));
  const files = await eachFile(edits, (path, own) => planFile(objects, root, path, own, twins.has(path)));
  return {
    steps: files.flatMap((file) => (Array.isArray(file) ? file : [])),
    conflicts: files.flatMap((file) => (Array.isArray(file) ? [] : [file])),
  };
}

/**
 * Makes planned steps, and gives the files that it could not change. Each file is planned again just before it is
 * written, so a save by the user in between is kept, and steps that a crash cut off can simply be given again.
 */
export async function apply(
  { objects, modes, directory: root }: { objects: Objects; modes: Modes; directory: string },
  steps: Edit[],
): Promise<Conflict[]> {
  const net = [...Map.groupBy(steps, ({ path }) => path)].map(([path, own]): Edit => ({
    path,
    before: own[0]?.before ?? null,
    after: own.at(-1)?.after ?? null,
  }));
  const { deletions = [], writes = [] } = Object.groupBy(net, ({ after }) => (after === null ? "deletions" : "writes"));
  const deleted = deletions.map(({ path }) => path);
  await modes.note(await modesIn(root, [...deleted, ...foldersAbove(deleted)]));
  const twins = twinsAmong(net.map(({ path }) => path));
  const known = await modes.read();
  const write = async (path: string, edits: Edit[]): Promise<Conflict[]> => {
    // A write does count its twin, which is still there only if it could not be deleted.
    const isDeletion = edits[0]?.after === null;
    const planned = await planFile(objects, root, path, edits, isDeletion && twins.has(path));
    if (!Array.isArray(planned)) return [planned];
    try {
      if (!isDeletion && twins.has(path)) await respellFolders(root, path);
      for (const { after } of planned) await writeVersion(objects, root, path, after, known);
      return [];
    } catch (error) {
      return [{ path, reason: messageOf(error), unwritable: true }];
    }
  };
  // Deletions go first, since a new file may take the place of a folder, or the other way round.
  return [...(await eachFile(deletions, write)), ...(await eachFile(writes, write))].flat();
}

export interface Difference {
  edits: Edit[];
  /** New paths by old. Each rename is also in `edits`, as a deletion and an addition. */
  renames: Map<string, string>;
}

/** Carries changes across a rename made by either side. `targetRenames` is costly, and asked for only at need. */
export async function followRenames(
  objects: Objects,
  root: string,
  { edits, renames }: Difference,
  targetRenames: () => Promise<Map<string, string>>,
): Promise<Edit[]> {
  const byPath = new Map(edits.map((edit) => [edit.path, edit]));
  let theirs: Map<string, string> | undefined;
  for (const edit of edits) {
    const arrival = byPath.get(renames.get(edit.path) ?? "");
    if (edit.before === null || (edit.after === null && !arrival)) continue;
    const current = await readVersion(objects, root, edit.path);
    if (current === null && !arrival) {
      const path = (theirs ??= await targetRenames()).get(edit.path);
      if (path && !byPath.has(path)) byPath.set(edit.path, { ...edit, path });
    } else if (current !== null && arrival) {
      const merged = await mergeVersions(objects, edit.before, current, arrival.after);
      if ("reason" in merged) continue;
      byPath.set(edit.path, { ...edit, before: current });
      byPath.set(arrival.path, { ...arrival, after: merged.version });
    }
  }
  return [...byPath.values()];
}
