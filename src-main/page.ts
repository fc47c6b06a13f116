// The page has a scheme of its own: under file:, `'self'` would mean every file on the disk.
import { join } from "node:path";
import { app, protocol } from "electron";

const devServer = app.isPackaged ? undefined : process.env["ELECTRON_RENDERER_URL"];
export const pageOrigin = devServer ?? "barn://app";

export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: "barn", privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
  ]);
}

export function servePage(): void {
  const root = join(import.meta.dirname, "../renderer");
  // Not `protocol.handle`, which loads all of Node's fetch before the page gets its first byte.
  protocol.registerFileProtocol("barn", ({ url }, respond) => {
    // The URL parser has resolved every `..`, and nothing is decoded after it.
    respond(join(root, new URL(url).pathname));
  });
}
