// One task, from waiting its turn to its merge. Each stage is stored, so that it can be taken up again after a crash.
import { addAbortListener } from "node:events";
import { setImmediate as breathe } from "node:timers/promises";
import { runAgent } from "../agent/loop.ts";
import { INTERRUPTED, Seat } from "../agent/seat.ts";
import { guardOf } from "../permissions/guards.ts";
import { addCost } from "../protocol/crew.ts";
import { messageOf } from "../protocol/errors.ts";
import { plural } from "../protocol/format.ts";
import type { TaskOutcome } from "../protocol/runs.ts";
import type { TaskRow } from "../store/rows.ts";
import { newId } from "../support/ids.ts";
import { ownTurn } from "../support/turns.ts";
import { SIDE_FILE, type ForkedWorkspace } from "../workspace/forked.ts";
import type { Conflict } from "../workspace/merge.ts";
import { findAgent, type ActiveRun } from "./active-run.ts";
import { describeFailure, runCheck } from "./checks.ts";

/** A task that this one waits for. */
export interface Need {
  name: string;
  find(): TaskRow | undefined;
  settled: Promise<void>;
}

interface Brief {
  prompt: string;
  check?: string | undefined;
}

export interface Ending {
  status: TaskOutcome;
  reason: string | null;
}

const list = (conflicts: Conflict[]): string => conflicts.map(({ path, reason }) => `${path}: ${reason}`).join("\n");

function conflictBrief(conflicts: Conflict[]): string {
  return `[Barnraiser] Your changes are not merged: the project has changed in the same places.
${list(conflicts)}
Your copy now holds the project's newer work as well. Read each file again. Where it has conflict marks, combine both sides so that each keeps its purpose, and remove the marks. Where a ${SIDE_FILE} file lies beside it, that is your side: carry over what is needed, and delete it. Then end your turn.`;
}

/** Makes the rest of a merge that was cut off. */
export async function finishMerge(task: TaskRow, workspace: ForkedWorkspace): Promise<Ending> {
  const conflicts = await workspace.finishMerge(task.merge ?? []);
  return conflicts.length > 0 ? { status: "conflict", reason: list(conflicts) } : { status: "done", reason: null };
}

/** Records how a task ended, and frees its fork unless that holds unmerged work. */
export async function endTask(
  run: Pick<ActiveRun, "services" | "id">,
  task: TaskRow,
  workspace: ForkedWorkspace,
  ending: Ending,
): Promise<TaskRow> {
  const { store, journal, toolbox } = run.services;
  await Promise.all([toolbox.stopJobs(task.sessionId), workspace.settle()]);
  const keptAt = ending.status === "done" ? null : await workspace.keepIfChanged();
  return store.db.transaction(() => {
    if (ending.status === "done") workspace.release();
    // An earlier task of this worker no longer owns the fork.
    store.db.run("UPDATE task SET keptAt = NULL WHERE sessionId = ? AND keptAt IS NOT NULL", task.sessionId);
    const spent = store.tasks
      .select("WHERE sessionId = ? AND id != ?", task.sessionId, task.id)
      .reduce((sum, { cost }) => sum + (cost ?? 0), 0);
    const { cost } = journal.updateSession(task.sessionId, { activity: "idle", updatedAt: Date.now() });
    const ended = store.tasks.update(task.id, {
      ...ending,
      keptAt,
      merge: null,
      endedAt: Date.now(),
      cost: addCost(null, cost && cost - spent),
    });
    const done = ended.files.length > 0 ? `merged ${plural(ended.files.length, "file")}` : "done";
    const label = ending.status === "done" ? done : (ending.reason?.split("\n")[0] ?? ending.status);
    journal.beat(run.id, { type: "left", id: task.sessionId, outcome: ending.status, label });
    return ended;
  });
}

async function awaitNeeds(seat: Seat, run: ActiveRun, needs: Need[]): Promise<Ending | null> {
  const { promise: aborted, resolve } = Promise.withResolvers<unknown>();
  using _ = addAbortListener(seat.signal, resolve);
  for (const { name, find, settled } of needs) {
    seat.show("queued", `waiting for ${find()?.description ?? name}`);
    await Promise.race([settled, aborted]);
    seat.signal.throwIfAborted();
    if (find()?.status !== "done") return { status: "skipped", reason: `Not started, since "${name}" did not finish.` };
  }
  await Promise.race([run.baseline, aborted]);
  return null;
}

function begin(seat: Seat, task: TaskRow, { prompt, check }: Brief, needs: Need[]): void {
  const reports = needs
    .flatMap(({ find }) => find() ?? [])
    .map(({ description, text }) => `<report task=${JSON.stringify(description)}>\n${text}\n</report>`);
  const sections = [
    prompt,
    reports.length > 0 && `These tasks are finished, and their changes are in your copy:\n${reports.join("\n")}`,
    check && `Your work is merged only if this passes: ${check}`,
  ];
  seat.services.store.db.transaction(() => {
    seat.append("user", [{ type: "text", id: newId(), text: sections.filter(Boolean).join("\n\n") }]);
    seat.services.store.tasks.update(task.id, { status: "working", startedAt: Date.now() });
  });
}

