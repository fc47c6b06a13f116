// Fills a yard's store with long chats, which would take minutes to make through a model.
import { fileURLToPath } from "node:url";
import { runnerImport } from "vite";
import type { Yard } from "./yard.ts";

export interface SeededChat {
  title: string;
  length: number;
  text(index: number): string;
}

/** The first chat is the latest. Gives the sessions' ids. */
export async function seedChats(yard: Pick<Yard, "home" | "project">, chats: SeededChat[]) {
  // The store imports its migrations through vite.
  const { module } = await runnerImport<any>(
    fileURLToPath(new URL("../../src-engine/store/store.ts", import.meta.url)),
  );
  const store = new module.Store(yard.home);
  const now = Date.now();
  const projectId = "seeded";
  const directory = yard.project;
  store.db.transaction(() => {
    store.projects.insert({ id: projectId, path: directory, name: "project", openedAt: now });
    for (const [number, { title, length, text }] of chats.entries()) {
      const sessionId = `chat-${number}`;
      const runId = `run-${number}`;
      const shared = { projectId, directory, agent: "build", model: null, cost: null };
      store.sessions.insert({
        ...shared,
        id: sessionId,
        parentId: null,
        title,
        mode: "ask",
        archived: false,
        createdAt: now,
        updatedAt: now - number,
        activity: "idle",
        contextTokens: 0,
        contextWindow: 0,
      });
      store.runs.insert({
        ...shared,
        id: runId,
        sessionId,
        kind: "chat",
        prompt: title,
        status: "done",
        startedAt: now,
        endedAt: now,
        tokens: 0,
        refusals: 0,
        reason: null,
        owner: "",
        budget: null,
        unpricedTokens: 0,
        rounds: 0,
      });
      for (let index = 0; index < length; index++) {
        const id = `${sessionId}-${index}`;
        const parts = [{ type: "text", id: `${id}-text`, text: text(index) }];
        store.messages.append({
          id,
          sessionId,
          runId,
          role: index % 2 ? "assistant" : "user",
          agent: "build",
          model: null,
          status: "done",
          createdAt: now,
          usage: null,
          cost: null,
          parts,
        });
      }
    }
  });
  store.close();
  return chats.map((_, number) => `chat-${number}`);
}
