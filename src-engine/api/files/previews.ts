// Serves a folder's files to the preview, from an origin that has nothing to do with the app's.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { realpath, stat } from "node:fs/promises";
import { createServer } from "node:http";
import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join, relative, resolve, sep } from "node:path";
import { BarnError } from "../../protocol/errors.ts";
import type { Publish } from "../../protocol/events.ts";
import { isLocalAddress } from "../../protocol/preview.ts";
import { sendFile } from "../../support/send-file.ts";
import { FolderWatcher } from "./watcher.ts";

interface Site {
  root: string;
  /** Its name is random, and is what keeps other pages and programs out. */
  host: string;
  served: Set<string>;
  watcher: FolderWatcher;
}

/** The file that a path leads to, unless it is hidden, as `.env` is, or lies outside the root. */
async function servable(root: string, path: string): Promise<string | null> {
  const real = await realpath(path).catch(() => null);
  if (!real || !real.startsWith(join(root, sep)))
    return real === root ? servable(root, join(root, "index.html")) : null;
  if (
    relative(root, real)
      .split(sep)
      .some((name) => name.startsWith("."))
  )
    return null;
  const stats = await stat(real);
  return stats.isDirectory() ? servable(root, join(real, "index.html")) : stats.isFile() ? real : null;
}

export class Previews {
  readonly #publish: Publish;
  readonly #sites = new Map<string, Site>();
  #server: Server | undefined;
  #listening: Promise<unknown> | undefined;

  constructor(publish: Publish) {
    this.#publish = publish;
  }

  async open(directory: string, target: string): Promise<string> {
    if (/^(\w+:\/\/|(localhost|127\.0\.0\.1)(:|\/|$)|:?\d+$)/.test(target)) {
      const address = target.includes("://") ? target : `http://${target.replace(/^:?(?=\d+$)/, "localhost:")}`;
      if (isLocalAddress(address)) return new URL(address).href;
      throw new BarnError("usage", "The preview shows only files, and http servers on localhost or 127.0.0.1.");
    }
    const root = await realpath(directory);
    const file = await servable(root, resolve(root, target));
    if (!file)
      throw new BarnError("usage", `There is no file ${target} to show in ${directory}. Hidden files are not served.`);
    const { host } = await this.#site(root);
    return `http://${host}/${relative(root, file).split(sep).map(encodeURIComponent).join("/")}`;
  }

  async #site(root: string): Promise<Site> {
    this.#server ??= createServer(
      (request, response) => void this.#answer(request, response).catch(() => response.destroy()),
    );
    await (this.#listening ??= once(this.#server.listen(0, "127.0.0.1"), "listening"));
    const host = `${randomBytes(16).toString("hex")}.localhost:${(this.#server.address() as AddressInfo).port}`;
    const changed = (): void => this.#publish({ type: "preview.changed", origin: `http://${host}` });
    const site = this.#sites.get(root) ?? { root, host, served: new Set(), watcher: new FolderWatcher(changed) };
    this.#sites.set(root, site);
    return site;
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const site = this.#sites.values().find(({ host }) => host === request.headers.host);
    if (!site) return void response.writeHead(403).end();
    const asked = join(site.root, decodeURIComponent(new URL(request.url ?? "", "http://host").pathname));
    const file = await servable(site.root, asked);
    // A file that is missing now may be the next one written.
    const folder = dirname(file ?? asked);
    site.served.add(file ?? asked);
    site.watcher.watch(folder, (name) => site.served.has(join(folder, name)));
    await sendFile(response, file, { "cache-control": "no-store", "referrer-policy": "same-origin" });
  }

  close(): void {
    for (const { watcher } of this.#sites.values()) watcher.close();
    this.#server?.close().closeAllConnections();
  }
}
