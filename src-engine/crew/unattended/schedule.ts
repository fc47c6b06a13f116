// When a routine is due. An interval counts elapsed time; a cron schedule follows the clocks of its own time zone.
import { Cron } from "croner";
import cronstrue from "cronstrue";
import { BarnError } from "../../protocol/errors.ts";
import type { Schedule } from "../../protocol/queue.ts";

const units = { s: [1000, "second"], m: [60_000, "minute"], h: [3_600_000, "hour"], d: [86_400_000, "day"] } as const;
const PIECE = /(\d+(?:\.\d+)?)\s*([smhd])/g;
const LONGEST_MS = 366 * units.d[0];
/** Counting further would hold up the window after a long absence. */
const MOST_COUNTED = 100;

function piecesOf(every: string): { count: number; ms: number; noun: string }[] {
  return [...every.matchAll(PIECE)].map(([, count, unit]) => {
    const [ms, noun] = units[unit as keyof typeof units];
    return { count: Number(count), ms, noun };
  });
}

const intervalOf = (every: string): number =>
  Math.round(piecesOf(every).reduce((sum, { count, ms }) => sum + count * ms, 0));
const cronOf = ({ cron, timeZone }: { cron: string; timeZone: string }): Cron => new Cron(cron, { timezone: timeZone });

/** Gives a typed schedule in the form that is stored, or says what a good one looks like. */
export function parseSchedule(
  typed: { every: string } | { cron: string; timeZone?: string | undefined },
  now: number,
): Schedule {
  if ("every" in typed) {
    const every = typed.every.trim().toLowerCase();
    const interval = intervalOf(every);
    if (every.replace(PIECE, "").trim() === "" && interval >= 1000 && interval <= LONGEST_MS) return { every };
    throw new BarnError(
      "usage",
      `"${typed.every}" is not an interval from 1s to 366d. Give a number and s, m, h or d, such as 30m.`,
    );
  }
  let timeZone: string;
  try {
    timeZone = new Intl.DateTimeFormat("en", { timeZone: typed.timeZone }).resolvedOptions().timeZone;
  } catch {
    throw new BarnError("usage", `"${typed.timeZone}" is not a time zone. Give its IANA name, such as Europe/Berlin.`);
  }
  const schedule = { cron: typed.cron.trim().replace(/\s+/g, " "), timeZone };
  const example = 'Give minute, hour, day, month and weekday, such as "0 9 * * 1-5" for 09:00 on weekdays.';
  let next: Date | null;
  try {
    describe(schedule);
    next = cronOf(schedule).nextRun(new Date(now));
  } catch {
    throw new BarnError("usage", `"${typed.cron}" is not a cron schedule. ${example}`);
  }
  if (!next) throw new BarnError("usage", `"${typed.cron}" never comes round. ${example}`);
  return schedule;
}

export function describe(schedule: Schedule): string {
  if ("cron" in schedule)
    return `${cronstrue.toString(schedule.cron, { use24HourTimeFormat: true, verbose: true })} (${schedule.timeZone})`;
  const words = piecesOf(schedule.every).map(({ count, noun }) => `${count} ${noun}${count === 1 ? "" : "s"}`);
  return `Every ${words.join(" ").replace(/^1 (\w+)$/, "$1")}`;
}

/** Null for a schedule that has run out of dates. */
export function nextAfter(schedule: Schedule, time: number): number | null {
  return "every" in schedule
    ? time + intervalOf(schedule.every)
    : (cronOf(schedule).nextRun(new Date(time))?.getTime() ?? null);
}

/** For a routine that fell due at `dueAt`: how many more times it has fallen due by `now`, and when it next will. */
export function catchUp(schedule: Schedule, dueAt: number, now: number): { missed: number; nextAt: number | null } {
  if ("every" in schedule) {
    const interval = intervalOf(schedule.every);
    const missed = Math.floor((now - dueAt) / interval);
    return { missed, nextAt: dueAt + (missed + 1) * interval };
  }
  const cron = cronOf(schedule);
  let missed = 0;
  for (
    let time = cron.nextRun(new Date(dueAt));
    time && time.getTime() <= now && missed < MOST_COUNTED;
    time = cron.nextRun(time)
  )
    missed++;
  return { missed, nextAt: nextAfter(schedule, now) };
}
