import { Plug } from "lucide-react";
import type { Screen } from "../shell/screen-type.ts";

export default {
  id: "providers",
  label: "Providers",
  icon: Plug,
  shortcut: "Mod+Shift+P",
  place: "status",
  order: 10,
  load: () => import("./providers.tsx"),
} satisfies Screen;
