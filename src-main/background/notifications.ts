import { Notification } from "electron";
import type { Client } from "../../src-engine/protocol/client.ts";
import type { Request } from "../../src-engine/protocol/desktop.ts";
import { plural } from "../../src-engine/protocol/format.ts";
import type { Question } from "../../src-engine/protocol/questions.ts";
import type { Run } from "../../src-engine/protocol/runs.ts";
import { askPage, currentWindow } from "../window.ts";

const BODY_LENGTH = 200;

function gistOf(question: Question): string {
  if (question.kind === "permission") return question.command ?? question.title;
  return question.kind === "choice" ? question.question : "A plan is ready for you to approve.";
}

function headlineOf({ kind, status, refusals }: Run): string {
  const outcome = kind === "goal" ? `Goal ${status}` : status.charAt(0).toUpperCase() + status.slice(1);
  return refusals > 0 ? `${outcome}, with ${plural(refusals, "refusal")}` : outcome;
}

/** Tells a user who is looking elsewhere that a run has ended or needs them. A click opens its chat. */
export function startNotifications(engine: Client, isWanted: () => boolean): void {
  /** One for each chat. Held here, since one that has been collected no longer hears its click. */
  const shown = new Map<string, Notification>();
  /** Only this engine's runs write messages here; a run in a terminal speaks for itself. */
  const ownRuns = new Set<string>();

  /** The system keeps a history of notifications, so these chats' words are left out. */
  const privateChats = new Set<string>();

  function notify(key: string, title: string, text: string, request: Request): void {
    if (!isWanted() || currentWindow()?.isFocused()) return;
    // Linux notification servers read the body as markup.
    const short = privateChats.has(key) ? "In a private chat" : text.slice(0, BODY_LENGTH);
    const body = process.platform === "linux" ? short.replaceAll("&", "&amp;").replaceAll("<", "&lt;") : short;
    shown.get(key)?.close();
    const notification = new Notification({ title, body });
    notification.on("click", () => askPage(request));
    shown.set(key, notification);
    notification.show();
  }

  engine.subscribe((event) => {
    if (event.type === "message.updated") ownRuns.add(event.message.runId);
    else if (event.type === "session.updated" && event.session.private) privateChats.add(event.session.id);
    else if (event.type === "question.asked") {
      const { agent, rootId } = event.question;
      notify(rootId, `${agent} needs you`, gistOf(event.question), { type: "session", sessionId: rootId });
    } else if (event.type === "run.updated" && event.run.endedAt !== null && ownRuns.delete(event.run.id)) {
      const { sessionId, prompt, reason, status } = event.run;
      notify(sessionId, headlineOf(event.run), status === "failed" && reason ? reason : prompt, {
        type: "session",
        sessionId,
      });
    } else if (event.type === "routine.paused") {
      notify(event.name, `The routine "${event.name}" is paused`, event.reason, {
        type: "command",
        id: "screen-inbox",
      });
    }
  });
}
