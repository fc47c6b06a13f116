import { useCallback, useEffect, useEffectEvent, useRef, useState } from "react";
import { messageOf } from "../../src-engine/protocol/errors.ts";
import type { EngineEvent } from "../../src-engine/protocol/events.ts";
import type { MethodName, Params, Result } from "../../src-engine/protocol/methods.ts";
import { engine } from "./engine.ts";

export interface Query<Data> {
  /** Undefined until the first answer for these parameters. */
  data: Data | undefined;
  error: string | undefined;
  reload(): void;
}

export function useEngineEvent(listener: (event: EngineEvent) => void): void {
  const onEvent = useEffectEvent(listener);
  useEffect(() => engine.subscribe((event) => onEvent(event)), []);
}

/** Calls a method, and again after each event that `isStale` picks. With null parameters it calls nothing. */
export function useQuery<Name extends MethodName>(
  name: Name,
  params: Params<Name> | null,
  isStale?: (event: EngineEvent) => boolean,
): Query<Result<Name>> {
  const key = JSON.stringify(params);
  const [answer, setAnswer] = useState<{ key: string; data?: Result<Name>; error?: string }>();
  const fetcher = useRef(() => {});
  const reload = useCallback(() => fetcher.current(), []);

  useEngineEvent((event) => {
    if (isStale?.(event)) reload();
  });
  useEffect(() => {
    if (key === "null") return;
    // One call at a time: a burst of events costs one more, and cannot keep every answer from being shown.
    let state: "idle" | "asking" | "stale" | "gone" = "idle";
    function settle(outcome: { data?: Result<Name>; error?: string }): void {
      if (state === "gone") return;
      const again = state === "stale";
      state = "idle";
      setAnswer({ key, ...outcome });
      if (again) ask();
    }
    function ask(): void {
      if (state === "asking") state = "stale";
      if (state !== "idle") return;
      state = "asking";
      engine.call(name, JSON.parse(key) as Params<Name>).then(
        (data) => settle({ data }),
        (error: unknown) => settle({ error: messageOf(error) }),
      );
    }
    fetcher.current = ask;
    ask();
    return () => void (state = "gone");
  }, [name, key]);

  const current = answer?.key === key ? answer : undefined;
  return { data: current?.data, error: current?.error, reload };
}

export function configChanged(event: EngineEvent): boolean {
  return event.type === "config.changed";
}
