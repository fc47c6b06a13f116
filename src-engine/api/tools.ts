import type { toolMethods } from "../protocol/methods/tools.ts";
import { listAudit } from "../store/audit.ts";
import type { Handlers, Services } from "./services.ts";

export default function handlers({ store, toolbox: { shell } }: Services): Handlers<typeof toolMethods> {
  return {
    "job.list": ({ projectId, sessionId }) =>
      shell
        .jobs()
        .filter(
          (job) =>
            (!projectId || job.projectId === projectId) &&
            (!sessionId || [job.sessionId, job.rootId].includes(sessionId)),
        ),
    "job.output": ({ jobId }) => shell.jobOutput(jobId),
    "job.stop": ({ jobId }) => shell.stopJob(jobId),
    "audit.list": (filter) => listAudit(store.db, filter),
  };
}
