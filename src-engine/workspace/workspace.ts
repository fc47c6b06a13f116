import { existsSync } from "node:fs";
import { BarnError } from "../protocol/errors.ts";

/** A write would otherwise make a deleted project again, with one file in it. */
export function requireFolder(directory: string): void {
  if (!existsSync(directory))
    throw new BarnError("failed", `The folder ${directory} is gone. Put it back, or open another.`);
}

/** A file's bytes and mode, or null where there is no file. */
export type FileState = { bytes: Buffer; executable: boolean } | null;

/** The files that one agent works on. Tools report their changes here, which is what makes review and undo work. */
export interface Workspace {
  /** The project root for this agent, with links resolved. A worker's moves to its fork at `prepareToChange`. */
  readonly root: string;
  /** The user's own folder. For a worker in a fork it can be read, since dependencies link to it, but not written. */
  readonly origin: string;
  /** Folders outside `root` that commands must be able to read: a fork's git objects. */
  readonly readable: readonly string[];
  /** Rewrites each mention of the user's folder, in a path or a command, to the same place under `root`. */
  translate(text: string): string;
  /** Call once a write, or a command that is not read-only, is permitted. Resolve paths again afterwards. */
  prepareToChange(): Promise<void>;
  /** Runs `write`, which takes the file at this absolute path from `before` to `after`, and records that. */
  recordWrite(path: string, before: FileState, after: FileState, write: () => Promise<void>): Promise<void>;
  /** Called as each request goes out: time in which to get the next snapshot or merge ready. */
  lookAhead(): void;
  /** Runs a command that is not read-only between two snapshots. */
  recordCommand<T>(command: string, run: () => Promise<T>): Promise<T>;
  /** For a command that goes on after `recordCommand`, when its changes can no longer be told from the user's. */
  recordJob(command: string): void;
}
