import type { Message } from "../../src-engine/protocol/chat.ts";
import { showRevertResult } from "../review/revert-result.ts";
import { jumpTo, PAGE_SIZE, useChat } from "../state/chat.ts";
import { draftKey, setDraft } from "../state/drafts.ts";
import { engine } from "../state/engine.ts";
import { closeDialog, showDialog } from "../state/layout.ts";
import { attempt } from "../state/toasts.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { textOf } from "./rows.ts";

async function filesChangedSince({ runId }: Message): Promise<string[]> {
  const { runs } = useChat.getState();
  const later = runs.slice(
    Math.max(
      0,
      runs.findIndex(({ id }) => id === runId),
    ),
  );
  const reviews = await Promise.all(later.map(({ id }) => engine.call("review.get", { runId: id })));
  const files = reviews.flatMap(({ agents }) => agents.flatMap((agent) => agent.files));
  return [...new Set(files.filter(({ reverted }) => !reverted).map(({ path }) => path))];
}

/** Lets the user say whether files go back too, if any have changed since this prompt. */
async function askAboutFiles(prompt: Message, proceed: (rewindFiles: boolean) => Promise<void>): Promise<void> {
  const paths = await filesChangedSince(prompt);
  if (paths.length === 0) return proceed(false);
  const answer = (rewindFiles: boolean): void => {
    closeDialog();
    void attempt(proceed(rewindFiles));
  };
  showDialog(
    <Dialog title="Rewind the files too?">
      <p className="muted">Agents have changed these since that prompt. Your own edits are kept either way.</p>
      <ul className="mono">
        {paths.slice(0, 12).map((path) => (
          <li key={path} className="truncate">
            {path}
          </li>
        ))}
        {paths.length > 12 && <li className="faint">and {paths.length - 12} more</li>}
      </ul>
      <div className="dialog-actions">
        <Button data-autofocus onClick={() => answer(false)}>
          Keep files
        </Button>
        <Button variant="primary" onClick={() => answer(true)}>
          Rewind files
        </Button>
      </div>
    </Dialog>,
  );
}

export function rerun(prompt: Message, text?: string): Promise<void> {
  return askAboutFiles(prompt, async (rewindFiles) => {
    await engine.call("session.rerun", { messageId: prompt.id, text, rewindFiles });
    jumpTo("end");
  });
}

/** Sets the prompt and what follows aside, and puts its text back in the composer. */
export function rewind(prompt: Message): Promise<void> {
  return askAboutFiles(prompt, async (rewindFiles) => {
    showRevertResult(await engine.call("session.rewind", { messageId: prompt.id, rewindFiles }));
    setDraft(draftKey(), ({ text }) => ({ text: [textOf(prompt), text].filter(Boolean).join("\n\n") }));
  });
}

/** Runs again the latest prompt before this index. */
export async function regenerate(before: number = useChat.getState().view.total): Promise<void> {
  const { sessionId } = useChat.getState().view;
  for (let end = before; end > 0; end -= PAGE_SIZE) {
    const from = Math.max(0, end - PAGE_SIZE);
    const { messages } = await engine.call("session.messages", { sessionId, from, count: end - from });
    const prompt = messages.findLast(({ role }) => role === "user");
    if (prompt) return rerun(prompt);
  }
}
