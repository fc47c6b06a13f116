import type { Setup } from "../../config/setup.ts";
import { BarnError } from "../../protocol/errors.ts";
import { projectPath, type Services } from "../services.ts";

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
