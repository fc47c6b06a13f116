import type { Job } from "../../src-engine/protocol/methods/tools.ts";
import { useQuery } from "../state/query.ts";
import type { Query } from "../state/query.ts";
import { useWorkspace } from "../state/workspace.ts";

/** The open project's background jobs. */
export function useJobs(): Query<Job[]> {
  const projectId = useWorkspace((state) => state.projectId);
  return useQuery("job.list", projectId ? { projectId } : null, (event) => event.type === "job.updated");
}
