import { Settings } from "lucide-react";
import type { Screen } from "../shell/screen-type.ts";

export default {
  id: "settings",
  label: "Settings",
  icon: Settings,
  shortcut: "Mod+,",
  place: "status-end",
  order: 100,
  load: () => import("./settings.tsx"),
} satisfies Screen;
