// One live connection to a server. This file brings in the MCP library, so it is loaded at the first use.
import {
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import type { CallToolResult, Tool } from "@modelcontextprotocol/client";
import { CLIENT, remoteTransport, type Remote } from "./remote.ts";
import { ProcessTransport, type Launch } from "./stdio.ts";

export { causeOf, startLogin } from "./remote.ts";

export interface Connection {
  pid: number | null;
  revision: string | null;
  tools: Tool[];
  call(name: string, input: Record<string, unknown>, signal: AbortSignal, timeout: number): Promise<CallToolResult>;
  close(): Promise<void>;
}

export interface Listeners {
  signal: AbortSignal;
  onTools(tools: Tool[]): void;
  onLost(): void;
}

/** npx may have a package to download. */
const START_MS = 90_000;
const LONGEST_CALL_MS = 86_400_000;

/** `forgotten`: the server no longer knows our session, so it did not act on the request. */
export function kindOf(error: unknown): "login" | "forgotten" | "closed" | "silent" | "other" {
  const status = error instanceof SdkHttpError ? error.status : 0;
  if (error instanceof UnauthorizedError || status === 401) return "login";
  if (status === 400 || status === 404) return "forgotten";
  if (!(error instanceof SdkError)) return "other";
  return error.code === SdkErrorCode.ConnectionClosed
    ? "closed"
    : error.code === SdkErrorCode.RequestTimeout
      ? "silent"
      : "other";
}

async function open(where: Launch | Remote, mode: "legacy" | "auto", listeners: Listeners): Promise<Connection> {
  const { signal, onTools, onLost } = listeners;
  const client = new Client(CLIENT, {
    versionNegotiation: { mode },
    listChanged: { tools: { onChanged: (_error, tools) => void (tools && onTools(tools)) } },
  });
  const transport =
    "argv" in where ? new ProcessTransport(where) : await remoteTransport(where, () => void client.close());
  const close = async (): Promise<void> => {
    client.onclose = undefined;
    await Promise.allSettled([client.close(), transport.close()]);
  };
  signal.throwIfAborted();
  signal.addEventListener("abort", close);
  try {
    await client.connect(transport, { signal, timeout: START_MS });
    const hasTools = client.getServerCapabilities()?.tools;
    const { tools } = hasTools ? await client.listTools(undefined, { signal, timeout: START_MS }) : { tools: [] };
    client.onclose = onLost;
    return {
      pid: transport instanceof ProcessTransport ? (transport.pid ?? null) : null,
      revision: client.getNegotiatedProtocolVersion() ?? null,
      tools,
      call: (name, input, stop, timeout) =>
        client.callTool(
          { name, arguments: input },
          { signal: stop, timeout, onprogress() {}, resetTimeoutOnProgress: true, maxTotalTimeout: LONGEST_CALL_MS },
        ),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  } finally {
    signal.removeEventListener("abort", close);
  }
}

export async function connect(where: Launch | Remote, listeners: Listeners): Promise<Connection> {
  if (!("argv" in where)) return open(where, where.sse ? "legacy" : "auto", listeners);
  // Some old servers die on the new probe or never answer it, while a new one refuses the old handshake at once.
  return open(where, "legacy", listeners).catch((error: unknown) =>
    error instanceof ProtocolError ? open(where, "auto", listeners) : Promise.reject(error),
  );
}
