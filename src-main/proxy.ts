import { session } from "electron";

/** The proxy that the system's settings name for an address. Chromium answers as a PAC file would: `PROXY host:port; DIRECT`. */
export async function systemProxy(url: string): Promise<string | undefined> {
  const [, kind, host] = /^(PROXY|HTTPS) ([^;\s]+)/.exec(await session.defaultSession.resolveProxy(url)) ?? [];
  return host && `${kind === "HTTPS" ? "https" : "http"}://${host}`;
}
