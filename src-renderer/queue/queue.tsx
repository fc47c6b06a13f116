import { ArrowDown, ArrowUp, ListOrdered, Pause, Play, RotateCw, Square, X } from "lucide-react";
import { useState, type SubmitEvent } from "react";
import type { Mode } from "../../src-engine/protocol/chat.ts";
import type { Job, QueueView } from "../../src-engine/protocol/queue.ts";
import { engine } from "../state/engine.ts";
import { useSetup } from "../state/setup.ts";
import { attempt } from "../state/toasts.ts";
import { useWorkspace } from "../state/workspace.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Page } from "../ui/page.tsx";
import { Empty, Loaded, Notice } from "../ui/status.tsx";
import { JobRow, ModeOptions } from "./job.tsx";
import { useQueue } from "./use-queue.ts";

function GoalForm({ projectId }: { projectId: string }) {
  const settings = useSetup((setup) => setup.config?.settings);
  const [text, setText] = useState("");
  const [chosenMode, setMode] = useState<Mode>();
  const [budget, setBudget] = useState("");
  const mode = chosenMode ?? settings?.mode ?? "ask";

  async function add(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    setText("");
    const added = await attempt(
      engine.call("queue.add", { projectId, text, mode, budget: budget ? Number(budget) : undefined }),
    );
    if (!added) setText(text);
  }

  return (
    <form className="card stack goal-form" onSubmit={(event) => void add(event)}>
      <textarea
        className="input"
        aria-label="Goal"
        placeholder="A goal for later, such as: fix the flaky login test"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <div className="row wrap">
        <select
          className="input"
          aria-label="Mode"
          value={mode}
          onChange={(event) => setMode(event.target.value as Mode)}
        >
          <ModeOptions />
        </select>
        <label className="row muted">
          Budget, $
          <input
            className="input"
            type="number"
            min={0.01}
            step="any"
            placeholder={String(settings?.goal.budget ?? "")}
            value={budget}
            onChange={(event) => setBudget(event.target.value)}
          />
        </label>
        <span className="grow small faint">
          {mode === "ask" && `An unanswered question is refused after ${settings?.routine.question_minutes} min.`}
        </span>
        <Button type="submit" variant="primary" disabled={!text.trim()}>
          Add to the queue
        </Button>
      </div>
    </form>
  );
}

function Actions({ job: { id: jobId, status }, place, last }: { job: Job; place: number; last: number }) {
  const cancel = (): void => void attempt(engine.call("queue.cancel", { jobId }));
  const move = (to: number): void => void attempt(engine.call("queue.move", { jobId, to }));
  if (status === "running") return <IconButton small icon={Square} label="Stop this goal" onClick={cancel} />;
  if (status !== "pending")
    return (
      <IconButton
        small
        icon={RotateCw}
        label="Queue it again"
        onClick={() => void attempt(engine.call("queue.retry", { jobId }))}
      />
    );
  return (
    <>
      <IconButton small icon={ArrowUp} label="Move up" disabled={place === 0} onClick={() => move(place - 1)} />
      <IconButton small icon={ArrowDown} label="Move down" disabled={place === last} onClick={() => move(place + 1)} />
      <IconButton small icon={X} label="Cancel this goal" onClick={cancel} />
    </>
  );
}

function Jobs({ queue: { jobs, paused } }: { queue: QueueView }) {
  if (jobs.length === 0 && !paused) {
    return (
      <Empty icon={ListOrdered} title="Nothing is queued">
        Line up goals and walk away. They run one at a time, and each shows how it really ended.
      </Empty>
    );
  }
  const waiting = jobs.filter(({ status }) => status === "pending");
  return (
    <>
      {paused && (
        <Notice level="warning">
          The queue is paused. A goal that is running will finish, and no other will start.
        </Notice>
      )}
      {[...Map.groupBy(jobs, ({ endedAt }) => (endedAt === null ? "Up next" : "Ended"))].map(([title, own]) => (
        <section key={title} className="stack" aria-label={title}>
          <h2 className="section-label">{title}</h2>
          <ol className="card">
            {own.map((job) => (
              <JobRow key={job.id} job={job}>
                <Actions job={job} place={waiting.indexOf(job)} last={waiting.length - 1} />
              </JobRow>
            ))}
          </ol>
        </section>
      ))}
    </>
  );
}

export default function Queue() {
  const projectId = useWorkspace((state) => state.projectId);
  const query = useQueue();
  const paused = query.data?.paused ?? false;
  if (!projectId) {
    return (
      <Page title="Queue">
        <Empty icon={ListOrdered} title="Open a folder to queue goals for it" />
      </Page>
    );
  }
  const toggle = (
    <Button
      variant="ghost"
      icon={paused ? Play : Pause}
      onClick={() => void attempt(engine.call("queue.pause", { projectId, paused: !paused }))}
    >
      {paused ? "Resume" : "Pause"}
    </Button>
  );
  return (
    <Page title="Queue" actions={toggle}>
      <GoalForm projectId={projectId} />
      <Loaded query={query}>{(queue) => <Jobs queue={queue} />}</Loaded>
    </Page>
  );
}
