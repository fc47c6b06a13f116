// The page's one connection to the engine: Electron's IPC, or the WebSocket of `barn serve`.
import { create } from "zustand";
import { connect } from "../../src-engine/protocol/client.ts";
import type { Client, EngineFrame, Port } from "../../src-engine/protocol/client.ts";
import type { Desktop } from "../../src-engine/protocol/desktop.ts";

/** Undefined in a browser. */
export const desktop = (globalThis as { desktop?: Desktop }).desktop;

export const useConnection = create<{ lost: boolean }>(() => ({ lost: false }));

function socketPort(): Port<string, string> {
  const socket = new WebSocket(new URL("engine", location.href));
  const opened = new Promise((resolve) => socket.addEventListener("open", resolve));
  socket.addEventListener("close", () => {
    useConnection.setState({ lost: true });
    client.close();
  });
  return {
    send: (frame) => void opened.then(() => socket.send(frame)),
    listen(listener) {
      const forward = (event: MessageEvent<string>): void => listener(event.data);
      socket.addEventListener("message", forward);
      return () => socket.removeEventListener("message", forward);
    },
  };
}

const port = desktop?.port ?? socketPort();
const client = connect({
  send: (frame) => port.send(JSON.stringify(frame)),
  listen: (listener) => port.listen((frame) => listener(JSON.parse(frame) as EngineFrame)),
});
export const engine: Client = client;
