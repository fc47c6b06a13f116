import { ChevronsUpDown, FileDiff, GitCommitHorizontal, Redo2, Undo2 } from "lucide-react";
import { useState } from "react";
import { plural } from "../../src-engine/protocol/format.ts";
import type { Review, Run } from "../../src-engine/protocol/runs.ts";
import { DiffCount } from "../code/diff.tsx";
import { AgentAvatar } from "../shell/agent-avatar.tsx";
import { useChat } from "../state/chat.ts";
import { engine } from "../state/engine.ts";
import { useQuery } from "../state/query.ts";
import { attempt, toast } from "../state/toasts.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Menu } from "../ui/menu.tsx";
import { Empty, Loaded, Loading } from "../ui/status.tsx";
import { formatMoment } from "../ui/time.ts";
import { FileReview, revert } from "./file-review.tsx";
import { Checks, OutcomeBadge } from "./outcome.tsx";
import { showRevertResult } from "./revert-result.ts";
import "./review.css";

const RUNS_IN_MENU = 30;
const FILES_AT_A_TIME = 100;
/** A review this small opens with its diffs showing. */
const SMALL_REVIEW = 8;

function AgentChanges({ run, agent, startsOpen }: { run: Run; agent: Review["agents"][number]; startsOpen: boolean }) {
  const [limit, setLimit] = useState(FILES_AT_A_TIME);
  const live = agent.files.filter(({ reverted }) => !reverted);
  const sum = (key: "additions" | "deletions"): number => live.reduce((total, file) => total + file[key], 0);
  return (
    <section className="review-agent" aria-label={`${agent.agent}: ${agent.description}`}>
      <header className="row">
        <AgentAvatar agent={agent.agent} />
        <h3>{agent.agent}</h3>
        <span className="grow truncate faint">{agent.description}</span>
        <DiffCount additions={sum("additions")} deletions={sum("deletions")} />
        <IconButton
          small
          icon={Undo2}
          label="Revert this agent's changes"
          disabled={live.length === 0}
          onClick={() => revert({ runId: run.id, sessionId: agent.sessionId })}
        />
      </header>
      {agent.files.slice(0, limit).map((file) => (
        <FileReview key={file.path} run={run} sessionId={agent.sessionId} file={file} startsOpen={startsOpen} />
      ))}
      {agent.files.length > limit && (
        <Button small variant="ghost" onClick={() => setLimit(limit + FILES_AT_A_TIME)}>
          Show more ({agent.files.length - limit} files left)
        </Button>
      )}
    </section>
  );
}

function CommitForm({ runId, onClose }: { runId: string; onClose(): void }) {
  const draft = useQuery("review.draftCommit", { runId });
  const [typed, setTyped] = useState<string>();
  const [busy, setBusy] = useState(false);
  const message = typed ?? draft.data?.message ?? "";
  async function commit(): Promise<void> {
    setBusy(true);
    const result = await attempt(engine.call("review.commit", { runId, message }));
    setBusy(false);
    if (!result) return;
    toast(`Committed ${result.commit.slice(0, 7)}.`);
    onClose();
  }
  return (
    <footer className="review-footer text-form">
      <textarea
        className="input"
        aria-label="Commit message"
        autoFocus
        value={message}
        onChange={(event) => setTyped(event.target.value)}
        placeholder={draft.error ? "Write a commit message" : "Drafting a message…"}
      />
      <div className="dialog-actions">
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" disabled={busy || !message.trim()} onClick={() => void commit()}>
          Commit
        </Button>
      </div>
    </footer>
  );
}

function Changes({ review: { run, agents, checks, notCovered, canRedo, canCommit } }: { review: Review }) {
  const [committing, setCommitting] = useState(false);
  const runId = run.id;
  const files = agents.flatMap((agent) => agent.files);
  const live = new Set(files.filter(({ reverted }) => !reverted).map(({ path }) => path)).size;
  const redo = (): void =>
    void attempt(engine.call("review.redo", { runId }).then((result) => showRevertResult(result, "Restored")));
  return (
    <>
      <div className="scroll review">
        {checks.length > 0 && (
          <div className="review-checks">
            <Checks scope={`review:${runId}`} checks={checks} />
          </div>
        )}

        {agents
          .filter((agent) => agent.files.length > 0)
          .map((agent) => (
            <AgentChanges key={agent.sessionId} run={run} agent={agent} startsOpen={files.length <= SMALL_REVIEW} />
          ))}
        {files.length === 0 && (
          <Empty icon={FileDiff} title="No changes">
            {run.status === "running" ? "Files appear here as they change." : "This run changed no file."}
          </Empty>
        )}
        {notCovered.length > 0 && (
          <section className="review-limits small faint">
            <h3>Not shown here, and not undone by a revert</h3>
            {notCovered.map((text) => (
              <p key={text}>{text}</p>
            ))}
          </section>
        )}
      </div>
      {committing ? (
        <CommitForm runId={runId} onClose={() => setCommitting(false)} />
      ) : (
        files.length > 0 && (
          <footer className="review-footer row">
            <span className="grow truncate faint">{plural(live, "file")}</span>
            {canRedo && <IconButton icon={Redo2} label="Undo the last revert" onClick={redo} />}
            <Button icon={Undo2} disabled={live === 0} onClick={() => revert({ runId })}>
              Revert all
            </Button>
            {canCommit && (
              <Button
                variant="primary"
                icon={GitCommitHorizontal}
                disabled={live === 0}
                onClick={() => setCommitting(true)}
              >
                Commit…
              </Button>
            )}
          </footer>
        )
      )}
    </>
  );
}

function RunReview({ run: { id: runId, status } }: { run: Run }) {
  const query = useQuery("review.get", { runId }, (event) =>
    event.type === "run.updated"
      ? event.run.id === runId && event.run.status !== status
      : event.type === "review.changed" && event.runId === runId,
  );
  return <Loaded query={query}>{(review) => <Changes review={review} />}</Loaded>;
}

export default function ReviewPanel() {
  const runs = useChat((chat) => chat.runs);
  const loading = useChat(({ view, loaded }) => view.sessionId !== "" && !loaded);
  const run = useChat((chat) => chat.runs.find(({ id }) => id === chat.reviewRunId) ?? chat.runs.at(-1));
  if (!run)
    return loading ? (
      <Loading />
    ) : (
      <Empty icon={FileDiff} title="Nothing to review yet">
        What agents change shows here, to read, revert or commit.
      </Empty>
    );
  const items = runs
    .slice(-RUNS_IN_MENU)
    .reverse()
    .map(({ id, prompt, startedAt, status }) => ({
      label: prompt.slice(0, 60),
      detail: `${formatMoment(startedAt)} · ${status}`,
      checked: id === run.id,
      run: () => useChat.setState({ reviewRunId: id }),
    }));
  return (
    <>
      <div className="bar review-run">
        <Menu
          button={{
            title: "Choose a run",
            children: (
              <>
                <span className="truncate">{run.prompt.slice(0, 200)}</span>
                <ChevronsUpDown />
              </>
            ),
          }}
          items={items}
        />
        <OutcomeBadge outcome={run.status} />
      </div>
      <RunReview key={run.id} run={run} />
    </>
  );
}
