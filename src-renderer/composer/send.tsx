import { ShortcutSheet } from "../shell/shortcut-sheet.tsx";
import { jumpTo } from "../state/chat.ts";
import { addToHistory, draftKey, setDraft } from "../state/drafts.ts";
import type { Draft } from "../state/drafts.ts";
import { engine } from "../state/engine.ts";
import { openPanel, openScreen, showDialog } from "../state/layout.ts";
import { useSetup } from "../state/setup.ts";
import { attempt, useToasts } from "../state/toasts.ts";
import { choose, ensureSession, newChat, useWorkspace } from "../state/workspace.ts";
import { ModelPicker } from "./model-picker.tsx";

/** Commands that the window acts on. Text after `/new`, `/private` or `/plan` is then sent as a prompt. */
export const windowCommands: Record<string, { description: string; prompts?: true; run(rest: string): void }> = {
  new: { description: "Start a new chat", prompts: true, run: () => newChat() },
  private: {
    description: "Start a chat that uses no memory and is not kept",
    prompts: true,
    run: () => newChat({ private: true }),
  },
  plan: {
    description: "Plan first, and change nothing until you approve",
    prompts: true,
    run: () => choose({ mode: "plan" }),
  },
  model: { description: "Choose the model", run: (query) => showDialog(<ModelPicker initialQuery={query} />) },
  agents: { description: "See and edit the agents", run: () => openScreen("agents") },
  diff: { description: "Review what has changed", run: () => openPanel("review") },
  help: { description: "Commands and shortcuts", run: () => showDialog(<ShortcutSheet />) },
};

export function isGoal(text: string): boolean {
  return /^\s*\/goal\s/.test(text);
}

export async function sendPrompt(text: string, { attachments, check, budget }: Partial<Draft> = {}): Promise<void> {
  const dollars = budget?.trim() ? Number(budget.replace(",", ".")) : undefined;
  if (isGoal(text) && dollars !== undefined && !(dollars > 0 && Number.isFinite(dollars)))
    throw new Error("The budget must be a number of dollars above 0, such as 2.5.");
  const terms = isGoal(text) && { checks: check?.trim() ? [check.trim()] : [], budget: dollars };
  const sessionId = await ensureSession();
  jumpTo("end");
  await engine.call("session.prompt", { sessionId, text, attachments, ...terms });
}

/** Empties the composer at once, and fills it again if the engine refuses the prompt. */
export async function sendDraft(draft: Draft): Promise<void> {
  const { attachments } = draft;
  let text = draft.text.trim();
  if (!/^\/private\s/.test(text)) addToHistory(text);
  useToasts.setState({ toasts: [] });
  setDraft(draftKey(), () => ({ text: "", attachments: [], check: "", budget: "" }));

  const [, name = "", rest = ""] = /^\/(\w+)(?:\s+(.*))?$/s.exec(text) ?? [];
  const replaced = useSetup.getState().library?.commands.some((own) => own.name === name && own.source !== "builtin");
  const command = !replaced && Object.hasOwn(windowCommands, name) ? windowCommands[name] : undefined;
  if (command) {
    command.run(rest);
    if (!command.prompts || !rest) return setDraft(draftKey(), () => ({ attachments }));
    text = rest;
  }
  if (await attempt(sendPrompt(text, draft).then(() => true))) return;
  setDraft(draftKey(), (now) => ({
    ...draft,
    text: [text, now.text].filter(Boolean).join("\n"),
    attachments: [...attachments, ...now.attachments],
  }));
}

export function stopSession(): void {
  const { sessionId } = useWorkspace.getState();
  if (sessionId) void attempt(engine.call("session.stop", { sessionId }));
}
