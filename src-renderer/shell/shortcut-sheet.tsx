import { Dialog } from "../ui/dialog.tsx";
import { formatShortcut } from "../ui/keys.ts";
import { commands } from "./command-table.ts";

const promptKeys = [
  { label: "Send", shortcut: "Enter" },
  { label: "New line", shortcut: "Shift+Enter" },
  { label: "Stop", shortcut: "Esc" },
  { label: "Earlier prompts", shortcut: "Up" },
  { label: "Hand a goal to the crew", shortcut: "/goal" },
  { label: "Other commands", shortcut: "/" },
  { label: "Name a file", shortcut: "@" },
  { label: "Run a shell command", shortcut: "!" },
];

export function ShortcutSheet() {
  const groups = Map.groupBy(
    commands.filter(({ shortcut }) => shortcut),
    ({ menu }) => menu,
  );
  return (
    <Dialog title="Keyboard shortcuts">
      <div className="shortcut-sheet">
        {[["Prompt", promptKeys] as const, ...groups].map(([name, entries]) => (
          <section key={name}>
            <h3 className="section-label">{name}</h3>
            {entries.map(({ label, shortcut = "" }) => (
              <p key={label} className="row">
                <span className="grow truncate">{label.replace("…", "")}</span>
                <kbd>{formatShortcut(shortcut)}</kbd>
              </p>
            ))}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
