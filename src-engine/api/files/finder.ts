// Fuzzy search of a folder's file names, quick enough for each key in a very large tree.
import { setImmediate as breathe } from "node:timers/promises";
import fuzzysort from "fuzzysort";
import { ripgrep } from "../../support/ripgrep.ts";

const MAX_FILES = 500_000;
const MAX_RESULTS = 20;
const PATHS_PER_SLICE = 10_000;
/** Scoring is slow, so only this many of each kind of match, the shortest, are scored. */
const SHORTLIST = 100;
const FRAME_MS = 17;
const RELIST_AFTER_MS = 2000;
/** Up to this size a listing is quick enough to wait for. Past it, the search goes on with the last one. */
const SMALL_TREE = 10_000;

interface Entry {
  path: string;
  lower: string;
  nameStart: number;
}

/** Shortest first. */
async function listFiles(directory: string, ...flags: string[]): Promise<Entry[]> {
  const byLength: Entry[][] = [];
  let count = 0;
  await ripgrep(["--files", "--glob=!node_modules", ...flags], { cwd: directory }, (path) => {
    const lower = path.toLowerCase();
    (byLength[path.length] ??= []).push({ path, lower, nameStart: lower.lastIndexOf("/") + 1 });
    return ++count < MAX_FILES;
  });
  return ([] as Entry[]).concat(...byLength.filter(Boolean));
}

/** Matches text that has these letters in order. No letter can be read in two ways, so the time is linear. */
function inOrder(letters: string): RegExp {
  const escaped = letters.split("").map((letter) => RegExp.escape(letter));
  return new RegExp(`^${escaped.map((letter) => `[^${letter}]*${letter}`).join("")}`);
}

/** From best to worst, or -1 for no match. */
function kindOfMatch({ lower, nameStart }: Entry, query: string, loose: RegExp): number {
  if (!loose.test(lower)) return -1;
  if (lower.startsWith(query, nameStart)) return 0;
  if (lower.includes(query, nameStart)) return 1;
  if (lower.includes(query)) return 2;
  return loose.test(lower.slice(nameStart)) ? 3 : 4;
}

async function rank(entries: Entry[], query: string): Promise<string[]> {
  const loose = inOrder(query);
  const shortlists: string[][] = [];
  for (let index = 0; index < entries.length && (shortlists[0]?.length ?? 0) < SHORTLIST; index++) {
    if (index % PATHS_PER_SLICE === PATHS_PER_SLICE - 1) await breathe();
    const entry = entries[index]!;
    const kind = kindOfMatch(entry, query, loose);
    if (kind >= 0 && (shortlists[kind] ??= []).length < SHORTLIST) shortlists[kind]?.push(entry.path);
  }
  const best: string[] = [];
  for (const paths of shortlists.filter(Boolean)) {
    if (best.length === MAX_RESULTS) break;
    best.push(
      ...fuzzysort.go(query, paths, { limit: MAX_RESULTS - best.length, threshold: 0 }).map(({ target }) => target),
    );
  }
  fuzzysort.cleanup();
  return best;
}

/** Keeps the listing of one folder, and renews it after a pause in the typing. */
export class FileFinder {
  #index: { directory: string; entries: Promise<Entry[]>; usedAt: number } | undefined;

  async #entries(directory: string): Promise<Entry[]> {
    if (this.#index?.directory !== directory)
      this.#index = { directory, entries: listFiles(directory), usedAt: Date.now() };
    const index = this.#index;
    const stale = Date.now() - index.usedAt > RELIST_AFTER_MS;
    index.usedAt = Date.now();
    if (!stale) return index.entries;

    const known = await index.entries.catch(() => []);
    const fresh = listFiles(directory);
    if (known.length <= SMALL_TREE) return (index.entries = fresh);
    const adopt = (): void => void (index.entries = fresh);
    fresh.then(adopt, () => (this.#index = undefined));
    return known;
  }

  /** For a first bare `@`, which need not wait for a large tree to be listed, or share the machine with that. */
  async #top(directory: string): Promise<Entry[]> {
    const top = await listFiles(directory, "--max-depth=2", "--threads=1");
    if (top.length < MAX_RESULTS / 2) return this.#entries(directory);
    // The next key gets any error.
    setTimeout(() => this.#entries(directory).catch(() => {}), FRAME_MS).unref();
    return top;
  }

  async find(directory: string, typed: string): Promise<string[]> {
    const first = this.#index?.directory !== directory;
    const entries = await (first && !typed ? this.#top(directory) : this.#entries(directory));
    const query = typed.toLowerCase().replace(/^\.\/|[\s"]/g, "");
    return query ? rank(entries, query) : entries.slice(0, MAX_RESULTS).map(({ path }) => path);
  }
}
