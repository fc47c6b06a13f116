import { Inbox, MessageSquare } from "lucide-react";
import { QuestionCard } from "../questions/question-card.tsx";
import { JobRow } from "../queue/job.tsx";
import { jobsChanged } from "../queue/use-queue.ts";
import { engine } from "../state/engine.ts";
import { useQuery } from "../state/query.ts";
import { attempt } from "../state/toasts.ts";
import { openSession, useWorkspace } from "../state/workspace.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Page } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/status.tsx";
import { summarise } from "./digest.ts";

export default function NeedsYou() {
  const questions = useWorkspace((state) => state.questions);
  const projects = useWorkspace((state) => state.projects);
  const digest = useQuery("digest.get", {}, jobsChanged);
  const nameOf = (projectId: string): string | undefined => projects.find(({ id }) => id === projectId)?.name;

  return (
    <Page title="Needs you">
      {questions.map((question) => (
        <QuestionCard
          key={question.id}
          question={question}
          aside={
            <>
              <span className="figure">{nameOf(question.projectId)}</span>
              <IconButton
                small
                icon={MessageSquare}
                label="Open its chat"
                onClick={() => void openSession(question.rootId)}
              />
            </>
          }
        />
      ))}
      <Loaded query={digest}>
        {(jobs) =>
          jobs.length > 0 ? (
            <section className="stack" aria-label="While you were away">
              <div className="row">
                <h2>While you were away</h2>
                <span className="grow truncate faint">{summarise(jobs)}</span>
                <Button small onClick={() => void attempt(engine.call("digest.dismiss", {}))}>
                  Mark as read
                </Button>
              </div>
              <ol className="card">
                {jobs.map((job) => (
                  <JobRow key={job.id} job={job} place={nameOf(job.projectId)} />
                ))}
              </ol>
            </section>
          ) : (
            questions.length === 0 && (
              <Empty icon={Inbox} title="Nothing needs you">
                Questions from every project, subagent and routine gather here, with what ended while you were away.
              </Empty>
            )
          )
        }
      </Loaded>
    </Page>
  );
}
