// The commands by which a goal is judged. The engine runs them; the model only names them.
import * as z from "zod";
import checksPrompt from "../../assets/tools/checks.md?raw";
import type { Seat } from "../agent/seat.ts";
import type { CheckRow } from "../store/rows.ts";
import { newId } from "../support/ids.ts";
import { success, type Tool, type ToolContext } from "../tools/tool.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { ActiveRun } from "./active-run.ts";

const TIMEOUT_SECONDS = 1800;
const OUTPUT_KEPT = 4000;
const MAX_CHECKS = 20;

/** Runs a command that already has permission. Null if it was stopped. */
export async function runCheck(
  seat: Seat,
  workspace: Workspace,
  command: string,
): Promise<{ passed: boolean; output: string } | null> {
  const context = { ...seat.toolContext(), workspace };
  await workspace.prepareToChange();
  const { status, output } = await workspace.recordCommand(command, () =>
    seat.services.toolbox.runCheck(command, context, { own: true, timeoutSeconds: TIMEOUT_SECONDS }),
  );
  return seat.signal.aborted
    ? null
    : { passed: status === "passed", output: output.slice(-OUTPUT_KEPT).toWellFormed() };
}

export function checksOf({ services, id }: Pick<ActiveRun, "services" | "id">): CheckRow[] {
  return services.store.checks.select("WHERE runId = ? ORDER BY rowid", id);
}

export function pin(run: Pick<ActiveRun, "services" | "id">, command: string, source: CheckRow["source"]): CheckRow {
  const pinned = checksOf(run).find((check) => check.command === command);
  return (
    pinned ??
    run.services.store.checks.insert({
      id: newId(),
      runId: run.id,
      command,
      source,
      passedBefore: null,
      passed: null,
      output: "",
    })
  );
}

/** Runs checks on the user's folder, one at a time, since they often share ports and build folders. */
export async function runChecks(
  run: ActiveRun,
  lead: Seat,
  checks: CheckRow[],
  field: "passedBefore" | "passed",
): Promise<CheckRow[]> {
  const { store, workspaces, journal } = run.services;
  const workspace = workspaces.forLead(run.directory, { runId: run.id, sessionId: run.rootId, source: "check" });
  const results: CheckRow[] = [];
  for (const { id, command } of checks) {
    if (run.signal.aborted) break;
    lead.show("checking", command);
    const result = await runCheck(lead, workspace, command);
    if (result) results.push(store.checks.update(id, { [field]: result.passed, output: result.output }));
    journal.publish({ type: "review.changed", runId: run.id });
  }
  return results;
}

export function describeFailure({ command, output }: Pick<CheckRow, "command" | "output">): string {
  return `$ ${command}\n${output.trim()}`;
}

const input = z.object({ commands: z.array(z.string().trim().min(1)).min(1).max(MAX_CHECKS) });

export function checksTool(run: ActiveRun, lead: Seat): Tool<z.infer<typeof input>> {
  const pinOne = async (command: string, context: ToolContext): Promise<string> => {
    const isPinned = checksOf(run).some((check) => check.command === command);
    const refusal = isPinned ? null : await run.services.toolbox.permitCommand(command, context);
    if (refusal) {
      if (!context.signal.aborted) run.countRefusal();
      return `Not pinned: ${command}\n${refusal}`;
    }
    context.started();
    const pinned = pin(run, command, "model");
    const [check = pinned] = pinned.passedBefore === null ? await runChecks(run, lead, [pinned], "passedBefore") : [];
    context.signal.throwIfAborted();
    if (check.passedBefore) return `Pinned, and passes already, so it cannot prove the goal alone: ${command}`;
    return `Pinned, and fails today:\n${describeFailure({ command, output: check.output.slice(-1000).toWellFormed() })}`;
  };

  return {
    name: "checks",
    description: checksPrompt.trim(),
    input,
    title: ({ commands }) => commands.join(" · "),
    async run({ commands }, context) {
      await run.baseline;
      const lines: string[] = [];
      for (const command of new Set(commands)) lines.push(await pinOne(command, context));
      return success(lines.join("\n\n"));
    },
  };
}
