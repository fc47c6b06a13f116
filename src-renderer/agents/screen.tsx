import { Users } from "lucide-react";
import type { Screen } from "../shell/screen-type.ts";

export default {
  id: "agents",
  label: "Agents",
  icon: Users,
  shortcut: "Mod+Shift+A",
  place: "status",
  order: 20,
  load: () => import("./agents.tsx"),
} satisfies Screen;
