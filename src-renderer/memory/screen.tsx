import { Brain } from "lucide-react";
import type { Screen } from "../shell/screen-type.ts";

export default {
  id: "memory",
  label: "Memory",
  icon: Brain,
  place: "sidebar",
  order: 40,
  load: () => import("./memory.tsx"),
} satisfies Screen;
