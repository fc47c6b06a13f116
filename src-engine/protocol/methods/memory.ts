import * as z from "zod";
import { method } from "../method.ts";

export interface Note {
  /** Its path in the project's memory folder. */
  file: string;
  summary: string;
  updatedAt: number;
}

/** Docs that agents can search and read, but not change. */
export interface Reference {
  name: string;
  /** A folder or a git URL. */
  from: string;
  folder: string;
  /** The folder is our clone. */
  cloned: boolean;
  source: "user" | "project";
  /** False for a folder that is gone, or a repository that has not been fetched. */
  present: boolean;
}

const projectId = z.string();
const note = z.object({ projectId, file: z.string() });
const reference = z.object({ projectId, name: z.string() });

export const memoryMethods = {
  /** Newest first. With a query, only those that hold its words, best first. */
  "memory.list": method(() => z.object({ projectId, query: z.string().optional() })).returns<{
    folder: string;
    notes: Note[];
  }>(),
  "memory.read": method(() => note).returns<string>(),
  /** `before` is the text that was edited, or null for a new note. If the note is no longer that, nothing is written. */
  "memory.save": method(() => note.extend({ text: z.string(), before: z.string().nullable() })).returns<{
    file: string;
  }>(),
  "memory.delete": method(() => note).returns<void>(),

  "reference.list": method(() => z.object({ projectId })).returns<Reference[]>(),
  /** A relative folder starts from the project's. A git URL is cloned into the home folder. */
  "reference.add": method(() =>
    z.object({
      projectId,
      from: z.string().trim().min(1, "Give a folder or a git URL."),
      name: z.string().optional(),
      layer: z.enum(["user", "project"]).default("user"),
    }),
  ).returns<Reference>(),
  /** Fetches a repository again. */
  "reference.update": method(() => reference).returns<void>(),
  /** Deletes our clone, but never the user's own folder. */
  "reference.remove": method(() => reference).returns<void>(),
};

export type MemoryEvent = { type: "memory.changed"; projectId: string };
