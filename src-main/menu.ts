import { app, Menu } from "electron";
import type { MenuItemConstructorOptions as Item } from "electron";
import { menuNames } from "../src-engine/protocol/desktop.ts";
import type { MenuEntry } from "../src-engine/protocol/desktop.ts";
import { askPage } from "./window.ts";

const mac = process.platform === "darwin";
const roles = (...names: Item["role"][]): Item[] => names.map((role) => ({ role }));

const standardItems: Partial<Record<MenuEntry["menu"], Item[]>> = {
  File: mac ? [] : roles("quit"),
  Edit: roles("undo", "redo", "cut", "copy", "paste", "selectAll"),
  View: roles("resetZoom", "zoomIn", "zoomOut", "togglefullscreen", "toggleDevTools"),
};

function itemFor({ id, label, shortcut }: MenuEntry): Item {
  return {
    id,
    label,
    accelerator: shortcut?.replace("Mod", "CmdOrCtrl"),
    // The page handles the keys, as it does in a browser.
    registerAccelerator: false,
    click: () => askPage({ type: "command", id }),
  };
}

/** The page owns the table of commands, and sends it once it has loaded. */
export function setMenu(entries: MenuEntry[]): void {
  if (entries.length === 0) return Menu.setApplicationMenu(null);
  const menus = menuNames.map((name): Item => {
    const own = entries.filter((entry) => entry.menu === name).map(itemFor);
    const standard = standardItems[name] ?? [];
    const line: Item[] = own.length > 0 && standard.length > 0 ? [{ type: "separator" }] : [];
    return { label: name, submenu: name === "Edit" ? [...standard, ...line, ...own] : [...own, ...line, ...standard] };
  });
  if (mac) {
    menus.unshift({ role: "appMenu", label: app.name });
    menus.splice(-1, 0, { role: "windowMenu" });
  }
  Menu.setApplicationMenu(Menu.buildFromTemplate(menus));
}
