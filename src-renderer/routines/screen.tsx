import { CalendarClock } from "lucide-react";
import type { Screen } from "../shell/screen-type.ts";

export default {
  id: "routines",
  label: "Routines",
  icon: CalendarClock,
  place: "sidebar",
  order: 30,
  load: () => import("./routines.tsx"),
} satisfies Screen;
