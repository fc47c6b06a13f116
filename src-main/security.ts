import { app, session, shell } from "electron";
import type { IpcMainEvent, IpcMainInvokeEvent } from "electron";
import { isLocalAddress } from "../src-engine/protocol/preview.ts";
import { pageOrigin } from "./page.ts";

const grantedToPage = new Set(["clipboard-sanitized-write", "notifications"]);

function isPage(url: string): boolean {
  return url.startsWith(`${pageOrigin}/`);
}

/** A preview is a frame in the same window, so the frame is checked and not just the window. */
export function comesFromPage({ senderFrame }: IpcMainEvent | IpcMainInvokeEvent): boolean {
  return senderFrame !== null && senderFrame.parent === null && isPage(senderFrame.url);
}

export function hardenSession(): void {
  const allows = (permission: string, url = ""): boolean => grantedToPage.has(permission) && isPage(url);
  session.defaultSession.setPermissionRequestHandler((_contents, permission, answer, details) =>
    answer(allows(permission, details.requestingUrl)),
  );
  session.defaultSession.setPermissionCheckHandler((_contents, permission, _origin, details) =>
    allows(permission, details.requestingUrl),
  );
  // Chromium would otherwise download dictionaries.
  session.defaultSession.setSpellCheckerLanguages([]);

  app.on("web-contents-created", (_event, contents) => {
    contents.on("will-attach-webview", (event) => event.preventDefault());
    contents.on("will-frame-navigate", (event) => {
      const allowed = event.isMainFrame ? event.url === contents.getURL() : isLocalAddress(event.url);
      if (!allowed) event.preventDefault();
    });
    contents.setWindowOpenHandler(({ url }) => {
      if (/^(https?|mailto):/.test(url)) void shell.openExternal(url);
      return { action: "deny" };
    });
  });
}
