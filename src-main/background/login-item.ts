import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { app } from "electron";

/** Quoted as a desktop entry's Exec line wants it. */
const quoted = (word: string): string =>
  `"${word
    .replace(/["`$\\]/g, "\\$&")
    .replaceAll("\\", "\\\\")
    .replaceAll("%", "%%")}"`;

export async function setStartAtLogin(wanted: boolean): Promise<void> {
  const args = app.isPackaged ? [] : [app.getAppPath()];
  if (process.platform !== "linux") {
    if (app.getLoginItemSettings({ args }).openAtLogin !== wanted)
      app.setLoginItemSettings({ openAtLogin: wanted, args });
    return;
  }
  const entry = join(app.getPath("appData"), "autostart", "barnraiser.desktop");
  if (!wanted) return rm(entry, { force: true });
  // An AppImage is mounted somewhere new at each start.
  const command = [process.env["APPIMAGE"] ?? process.execPath, ...args].map(quoted).join(" ");
  await mkdir(dirname(entry), { recursive: true });
  await writeFile(entry, `[Desktop Entry]\nType=Application\nName=Barnraiser\nExec=${command}\n`);
}
