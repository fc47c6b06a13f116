import * as z from "zod";
import { modes } from "../chat.ts";
import { method } from "../method.ts";
import type { Job, QueueView, Routine } from "../queue.ts";
import { promptText } from "./sessions.ts";

const projectId = z.string();
const jobId = z.string();
const routineId = z.string();
const text = promptText.trim().min(1, "The prompt is empty.");
const limits = { mode: z.enum(modes).optional(), budget: z.number().positive("A budget must be above 0.").optional() };
/** Without a zone, a cron schedule gets this machine's. */
const schedule = z.union([
  z.object({ every: z.string() }),
  z.object({ cron: z.string().max(200), timeZone: z.string().optional() }),
]);

export const queueMethods = {
  "queue.get": method(() => z.object({ projectId })).returns<QueueView>(),
  "queue.add": method(() => z.object({ projectId, text, ...limits })).returns<Job>(),
  /** `to` is its new place among the goals that wait, from 0. */
  "queue.move": method(() => z.object({ jobId, to: z.int().min(0) })).returns<void>(),
  /** Stops it, if it is running. */
  "queue.cancel": method(() => z.object({ jobId })).returns<void>(),
  /** Queues the same goal again. */
  "queue.retry": method(() => z.object({ jobId })).returns<Job>(),
  "queue.pause": method(() => z.object({ projectId, paused: z.boolean() })).returns<void>(),
  /** Compares the schedule with the clock, as after sleep. Tells whether any work is running, waiting or scheduled. */
  "queue.wake": method(() => z.object({})).returns<{ running: number; waiting: number; scheduled: number }>(),

  "routine.list": method(() => z.object({ projectId })).returns<Routine[]>(),
  "routine.preview": method(() => z.object({ schedule })).returns<{ when: string; next: number[] }>(),
  /** Makes a routine, or with `routineId`, changes one. */
  "routine.save": method(() =>
    z.object({
      projectId,
      routineId: routineId.optional(),
      name: z.string().trim().min(1, "Give the routine a name.").max(80, "A name can hold 80 characters at most."),
      prompt: text,
      schedule,
      agent: z.string().optional(),
      model: z.string().optional(),
      deadlineMinutes: z
        .number()
        .positive()
        .max(7 * 24 * 60, "A deadline can be a week at most.")
        .default(60),
      ...limits,
    }),
  ).returns<Routine>(),
  "routine.pause": method(() => z.object({ routineId, paused: z.boolean() })).returns<void>(),
  "routine.run": method(() => z.object({ routineId })).returns<Job>(),
  "routine.delete": method(() => z.object({ routineId })).returns<void>(),

  /** Queued goals and routine runs, of every project, that have ended since the digest was last dismissed. */
  "digest.get": method(() => z.object({})).returns<Job[]>(),
  "digest.dismiss": method(() => z.object({})).returns<void>(),
};

export type QueueEvent =
  /** The project's queue, or one of its routines. */
  | { type: "queue.changed"; projectId: string }
  | { type: "routine.paused"; projectId: string; name: string; reason: string };
