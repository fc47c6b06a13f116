import { ScrollText } from "lucide-react";
import type { Screen } from "../shell/screen-type.ts";

export default {
  id: "audit",
  label: "Audit log",
  icon: ScrollText,
  place: "status-end",
  order: 90,
  load: () => import("./audit-log.tsx"),
} satisfies Screen;
