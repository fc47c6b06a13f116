import { Check } from "lucide-react";
import type { LucideIcon } from "lucide-react";
import type { KeyboardEvent } from "react";
import type { ButtonProps } from "./button.tsx";
import { formatShortcut, stepIndex } from "./keys.ts";
import { Popover } from "./popover.tsx";

export interface MenuItem {
  label: string;
  detail?: string;
  icon?: LucideIcon;
  shortcut?: string;
  /** Makes it one of a set of choices. */
  checked?: boolean;
  danger?: boolean;
  run(): void;
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const buttons = [...event.currentTarget.querySelectorAll("button")];
  const next = stepIndex(event.key, buttons.indexOf(event.target as HTMLButtonElement), buttons.length);
  if (next === null) return;
  event.preventDefault();
  event.stopPropagation();
  buttons[next]?.focus();
}

export function Menu({ button, items }: { button: ButtonProps; items: (MenuItem | "line")[] }) {
  return (
    <Popover button={{ "aria-haspopup": "menu", ...button }}>
      {(close) => (
        <div className="menu" role="menu" aria-label={button["aria-label"]} onKeyDown={moveFocus}>
          {items.map((item, index) =>
            item === "line" ? (
              <hr key={index} />
            ) : (
              <button
                key={index}
                type="button"
                className={item.danger ? "list-row danger" : "list-row"}
                role={item.checked === undefined ? "menuitem" : "menuitemradio"}
                aria-checked={item.checked}
                onPointerMove={(event) => event.currentTarget.focus()}
                onClick={() => {
                  close();
                  item.run();
                }}
              >
                {item.icon && <item.icon />}
                <span className="grow">
                  {item.label}
                  {item.detail && <span className="menu-detail truncate">{item.detail}</span>}
                </span>
                {item.shortcut && <kbd>{formatShortcut(item.shortcut)}</kbd>}
                {item.checked && <Check />}
              </button>
            ),
          )}
        </div>
      )}
    </Popover>
  );
}
