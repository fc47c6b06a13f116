import type { CallFrame, EngineFrame, Port } from "../protocol/client.ts";
import { BarnError, messageOf } from "../protocol/errors.ts";
import type { EngineEvent } from "../protocol/events.ts";
import type { Services } from "./services.ts";

const FRAME_MS = 16;

/** Answers the calls that come over a port, and sends it every event, in at most one batch a frame. */
export function serve(
  port: Port<EngineFrame, CallFrame>,
  call: (name: string, params: unknown) => Promise<unknown>,
  subscribe: Services["subscribe"],
): () => void {
  let events: EngineEvent[] = [];
  let timer: NodeJS.Timeout | undefined;
  let flushedAt = 0;
  let attached = true;

  const flush = (): void => {
    clearTimeout(timer);
    timer = undefined;
    if (events.length === 0) return;
    flushedAt = performance.now();
    port.send({ type: "events", events });
    events = [];
  };
  const answer = (frame: EngineFrame): void => {
    if (!attached) return;
    // An older event must not arrive after a snapshot that has overtaken it.
    flush();
    port.send(frame);
  };

  const unsubscribe = subscribe((event) => {
    events.push(event);
    timer ??= setTimeout(flush, Math.max(0, flushedAt + FRAME_MS - performance.now()));
  });
  const stopListening = port.listen((frame) => {
    const { id, method, params }: CallFrame = Object(frame);
    call(String(method), params).then(
      (result) => answer({ type: "result", id, result }),
      (error: unknown) =>
        answer({
          type: "error",
          id,
          code: error instanceof BarnError ? error.code : "internal",
          message: messageOf(error),
        }),
    );
  });

  return () => {
    attached = false;
    clearTimeout(timer);
    unsubscribe();
    stopListening();
  };
}
