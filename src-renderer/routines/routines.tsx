import { CalendarClock, Pause, Pencil, Play, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { modeLabels } from "../../src-engine/protocol/chat.ts";
import { formatCost } from "../../src-engine/protocol/format.ts";
import type { Job, Routine } from "../../src-engine/protocol/queue.ts";
import { JobBadge, JobLinks } from "../queue/job.tsx";
import { jobsChanged } from "../queue/use-queue.ts";
import { engine } from "../state/engine.ts";
import { useQuery } from "../state/query.ts";
import { attempt } from "../state/toasts.ts";
import { useWorkspace } from "../state/workspace.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { confirmThen } from "../ui/dialog.tsx";
import { Page } from "../ui/page.tsx";
import { Badge, Empty, Loaded, Notice } from "../ui/status.tsx";
import { RoutineForm } from "./routine-form.tsx";
import { formatBeside, formatWhen } from "./when.ts";
import "./routines.css";

const RUNS_SHOWN = 3;

function History({ runs }: { runs: Job[] }) {
  const [whole, setWhole] = useState(false);
  const more = runs.length > RUNS_SHOWN && (
    <Button small variant="ghost" onClick={() => setWhole(!whole)}>
      {whole ? "Fewer" : `All ${runs.length}`}
    </Button>
  );
  return (
    <div className="routine-history">
      <table className="table">
        <thead>
          <tr>
            {["Due", "Started", "Finished", "Outcome", "Cost", "Refusals"].map((name) => (
              <th key={name}>{name}</th>
            ))}
            <td>{more}</td>
          </tr>
        </thead>
        <tbody>
          {runs.slice(0, whole ? undefined : RUNS_SHOWN).map((job) => (
            <tr key={job.id}>
              <td>{formatWhen(job.dueAt)}</td>
              <td className="muted">{formatBeside(job.startedAt, job.dueAt)}</td>
              <td className="muted">{job.startedAt !== null && formatBeside(job.endedAt, job.dueAt)}</td>
              <td className="routine-outcome">
                <JobBadge status={job.status} />{" "}
                {job.missed > 0 && <span className="small faint">{job.missed} missed</span>}
                {job.reason && <p className="small faint job-text">{job.reason}</p>}
              </td>
              <td className="muted">{job.cost === null ? "–" : formatCost(job.cost)}</td>
              <td className={job.refusals > 0 ? "amber" : "muted"}>{job.refusals}</td>
              <td>
                <div className="job-actions">
                  <JobLinks job={job} />
                </div>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function RoutineCard({ routine, onEdit }: { routine: Routine; onEdit(): void }) {
  const { id: routineId, name, nextAt, pausedReason, runs } = routine;
  const paused = nextAt === null;
  const remove = (): void =>
    confirmThen(
      { title: `Delete "${name}"?`, text: "Its schedule and history go. Its chats stay.", verb: "Delete" },
      () => engine.call("routine.delete", { routineId }),
    );
  return (
    <section className="card routine" aria-label={name}>
      <div>
        <div className="row">
          <h2 className="truncate">{name}</h2>
          {paused && <Badge tone="amber">Paused</Badge>}
          <span className="grow" />
          <Button
            small
            disabled={runs.some(({ endedAt }) => endedAt === null)}
            onClick={() => void attempt(engine.call("routine.run", { routineId }))}
          >
            Run now
          </Button>
          <div className="job-actions">
            <IconButton
              small
              icon={paused ? Play : Pause}
              label={paused ? "Resume" : "Pause"}
              onClick={() => void attempt(engine.call("routine.pause", { routineId, paused: !paused }))}
            />
            <IconButton small icon={Pencil} label="Edit" onClick={onEdit} />
            <IconButton small icon={Trash2} label="Delete" onClick={remove} />
          </div>
        </div>
        <p className="muted job-text">{routine.prompt}</p>
        <p className="small faint">
          {[
            routine.when,
            !paused && `next ${formatWhen(nextAt)}`,
            modeLabels[routine.mode],
            `up to ${formatCost(routine.budget)}`,
          ]
            .filter(Boolean)
            .join(" · ")}
        </p>
      </div>
      {pausedReason && <Notice level="warning">{pausedReason}</Notice>}
      {runs.length > 0 && <History runs={runs} />}
    </section>
  );
}

export default function Routines() {
  const projectId = useWorkspace((state) => state.projectId);
  const query = useQuery("routine.list", projectId ? { projectId } : null, jobsChanged);
  /** A routine's id, or "new". */
  const [editing, setEditing] = useState<string>();
  const close = (): void => setEditing(undefined);
  if (!projectId) {
    return (
      <Page title="Routines">
        <Empty icon={CalendarClock} title="Open a folder to schedule work in it" />
      </Page>
    );
  }
  const add = (
    <Button icon={Plus} onClick={() => setEditing("new")}>
      New routine
    </Button>
  );
  return (
    <Page title="Routines" actions={add}>
      {editing === "new" && <RoutineForm projectId={projectId} onClose={close} />}
      <Loaded query={query}>
        {(routines) =>
          routines.length === 0 && !editing ? (
            <Empty icon={CalendarClock} title="No routines yet">
              A routine runs a prompt or a goal on a schedule, for as long as Barnraiser is running, even with its
              window closed.
            </Empty>
          ) : (
            routines.map((routine) =>
              routine.id === editing ? (
                <RoutineForm key={routine.id} projectId={projectId} routine={routine} onClose={close} />
              ) : (
                <RoutineCard key={routine.id} routine={routine} onEdit={() => setEditing(routine.id)} />
              ),
            )
          )
        }
      </Loaded>
    </Page>
  );
}
