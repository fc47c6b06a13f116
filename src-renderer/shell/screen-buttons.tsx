import { closeScreen, openScreen, useView } from "../state/layout.ts";
import { formatShortcut } from "../ui/keys.ts";
import type { Screen } from "./screen-type.ts";
import { screens } from "./screens.ts";

export function ScreenButtons({ place }: { place: Screen["place"] }) {
  const open = useView((view) => view.screen);
  return screens
    .filter((screen) => screen.place === place)
    .map(({ id, label, icon: Icon, shortcut, Badge }) => (
      <button
        key={id}
        type="button"
        className={place === "sidebar" ? "list-row" : "button ghost small"}
        aria-current={id === open}
        title={shortcut && formatShortcut(shortcut)}
        onClick={() => (id === open && place !== "sidebar" ? closeScreen() : openScreen(id))}
      >
        <Icon />
        <span className="grow truncate">{label}</span>
        {Badge && <Badge />}
      </button>
    ));
}
