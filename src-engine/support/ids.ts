import { randomUUID } from "node:crypto";

/** Starts with the time, so that new rows land at the end of each index. */
export function newId(): string {
  return Date.now().toString(36) + randomUUID().slice(0, 8);
}
