// Git's loose objects, read and written without starting git: an edit then costs a hash and one small file.
import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, renameSync, utimesSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { deflate, deflateSync, inflate, inflateSync } from "node:zlib";
import { BarnError } from "../protocol/errors.ts";
import type { Version } from "../store/rows.ts";
import { SMALL_BYTES, writeBytes } from "../support/replace-file.ts";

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
    if (existsSync(path)) {
      // A fresh time keeps it from being pruned before its new use is recorded.
      utimesSync(path, new Date(), new Date());
      return id;
    }
    const raw = Buffer.concat([header, bytes]);
    const packed =
      raw.length <= SMALL_BYTES ? deflateSync(raw, { level: 1 }) : await promisify(deflate)(raw, { level: 1 });
    const temporary = join(dirname(path), `tmp_obj_${randomUUID()}`);
    mkdirSync(dirname(path), { recursive: true });
    await writeBytes(temporary, packed);
    renameSync(temporary, path);
    return id;
  }

  async version(mode: string, bytes: Buffer): Promise<string> {
    return `${mode} ${await this.put("blob", bytes)}`;
  }

  /** No file reads as no bytes. A missing object is an error, and never an empty file. */
  async bytes(version: Version): Promise<Buffer> {
    if (version === null) return Buffer.alloc(0);
    try {
      const packed = await readFile(this.#path(idOf(version)));
      const raw = packed.length <= SMALL_BYTES / 8 ? inflateSync(packed) : await promisify(inflate)(packed);
      return raw.subarray(raw.indexOf(0) + 1);
    } catch {
      throw new BarnError("failed", `Its saved copy is missing from ${dirname(this.folder)}.`);
    }
  }
}
