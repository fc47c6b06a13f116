import { useCallback, useEffect, useEffectEvent, useState } from "react";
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
  const [round, setRound] = useState(0);
  const reload = useCallback(() => setRound((count) => count + 1), []);

  useEngineEvent((event) => {
    if (params && isStale?.(event)) reload();
  });
  useEffect(() => {
    if (key === "null") return;
    let wanted = true;
    engine.call(name, JSON.parse(key) as Params<Name>).then(
      (data) => wanted && setAnswer({ key, data }),
      (error: unknown) => wanted && setAnswer({ key, error: messageOf(error) }),
    );
    return () => void (wanted = false);
  }, [name, key, round]);

  const current = answer?.key === key ? answer : undefined;
  return { data: current?.data, error: current?.error, reload };
}

export function configChanged(event: EngineEvent): boolean {
  return event.type === "config.changed";
}