async function work(
  run: ActiveRun,
  seat: Seat,
  workspace: ForkedWorkspace,
  { id, description }: TaskRow,
  check: string | undefined,
): Promise<Ending> {
  const { store, toolbox } = run.services;
  const { agent, session } = seat;
  const tools = await toolbox.open({
    agent,
    session,
    setup: run.setup,
    attended: run.attended,
    subagent: true,
    extra: [],
  });
  const beforeStep = (): void =>
    workspace.news.splice(0).forEach((text) => seat.note("info", text, `[Barnraiser] ${text}`));
  /** False when the worker has had all of its tries. */
  const sendBack = (text: string, forModel: string): boolean =>
    store.db.transaction(() => {
      const { rounds } = store.tasks.get(id);
      if (rounds >= run.setup.settings.goal.rounds) return false;
      store.tasks.update(id, { rounds: rounds + 1, status: "working", merge: null, files: [] });
      seat.note("warning", text, forModel);
      return true;
    });
  workspace.foresight = {
    writes: seat.mayChange && run.row.kind === "goal",
    isQuiet: () => !toolbox.shell.jobs().some(({ sessionId }) => sessionId === seat.sessionId),
  };
  let permitted = false;

  for (;;) {
    const end = await runAgent(seat, tools, { beforeStep });
    if (end.status !== "done") return end;
    store.tasks.update(id, { text: end.text });

    if (check) {
      seat.show("checking", check);
      const refusal = permitted ? null : await toolbox.permitCommand(check, seat.toolContext());
      seat.signal.throwIfAborted();
      if (refusal) {
        run.countRefusal();
        return { status: "failed", reason: `Its check could not run. ${refusal}` };
      }
      permitted = true;
      const result = await runCheck(seat, workspace, check);
      seat.signal.throwIfAborted();
      if (!result?.passed) {
        const failure = describeFailure({ command: check, output: result?.output ?? "" });
        if (
          sendBack(
            `The check failed: ${check}`,
            `[Barnraiser] Your check fails. Fix the cause, then end your turn.\n${failure}`,
          )
        )
          continue;
        return { status: "failed", reason: `Its check still fails.\n${failure}` };
      }
    }
    if (seat.pending.length > 0) continue;

    await toolbox.stopJobs(seat.sessionId);
    if (workspace.root !== workspace.origin) seat.show("merging", "merging");
    const result = await workspace.merge({
      carries(path, byFileTool) {
        const guard = guardOf(run.setup, path);
        return guard === null || (guard === "config" && byFileTool);
      },
      planned: (merge) => store.tasks.update(id, { status: "merging", merge, files: merge.map(({ path }) => path) }),
    });
    if ("merged" in result) {
      for (const remark of result.remarks) store.addNote(run.id, "remark", `${description}: ${remark}`);
      return { status: "done", reason: result.remarks.join("\n") || null };
    }
    const paths = result.conflicts.map(({ path }) => path).join(", ");
    if (!sendBack(`The merge conflicts in ${paths}.`, conflictBrief(result.conflicts))) {
      return { status: "conflict", reason: `Could not merge ${paths}.\n${list(result.conflicts)}` };
    }
  }
}

export async function runWorker(
  run: ActiveRun,
  lead: Seat,
  task: TaskRow,
  brief: Brief,
  needs: Need[],
): Promise<TaskRow> {
  const { workspaces, journal } = run.services;
  const { sessionId, description } = task;
  const controller = new AbortController();
  const signal = AbortSignal.any([run.signal, controller.signal]);
  const workspace = await workspaces.forWorker(run.directory, { runId: run.id, sessionId });
  const leadModel = await lead.model();
  const agent = findAgent(run.setup, task.agent);
  const seat = new Seat(run.services, {
    run,
    sessionId,
    agent,
    workspace,
    signal,
    chooseModel: ({ model }) => model ?? leadModel.ref,
  });

  // By the next turn of the event loop, every sibling has its row. All wait for it, so they join in the order of the calls.
  await breathe();
  const after = needs.flatMap(({ find }) => find()?.sessionId ?? []);
  run.join(seat, controller, { description, model: agent.model ?? leadModel.ref, after });
  journal.updateSession(sessionId, { activity: "running" });

  const attempt = async (): Promise<Ending> => {
    if (task.status === "merging") return finishMerge(task, workspace);
    const skipped = await awaitNeeds(seat, run, needs);
    if (skipped) return skipped;
    using _ = await run.slots.acquire(signal);
    await ownTurn();
    if (task.status === "queued") {
      await workspace.catchUp();
      begin(seat, task, brief, needs);
    }
    return await work(run, seat, workspace, task, brief.check?.trim());
  };
  const ending = await attempt().catch((error: unknown): Ending => ({
    status: signal.aborted ? "stopped" : "failed",
    reason: messageOf(error),
  }));
  run.seats.delete(sessionId);
  seat.takePending();
  await workspace.settle();
  if (signal.reason === INTERRUPTED && ending.status === "stopped") throw INTERRUPTED;
  if (ending.status !== "done" && ending.reason)
    seat.note(ending.status === "failed" ? "error" : "warning", ending.reason);
  return endTask(run, task, workspace, ending);
}
