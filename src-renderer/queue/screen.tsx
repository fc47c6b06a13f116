import { ListOrdered } from "lucide-react";
import type { Screen } from "../shell/screen-type.ts";
import { Badge } from "../ui/status.tsx";
import { useQueue } from "./use-queue.ts";

function OpenGoals() {
  const count = useQueue().data?.jobs.filter(({ endedAt }) => endedAt === null).length;
  return count ? <Badge>{count}</Badge> : null;
}

export default {
  id: "queue",
  label: "Queue",
  icon: ListOrdered,
  place: "sidebar",
  order: 20,
  Badge: OpenGoals,
  load: () => import("./queue.tsx"),
} satisfies Screen;
