import { ChartColumn } from "lucide-react";
import type { Screen } from "../shell/screen-type.ts";

export default {
  id: "usage",
  label: "Usage",
  icon: ChartColumn,
  place: "status-end",
  order: 80,
  load: () => import("./usage.tsx"),
} satisfies Screen;
