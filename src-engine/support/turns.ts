import { setImmediate as breathe } from "node:timers/promises";

let last: Promise<unknown> = Promise.resolve();

/** Resolves in a turn of the event loop that no other caller shares, so that a crew's work does not add up to one long task. */
export function ownTurn(): Promise<unknown> {
  return (last = last.then(() => breathe()));
}
