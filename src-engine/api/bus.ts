import type { EngineEvent, Publish } from "../protocol/events.ts";
import type { Store } from "../store/store.ts";

export interface Bus {
  publish: Publish;
  subscribe(listener: (event: EngineEvent) => void): () => void;
}

/** Delivers events in this process. Those that another window should show also go to the engines behind those windows. */
export function openBus(store: Store, resident: boolean): Bus {
  const listeners = new Set<(event: EngineEvent) => void>();
  const deliver: Publish = (event) => listeners.forEach((listener) => listener(event));
  /** What was last relayed of each session and run: their counters change at every step, and are not news. */
  const relayed = new Map<string, string>();
  const hasChanged = (id: string, state: string): boolean =>
    relayed.get(id) !== state && Boolean(relayed.set(id, state));

  function travels(event: EngineEvent): boolean {
    if (event.type === "run.updated")
      return hasChanged(event.run.id, event.run.status) && !store.sessions.find(event.run.sessionId)?.private;
    if (event.type === "session.updated") {
      const { id, parentId, title, archived, updatedAt } = event.session;
      return parentId === null && !event.session.private && hasChanged(id, `${updatedAt} ${archived} ${title}`);
    }
    return ["project.updated", "project.forgotten", "session.deleted", "queue.changed", "routine.paused"].includes(
      event.type,
    );
  }

  if (resident) {
    store.relay.listen((event) => {
      deliver(event);
      if (event.type !== "run.updated") return;
      const { id: runId, sessionId } = event.run;
      deliver({ type: "transcript.changed", sessionId, from: 0, total: store.messages.total(sessionId) });
      deliver({ type: "todos.updated", sessionId, todos: store.todos(sessionId) });
      for (const beat of store.beats(runId)) deliver({ type: "crew.beat", runId, beat });
      deliver({ type: "review.changed", runId });
    });
  }

  return {
    publish(event) {
      if (travels(event)) store.relay.send(event);
      deliver(event);
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
