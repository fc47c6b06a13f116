// The page has a scheme of its own: under file:, `'self'` would mean every file on the disk.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { app, protocol } from "electron";
import { lookup } from "mrmime";

const devServer = app.isPackaged ? undefined : process.env["ELECTRON_RENDERER_URL"];
export const pageOrigin = devServer ?? "barn://app";

export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: "barn", privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
  ]);
}

export function servePage(): void {
  const root = join(import.meta.dirname, "../renderer");
  protocol.handle("barn", async (request) => {
    // The URL parser has resolved every `..`, and nothing is decoded after it.
    const { pathname } = new URL(request.url);
    const body = await readFile(join(root, pathname)).catch(() => null);
    return new Response(body, { status: body ? 200 : 404, headers: { "content-type": lookup(pathname) ?? "" } });
  });
}
