// Runs the tool calls of one reply. Those that only look run side by side; those that change things run in order.
import { basename } from "node:path";
import type { Message, ToolPart } from "../protocol/chat.ts";
import type { ToolSet } from "../tools/toolbox.ts";
import { CUT_OFF, NEVER_RAN } from "./history.ts";
import { INTERRUPTED, type Seat } from "./seat.ts";

interface Call {
  part: ToolPart;
  position: number;
  prepared: ReturnType<ToolSet["prepare"]>;
  settle(): void;
}

export const isOpen = (part: ToolPart): boolean => part.status === "pending" || part.status === "running";

/** A task or a pinned check keeps its own records, so after an interruption it carries on where it was. */
export const resumes = (part: ToolPart): boolean => part.tool === "task" || part.tool === "checks";

/** Closes a call that a stop or a crash left open. */
export function settled(part: ToolPart): ToolPart {
  return { ...part, status: "error", output: part.status === "pending" ? NEVER_RAN : CUT_OFF };
}

/** Tasks may wait for each other, so they all start together, in the place of the last one. */
function batches(calls: Call[]): Call[][] {
  const tasks = calls.filter(({ part }) => part.tool === "task");
  const groups: Call[][] = [];
  for (const call of calls.flatMap((each) => (each === tasks.at(-1) ? tasks : tasks.includes(each) ? [] : [each]))) {
    const last = groups.at(-1);
    if (call.prepared.concurrent && last?.[0]?.prepared.concurrent) last.push(call);
    else groups.push([call]);
  }
  return groups;
}

function stageLabel({ tool, title }: ToolPart): string {
  if (tool === "bash") return title;
  return `${tool} ${tool === "read" || tool === "edit" || tool === "write" ? basename(title) : title}`.trim();
}

async function runCall(seat: Seat, message: Message, call: Call, vision: boolean): Promise<void> {
  const { journal } = seat.services;
  const save = (change: Partial<ToolPart>): void => {
    call.part = { ...call.part, ...change };
    journal.savePart(message, call.position, call.part);
  };
  const cutOff = call.part.status === "running" && !call.prepared.concurrent && !resumes(call.part);
  if (cutOff || (seat.signal.aborted && seat.signal.reason !== INTERRUPTED)) return save(settled(call.part));
  if (seat.signal.aborted) return;

  let startedAt = Date.now();
  if (call.part.tool === "task") seat.show("waiting", "waiting for the crew");
  else seat.show("tool", stageLabel(call.part).slice(0, 80).toWellFormed(), call.part.tool);
  const result = await call.prepared.run(
    seat.toolContext({
      partId: call.part.id,
      vision,
      started() {
        startedAt = Date.now();
        if (call.part.status !== "running") save({ status: "running" });
      },
      progress: (output) => journal.showPart(message, { ...call.part, output }),
    }),
  );
  const unfinished = call.part.status === "pending" || resumes(call.part);
  if (seat.signal.reason === INTERRUPTED && unfinished && result.status !== "done") return;
  if (result.status === "refused" && !seat.signal.aborted) seat.run.countRefusal();
  save({ ...result, durationMs: Date.now() - startedAt });
}

/** Gives the message with its results filled in. */
export async function runCalls(seat: Seat, tools: ToolSet, message: Message, vision: boolean): Promise<Message> {
  const calls = message.parts.flatMap((part, position): Call[] => {
    if (part.type !== "tool" || !isOpen(part)) return [];
    const { promise, resolve } = Promise.withResolvers<void>();
    const prepared = tools.prepare({
      type: "call",
      id: part.callId,
      name: part.tool,
      input: part.input,
      invalid: part.invalid,
    });
    const call: Call = { part, position, prepared, settle: resolve };
    seat.calls.set(part.id, {
      tool: part.tool,
      input: part.input,
      settled: promise,
      update(change) {
        call.part = { ...call.part, ...change };
        seat.services.journal.savePart(message, position, call.part);
      },
    });
    return [call];
  });
  try {
    for (const batch of batches(calls)) {
      // No call may still be running when a failure ends the run.
      const ends = await Promise.allSettled(
        batch.map((call) => runCall(seat, message, call, vision).finally(call.settle)),
      );
      for (const end of ends) if (end.status === "rejected") throw end.reason;
    }
  } finally {
    seat.calls.clear();
  }
  const parts = [...message.parts];
  for (const { position, part } of calls) parts[position] = part;
  return { ...message, parts };
}
