// The page's one connection to the engine: Electron's IPC, or the WebSocket of `barn serve`.
import { create } from "zustand";
import { connect } from "../../src-engine/protocol/client.ts";
import type { CallFrame, Client, EngineFrame, Port } from "../../src-engine/protocol/client.ts";
import type { Desktop } from "../../src-engine/protocol/desktop.ts";

/** Undefined in a browser. */
export const desktop = (globalThis as { desktop?: Desktop }).desktop;

export const useConnection = create<{ lost: boolean }>(() => ({ lost: false }));

function socketPort(): Port<CallFrame, EngineFrame> {
  const socket = new WebSocket(new URL("engine", location.href));
  const opened = new Promise((resolve) => socket.addEventListener("open", resolve));
  socket.addEventListener("close", () => {
    useConnection.setState({ lost: true });
    client.close();
  });
  return {
    send: (frame) => void opened.then(() => socket.send(JSON.stringify(frame))),
    listen(listener) {
      const forward = (event: MessageEvent<string>): void => listener(JSON.parse(event.data) as EngineFrame);
      socket.addEventListener("message", forward);
      return () => socket.removeEventListener("message", forward);
    },
  };
}

const client = connect(desktop?.port ?? socketPort());
export const engine: Client = client;
