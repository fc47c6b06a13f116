// What the open project's config, agents and providers offer.
import { create } from "zustand";
import type { Mode } from "../../src-engine/protocol/chat.ts";
import { messageOf } from "../../src-engine/protocol/errors.ts";
import type { Agent, Library } from "../../src-engine/protocol/library.ts";
import type { Result } from "../../src-engine/protocol/methods.ts";
import { engine } from "./engine.ts";
import { applyTheme } from "./theme.ts";
import { currentSession, useWorkspace } from "./workspace.ts";

interface Setup {
  library?: Library;
  config?: Result<"config.get">;
  models?: Result<"model.list">;
  trust?: Result<"trust.get">;
  /** Why the config could not be read. */
  error?: string;
}

export const useSetup = create<Setup>(() => ({}));

let round = 0;

export function refreshSetup(): void {
  const projectId = useWorkspace.getState().projectId ?? undefined;
  const mine = ++round;
  const set = (change: Setup): void => void (mine === round && useSetup.setState(change));
  Promise.all([
    engine.call("config.get", { projectId }).then((config) => {
      applyTheme(config.settings.theme);
      set({ config, error: undefined });
    }),
    engine.call("library.get", { projectId }).then((library) => set({ library })),
    projectId && engine.call("trust.get", { projectId }).then((trust) => set({ trust })),
    engine.call("model.list", { projectId }).then((models) => set({ models })),
  ]).catch((error: unknown) => set({ error: messageOf(error) }));
}

export function startSetup(): void {
  useWorkspace.subscribe((now, before) => {
    if (now.ready && (!before.ready || now.projectId !== before.projectId)) {
      useSetup.setState({ trust: undefined });
      refreshSetup();
    }
  });
  engine.subscribe((event) => {
    if (event.type === "config.changed" || event.type === "providers.changed") refreshSetup();
  });
}

export function useAgent(name: string): Agent | undefined {
  return useSetup((setup) => setup.library?.agents.find((agent) => agent.name === name));
}

/** What the next prompt will run with. */
export function useChoices(): { agent: string; model: string | null; mode: Mode } {
  const agent = useWorkspace((state) => (currentSession(state) ?? state.choices).agent) ?? "build";
  const model = useWorkspace((state) => (currentSession(state) ?? state.choices).model);
  const mode = useWorkspace((state) => (currentSession(state) ?? state.choices).mode);
  const agentModel = useAgent(agent)?.model;
  const { config, models } = useSetup();
  return { agent, model: model ?? agentModel ?? models?.default ?? null, mode: mode ?? config?.settings.mode ?? "ask" };
}
