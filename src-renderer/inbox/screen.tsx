import { Inbox } from "lucide-react";
import { useEffect } from "react";
import type { Screen } from "../shell/screen-type.ts";
import { useEngineEvent, useQuery } from "../state/query.ts";
import { engine } from "../state/engine.ts";
import { toast } from "../state/toasts.ts";
import { useWorkspace } from "../state/workspace.ts";
import { Badge } from "../ui/status.tsx";
import { announceDigest } from "./digest.ts";

function Waiting() {
  const questions = useWorkspace((state) => state.questions.length);
  const ended = useQuery("digest.get", {}, ({ type }) => type === "queue.changed").data?.length;
  useEngineEvent((event) => {
    if (event.type === "routine.paused") toast(`The routine "${event.name}" is paused. ${event.reason}`, "warning");
  });
  useEffect(() => {
    const greet = (): void => void engine.call("digest.get", {}).then(announceDigest, () => {});
    greet();
    addEventListener("focus", greet);
    return () => removeEventListener("focus", greet);
  }, []);
  if (questions > 0) return <Badge tone="amber">{questions}</Badge>;
  return ended ? <Badge>{ended}</Badge> : null;
}

export default {
  id: "inbox",
  label: "Needs you",
  icon: Inbox,
  place: "sidebar",
  order: 10,
  Badge: Waiting,
  load: () => import("./inbox.tsx"),
} satisfies Screen;
