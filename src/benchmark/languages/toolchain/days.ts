// The day of a commit, as of which its toolchain and its packages are chosen. A day is written as `2020-01-31`.

import type { Reference } from '../../run/environment.ts';
import { NotCached, Unresolvable } from './errors.ts';

const DAY_MS = 86_400_000;
/** A commit may require a release that came out a little later. These are the delays to try, in days. */
const DELAYS = [0, 30, 180];
/** A module on its own has no day. If the machine lacks what its tests need, they get that of this one. */
const DAY_WITHOUT_COMMIT = '2025-06-01';

/** Returns the UTC day on which a reference's commit was committed. */
export function dayOf({ commit }: Reference): string {
  if (!commit) return DAY_WITHOUT_COMMIT;
  return new Date((commit.times.at(-1) ?? 0) * 1000).toISOString().slice(0, 10);
}

/** Returns the day that is some days later, or today if that day has not come. */
export function later(day: string, days: number): string {
  return new Date(Math.min(Date.parse(day) + days * DAY_MS, Date.now())).toISOString().slice(0, 10);
}

/** Runs a job with the packages of a day. If no set of them meets the requirements, it tries those of later days. */
export async function onFirstDayThatResolves<Result>(
  day: string,
  job: (day: string) => Promise<Result>,
): Promise<Result> {
  let firstError: unknown;
  for (const delay of DELAYS) {
    try {
      return await job(later(day, delay));
    } catch (error) {
      const isWorthRetrying = error instanceof Unresolvable || error instanceof NotCached;
      if (!isWorthRetrying) throw error;
      firstError ??= error;
    }
  }
  throw firstError;
}
