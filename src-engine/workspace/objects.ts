// Git's loose objects, read and written without starting git: an edit then costs a hash and one small file.
import { createHash, randomUUID } from "node:crypto";
import { mkdir, readFile, rename, utimes, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { deflate, inflate } from "node:zlib";
import { BarnError } from "../protocol/errors.ts";
import type { Version } from "../store/rows.ts";

export const FILE = "100644";
export const EXECUTABLE = "100755";
export const LINK = "120000";

export const modeOf = (version: string): string => version.slice(0, 6);
export const idOf = (version: string): string => version.slice(7);

export class Objects {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  #path(id: string): string {
    return join(this.folder, id.slice(0, 2), id.slice(2));
  }

  async put(type: "blob" | "commit", bytes: Buffer): Promise<string> {
    const header = Buffer.from(`${type} ${bytes.length}\0`);
    const id = createHash("sha1").update(header).update(bytes).digest("hex");
    const path = this.#path(id);
    try {
      // A fresh time keeps an existing object from being pruned before its new use is recorded.
      await utimes(path, new Date(), new Date());
    } catch {
      const [packed] = await Promise.all([
        promisify(deflate)(Buffer.concat([header, bytes]), { level: 1 }),
        mkdir(dirname(path), { recursive: true }),
      ]);
      const temporary = join(dirname(path), `tmp_obj_${randomUUID()}`);
      await writeFile(temporary, packed);
      await rename(temporary, path);
    }
    return id;
  }

  async version(mode: string, bytes: Buffer): Promise<string> {
    return `${mode} ${await this.put("blob", bytes)}`;
  }

  /** No file reads as no bytes. A missing object is an error, and never an empty file. */
  async bytes(version: Version): Promise<Buffer> {
    if (version === null) return Buffer.alloc(0);
    try {
      const raw = await promisify(inflate)(await readFile(this.#path(idOf(version))));
      return raw.subarray(raw.indexOf(0) + 1);
    } catch {
      throw new BarnError("failed", `Its saved copy is missing from ${dirname(this.folder)}.`);
    }
  }
}
