import type * as z from "zod";
import type { Configs } from "../config/configs.ts";
import type { Setup } from "../config/setup.ts";
import type { CrewServices } from "../crew/active-run.ts";
import type { Runs } from "../crew/runs.ts";
import { BarnError } from "../protocol/errors.ts";
import type { Method, ResultOf } from "../protocol/method.ts";
import type { Clock } from "../support/clock.ts";
import type { Bus } from "./bus.ts";
import type { Log } from "./log.ts";

/** Everything that a handler may use. */
export interface Services extends CrewServices, Bus {
  configs: Configs;
  runs: Runs;
  clock: Clock;
  /** Aborted as soon as the engine begins to close. */
  closing: AbortSignal;
  /** Whether the host is long-lived. */
  resident: boolean;
  /** Whether this engine uses no project memory, and keeps no chat. */
  stateless: boolean;
  log: Log;
  /** Registers clean-up for when the engine closes, after its runs have ended. */
  onClose(dispose: () => void | Promise<void>): void;
}

/** A handler for each method of one group. */
export type Handlers<Group extends Record<string, Method<z.ZodType, unknown>>> = {
  [Name in keyof Group]: (
    input: z.output<Group[Name]["input"]>,
  ) => ResultOf<Group[Name]> | Promise<ResultOf<Group[Name]>>;
};

export function projectPath({ store }: Pick<Services, "store">, projectId: string): string {
  const project = store.projects.find(projectId);
  if (!project) throw new BarnError("usage", `There is no project ${projectId}.`);
  return project.path;
}

export function setupFor(services: Services, projectId: string | undefined): Promise<Setup> {
  return services.configs.load(projectId === undefined ? null : projectPath(services, projectId));
}

/** The project's folder, or null for the user's layer. */
export function layerDirectory(
  services: Services,
  { layer, projectId }: { layer: "user" | "project"; projectId?: string },
): string | null {
  if (layer === "user") return null;
  if (projectId === undefined) throw new BarnError("usage", "Open a project to change its config.");
  return projectPath(services, projectId);
}
