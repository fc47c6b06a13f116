import { ArrowUpRight, ChevronRight, Undo2 } from "lucide-react";
import { useState } from "react";
import type { Params } from "../../src-engine/protocol/methods.ts";
import type { FileChange, Run } from "../../src-engine/protocol/runs.ts";
import { Diff, DiffCount } from "../code/diff.tsx";
import type { DiffLine } from "../code/hunks.ts";
import { jumpTo, useChat } from "../state/chat.ts";
import { engine } from "../state/engine.ts";
import { openFile } from "../state/files.ts";
import { useQuery } from "../state/query.ts";
import { attempt } from "../state/toasts.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { FilePath } from "../ui/file-path.tsx";
import { Badge, Loaded } from "../ui/status.tsx";
import { TextForm } from "../ui/text-form.tsx";
import { showRevertResult } from "./revert-result.ts";

interface Place {
  run: Run;
  sessionId: string;
}

export function revert(what: Params<"review.revert">): void {
  void attempt(engine.call("review.revert", what).then(showRevertResult));
}

function sendComment(run: Run, path: string, line: DiffLine, comment: string): Promise<unknown> {
  const where = line.sign === "-" ? `the removed line ${line.number} of \`${path}\`` : `\`${path}:${line.number}\``;
  jumpTo("end");
  // The comment starts a run of its own, and the user is not done with this one.
  const text = `About ${where}:\n> ${line.text.trim().slice(0, 300)}\n\n${comment}`;
  return engine
    .call("session.prompt", { sessionId: run.sessionId, text })
    .then(() => useChat.setState({ reviewRunId: run.id }));
}

function FileHunks({ run, sessionId, path }: Place & { path: string }) {
  const place = { runId: run.id, sessionId, path };
  const query = useQuery("review.diff", place, (event) => event.type === "review.changed" && event.runId === run.id);
  return (
    <Loaded query={query}>
      {(hunks) => (
        <Diff
          path={path}
          hunks={hunks}
          hunkActions={
            hunks.length < 2
              ? undefined
              : (hunk) => (
                  // After a revert the hunks are numbered anew, so a double click would take two.
                  <Button small variant="ghost" onClick={({ detail }) => detail < 2 && revert({ ...place, hunk })}>
                    Revert hunk
                  </Button>
                )
          }
          comment={(line, close) => (
            <TextForm
              label="Comment for the agent"
              verb="Send"
              onCancel={close}
              onSubmit={(text) => void attempt(sendComment(run, path, line, text).then(close))}
            />
          )}
        />
      )}
    </Loaded>
  );
}

export function FileReview({ run, sessionId, file, startsOpen }: Place & { file: FileChange; startsOpen: boolean }) {
  const { path, kind, binary, reverted } = file;
  const [toggled, setOpen] = useState<boolean>();
  const hasDiff = !binary && !reverted;
  const open = hasDiff && (toggled ?? startsOpen);
  return (
    <div className="review-file" role="group" aria-label={path}>
      <div className="row">
        <button type="button" className="row grow" aria-expanded={open} onClick={() => setOpen(!open)}>
          <ChevronRight className="chevron" visibility={hasDiff ? undefined : "hidden"} />
          <FilePath path={path} className={reverted ? "faint" : ""} />
          {file.protected && <Badge tone="red">protected</Badge>}
          {reverted ? (
            <Badge>reverted</Badge>
          ) : (
            kind !== "modified" && <Badge>{kind === "added" ? "new" : "deleted"}</Badge>
          )}
          {binary && <Badge>binary</Badge>}
        </button>
        {hasDiff && kind !== "deleted" && (
          <IconButton
            small
            className="on-hover"
            icon={ArrowUpRight}
            label={`Open ${path} in the editor`}
            onClick={() => openFile(path)}
          />
        )}
        {hasDiff && <DiffCount {...file} />}
        {!reverted && (
          <IconButton
            small
            icon={Undo2}
            label={`Revert ${path}`}
            onClick={() => revert({ runId: run.id, sessionId, path })}
          />
        )}
      </div>
      {open && <FileHunks run={run} sessionId={sessionId} path={path} />}
    </div>
  );
}
