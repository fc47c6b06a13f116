import { Globe, SquareTerminal } from "lucide-react";
import { useState } from "react";
import type { Job } from "../../src-engine/protocol/methods/tools.ts";
import { Output } from "../code/output.tsx";
import { engine } from "../state/engine.ts";
import { openPreview } from "../state/files.ts";
import { useEngineEvent, useQuery } from "../state/query.ts";
import { attempt } from "../state/toasts.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Badge, Empty, Loaded } from "../ui/status.tsx";
import { useJobs } from "./use-jobs.ts";
import "./jobs.css";

function JobCard({ job: { id: jobId, command, status, exitCode } }: { job: Job }) {
  const stored = useQuery("job.output", { jobId });
  const [tail, setTail] = useState<string>();
  useEngineEvent((event) => event.type === "job.output" && event.jobId === jobId && setTail(event.tail));
  const output = tail ?? stored.data ?? stored.error;
  const address = /http:\/\/(localhost|127\.0\.0\.1):\d+/.exec(`${stored.data} ${tail}`)?.[0];
  const running = status === "running";
  return (
    <section className="card job" aria-label={command}>
      <header className="row">
        <code className="grow truncate" title={command}>
          {command}
        </code>
        <Badge tone={running ? "green" : status === "exited" && exitCode !== 0 ? "red" : "neutral"}>
          {status === "exited" ? `exit ${exitCode}` : status}
        </Badge>
        {running && address && (
          <IconButton small icon={Globe} label={`Preview ${address}`} onClick={() => void openPreview(address)} />
        )}
        {running && (
          <Button small onClick={() => void attempt(engine.call("job.stop", { jobId }))}>
            Stop
          </Button>
        )}
      </header>
      <Output text={output || "No output yet."} follow />
    </section>
  );
}

export default function JobsPanel() {
  return (
    <Loaded query={useJobs()}>
      {(jobs) =>
        jobs.length === 0 ? (
          <Empty icon={SquareTerminal} title="No background jobs">
            When an agent starts a dev server or a watcher, you can read and stop it here.
          </Empty>
        ) : (
          <div className="scroll jobs">
            {jobs.toReversed().map((job) => (
              <JobCard key={job.id} job={job} />
            ))}
          </div>
        )
      }
    </Loaded>
  );
}
