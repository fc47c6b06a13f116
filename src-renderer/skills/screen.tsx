import { BookOpen } from "lucide-react";
import type { Screen } from "../shell/screen-type.ts";

export default {
  id: "skills",
  label: "Skills and hooks",
  icon: BookOpen,
  place: "sidebar",
  order: 60,
  load: () => import("./skills.tsx"),
} satisfies Screen;
