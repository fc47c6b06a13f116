import type { Message } from "../protocol/chat.ts";
import { messageOf } from "../protocol/errors.ts";
import type { ToolSet } from "../tools/toolbox.ts";
import { requireFolder } from "../workspace/workspace.ts";
import { isOpen, runCalls } from "./calls.ts";
import { LoopGuard } from "./loop-guard.ts";
import type { Seat } from "./seat.ts";
import { takeStep } from "./step.ts";
import { ContextWindow } from "./window.ts";

const SUBAGENT_STEPS = 200;
const MOST_CONTINUATIONS = 3;

export type AgentEnd = { status: "done"; text: string } | { status: "failed" | "stopped"; reason: string };

export interface LoopHooks {
  /** Runs before each request, once the transcript is settled. */
  beforeStep?(): void;
  afterReply?(): void;
}

export function wordsOf(message: Message | undefined): string {
  return (
    message?.parts
      .map((part) => (part.type === "text" ? part.text : ""))
      .join("")
      .trim() ?? ""
  );
}

export function stopped(signal: AbortSignal): AgentEnd {
  return { status: "stopped", reason: messageOf(signal.reason) };
}

/** After an interruption: finishes the calls of the last reply, or gives that reply if it had ended the turn. */
async function pickUp(seat: Seat, tools: ToolSet): Promise<Message | undefined> {
  const { messages } = seat.services.store;
  const calling = messages.lastWith(seat.sessionId, "assistant", "tool");
  if (calling?.runId === seat.run.id && calling.parts.some((part) => part.type === "tool" && isOpen(part))) {
    await runCalls(seat, tools, calling, (await seat.model()).vision);
  }
  const [last] = messages.range(seat.sessionId, messages.total(seat.sessionId) - 1);
  const ended = last?.role === "assistant" && last.status === "done" && last.id !== calling?.id;
  return ended && seat.pending.length === 0 ? last : undefined;
}

/** Lets an agent work until it ends its turn. */
export async function runAgent(seat: Seat, tools: ToolSet, hooks: LoopHooks = {}): Promise<AgentEnd> {
  const answered = await pickUp(seat, tools);
  if (answered) return { status: "done", text: wordsOf(answered) };

  const window = new ContextWindow(seat, tools.specs);
  const guard = new LoopGuard();
  const steps = seat.agent.steps ?? (seat.isLead ? Infinity : SUBAGENT_STEPS);
  let cutShort: string[] = [];

  for (let count = 0; ; count++) {
    if (!seat.signal.aborted) seat.run.checkBudget();
    if (seat.signal.aborted) return stopped(seat.signal);
    if (count >= steps) return { status: "failed", reason: `${seat.agent.name} used all of its ${steps} steps.` };
    requireFolder(seat.workspace.origin);
    seat.takePending();
    hooks.beforeStep?.();

    const request = await window.request();
    if (typeof request === "string") return { status: "failed", reason: request };
    const step = await takeStep(seat, tools, request);
    if (!step.ok) {
      if (step.kind === "overflow" && (await window.recover(request.model, step.window))) continue;
      if (seat.signal.aborted) return stopped(seat.signal);
      const advice =
        step.kind === "overflow"
          ? " It cannot be made shorter: send less, or choose a model with a larger window."
          : "";
      return { status: "failed", reason: step.message + advice };
    }
    window.counted(step.usage);
    hooks.afterReply?.();

    if (step.content.some((block) => block.type === "call")) {
      const message = await runCalls(seat, tools, step.message, step.model.vision);
      if (seat.signal.aborted) return stopped(seat.signal);
      window.add(message);
      cutShort = [];
      const verdict = guard.observe(message);
      if (verdict === "stop")
        return { status: "failed", reason: `${seat.agent.name} kept making the same calls with the same results.` };
      if (verdict === "warn") {
        seat.note(
          "warning",
          "The agent is repeating itself.",
          "[Barnraiser] You keep making the same calls with the same results. Try another way, or say what blocks you.",
        );
      }
      continue;
    }

    if (step.stop === "length") {
      if (cutShort.push(wordsOf(step.message)) > MOST_CONTINUATIONS) {
        return { status: "failed", reason: `The reply kept reaching the output limit of ${step.model.ref}.` };
      }
      seat.note(
        "info",
        "The reply reached the output limit, and continues.",
        "[Barnraiser] Your reply hit the output limit. Continue from where it stopped.",
      );
    } else if (seat.pending.length === 0) {
      return { status: "done", text: [...cutShort, wordsOf(step.message)].join("\n") };
    }
  }
}
