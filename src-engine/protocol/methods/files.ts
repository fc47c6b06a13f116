import * as z from "zod";
import { method } from "../method.ts";

export interface FileEntry {
  name: string;
  folder: boolean;
}

export interface FileText {
  /** Without its byte order mark, which a save puts back. */
  text: string;
  /** Of the file's bytes. */
  hash: string;
}

/** Paths of folders end in a separator, except `folder`. */
export interface FolderMatches {
  /** The folder that the typed path names, if it names one. */
  folder: string | null;
  parent: string | null;
  matches: { name: string; path: string }[];
}

const directory = z.string().min(1);
/** Relative to `directory`, or absolute. */
const path = z.string();

export const fileMethods = {
  /** Folders first. This, `file.read` and `file.branch` start a watch that brings `file.changed`. */
  "file.list": method(() => z.object({ directory, path })).returns<FileEntry[]>(),
  "file.read": method(() => z.object({ directory, path })).returns<FileText>(),
  /** Writes only if the file still has this hash, or for null is absent. Gives the new hash, or null if it wrote nothing. */
  "file.save": method(() => z.object({ directory, path, text: z.string(), hash: z.string().nullable() })).returns<
    string | null
  >(),
  /** The best fuzzy matches among the files that are not ignored. */
  "file.find": method(() => z.object({ directory, query: z.string().max(500) })).returns<string[]>(),
  /** The branch, or the start of a detached commit. Null outside a repository. */
  "file.branch": method(() => z.object({ directory })).returns<string | null>(),
  /** Completes a path that is being typed. `~` is the user's home. */
  "folder.browse": method(() => z.object({ typed: z.string() })).returns<FolderMatches>(),
  /** The address at which a file under `directory`, or a server on this machine, can be shown. */
  "preview.open": method(() => z.object({ directory, target: z.string().min(1) })).returns<string>(),
};

export type FileEvent =
  /** Something changed in a folder that was listed or read from. */
  | { type: "file.changed" }
  /** A file that this preview has loaded changed. */
  | { type: "preview.changed"; origin: string };
