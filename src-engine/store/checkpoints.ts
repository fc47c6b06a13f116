import { createRequire } from "node:module";
import type { Database } from "./database.ts";

const WRITES_BETWEEN = 1500;
/** SQLite's own checkpoint remains, for a log that ours never finds at rest. By then it has little left to copy. */
const BACKSTOP_PAGES = 12_000;

const CHECKPOINT = `const { workerData: { library, path } } = require("node:worker_threads");
new (require(library))(path, { fileMustExist: true }).exec("PRAGMA wal_checkpoint(PASSIVE)").close();`;

/**
 * Copies the write-ahead log into the database on another thread. SQLite would do it inside some commit, and its wait
 * for the disk can take a tenth of a second, during which the window gets no input. Gives the function that ends this.
 */
export function checkpointAside(db: Database): () => Promise<void> {
  let running: Promise<void> | undefined;
  let writes = 0;
  db.get(`PRAGMA wal_autocheckpoint = ${BACKSTOP_PAGES}`);
  db.onWrite = () => {
    if (++writes < WRITES_BETWEEN || running) return;
    writes = 0;
    const { Worker } = process.getBuiltinModule("node:worker_threads");
    const workerData = { library: createRequire(import.meta.url).resolve("better-sqlite3"), path: db.path };
    // One that fails leaves the work to the backstop.
    const worker = new Worker(CHECKPOINT, { eval: true, workerData }).on("error", () => {});
    running = new Promise((resolve) => worker.on("exit", () => resolve((running = undefined))));
  };
  return async () => {
    db.onWrite = undefined;
    await running;
  };
}
