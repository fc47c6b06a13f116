// When the stage may move.
import { useEffect, useEffectEvent, useSyncExternalStore } from "react";

const reduced = matchMedia("(prefers-reduced-motion: reduce)");

function watchMotion(changed: () => void): () => void {
  reduced.addEventListener("change", changed);
  return () => reduced.removeEventListener("change", changed);
}

function watchVisibility(changed: () => void): () => void {
  document.addEventListener("visibilitychange", changed);
  return () => document.removeEventListener("visibilitychange", changed);
}

export function useReducedMotion(): boolean {
  return useSyncExternalStore(watchMotion, () => reduced.matches);
}

export function usePageVisible(): boolean {
  return useSyncExternalStore(watchVisibility, () => !document.hidden);
}

/** Calls `tick` at this interval, while there is one and the page can be seen. */
export function useTicks(intervalMs: number | null, tick: () => void): void {
  const onTick = useEffectEvent(tick);
  const visible = usePageVisible();
  useEffect(() => {
    if (intervalMs === null || !visible) return;
    const timer = setInterval(() => onTick(), intervalMs);
    return () => clearInterval(timer);
  }, [intervalMs, visible]);
}
