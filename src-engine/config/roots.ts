// The one table of folders that hold config, agents, commands and skills.
import { join } from "node:path";
import type { Home } from "../support/home.ts";

export interface Root {
  source: "user" | "project";
  path: string;
  dialect: "claude" | "agents" | "bytebarn" | "barn";
}

/** Lowest priority first. */
const folders = [
  [".claude", "claude"],
  [".agents", "agents"],
  [".crew", "bytebarn"],
  [".bytebarn", "bytebarn"],
  [".barn", "barn"],
] as const;

export const configFolderNames: readonly string[] = folders.map(([name]) => name);

export function ownFolder(home: Home, directory: string | null): string {
  return directory === null ? home.dir : join(directory, ".barn");
}

/** Lowest priority first. */
export function searchRoots(home: Home, directory: string | null): Root[] {
  const moved: Record<string, string | undefined> = { ".barn": home.dir, ".bytebarn": home.env["BYTEBARN_HOME"] };
  const user = folders.map(([name, dialect]): Root => ({
    source: "user",
    path: moved[name] || join(home.userDir, name),
    dialect,
  }));
  if (directory === null) return user;
  const project = folders.map(([name, dialect]): Root => ({ source: "project", path: join(directory, name), dialect }));
  // With the user's home as the project, its folders are the user's own.
  return [...user, ...project.filter(({ path }) => !user.some((root) => root.path === path))];
}
