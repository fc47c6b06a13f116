import type { EngineEvent } from "../../src-engine/protocol/events.ts";
import type { QueueView } from "../../src-engine/protocol/queue.ts";
import { useQuery, type Query } from "../state/query.ts";
import { useWorkspace } from "../state/workspace.ts";

/** A job that was interrupted changes when its run is resumed and ends. */
export function jobsChanged(event: EngineEvent): boolean {
  return event.type === "queue.changed" || (event.type === "run.updated" && event.run.endedAt !== null);
}

export function useQueue(): Query<QueueView> {
  const projectId = useWorkspace((state) => state.projectId);
  return useQuery("queue.get", projectId ? { projectId } : null, jobsChanged);
}
