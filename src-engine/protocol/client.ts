// The protocol over any message port: Electron IPC or a WebSocket.
import { BarnError } from "./errors.ts";
import type { ErrorCode } from "./errors.ts";
import type { EngineEvent } from "./events.ts";
import type { MethodName, Params, Result } from "./methods.ts";

/** How every host talks to the engine, in its own process or across a port. */
export interface Client {
  call<Name extends MethodName>(name: Name, params: Params<Name>): Promise<Result<Name>>;
  /** Returns the function that ends the subscription. */
  subscribe(listener: (event: EngineEvent) => void): () => void;
}

export interface CallFrame {
  id: number;
  method: string;
  params: unknown;
}

export type EngineFrame =
  | { type: "result"; id: number; result: unknown }
  | { type: "error"; id: number; code: ErrorCode; message: string }
  | { type: "events"; events: EngineEvent[] };

export interface Port<Outgoing, Incoming> {
  send(frame: Outgoing): void;
  /** Returns the function that stops listening. */
  listen(listener: (frame: Incoming) => void): () => void;
}

/** `close` fails the calls that are still open; use it when the port is lost. */
export function connect(port: Port<CallFrame, EngineFrame>): Client & { close(): void } {
  const open = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  const listeners = new Set<(event: EngineEvent) => void>();
  // After a reload, a late answer to the earlier page must not match one of our calls.
  let lastId = Date.now() * 1000;

  const stopListening = port.listen((frame) => {
    if (frame.type === "events") {
      for (const event of frame.events) for (const listener of listeners) listener(event);
      return;
    }
    const call = open.get(frame.id);
    open.delete(frame.id);
    if (frame.type === "result") call?.resolve(frame.result);
    else call?.reject(new BarnError(frame.code, frame.message));
  });

  return {
    call: (method, params) =>
      new Promise((resolve, reject) => {
        open.set(++lastId, { resolve: resolve as (result: unknown) => void, reject });
        port.send({ id: lastId, method, params });
      }),
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    close() {
      stopListening();
      for (const call of open.values()) call.reject(new BarnError("failed", "The connection to Barnraiser was lost."));
      open.clear();
    },
  };
}
