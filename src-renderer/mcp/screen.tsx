import { Wrench } from "lucide-react";
import type { Screen } from "../shell/screen-type.ts";

export default {
  id: "tools",
  label: "Tools and MCP",
  icon: Wrench,
  place: "sidebar",
  order: 50,
  load: () => import("./tools.tsx"),
} satisfies Screen;
