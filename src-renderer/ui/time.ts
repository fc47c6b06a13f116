import { useSyncExternalStore } from "react";

const SECOND = 1000;
const watchers = new Set<() => void>();
let timer: ReturnType<typeof setTimeout> | undefined;
let now = 0;

// One timer, on the whole second, so that every clock and spinner changes in one frame, which is also one of the stage's.
function tick(): void {
  now = Date.now();
  timer = setTimeout(tick, SECOND - (now % SECOND) + 1);
  for (const watcher of watchers) watcher();
}

function watch(changed: () => void): () => void {
  watchers.add(changed);
  if (watchers.size === 1) tick();
  return () => {
    watchers.delete(changed);
    if (watchers.size === 0) clearTimeout(timer);
  };
}

function read(): number {
  if (watchers.size === 0 && Date.now() - now >= SECOND) now = Date.now();
  return now;
}

/** The time, renewed each second. Mount it only while something is under way. */
export function useNow(): number {
  return useSyncExternalStore(watch, read);
}

/** `14:05` today, and `2 Jan` on any other day. */
export function formatMoment(time: number): string {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, today ? { timeStyle: "short" } : { month: "short", day: "numeric" });
}

export function formatSeconds(ms: number): string {
  return ms < 60_000 ? `${Math.max(1, Math.round(ms / 1000))} s` : `${Math.round(ms / 60_000)} min`;
}
