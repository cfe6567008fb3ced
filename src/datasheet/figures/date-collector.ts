import { type Collector, countingSteps, increment, mergeCounts } from '../../dataset/records/collector.ts';
import { earliestDay } from '../../dataset/records/record-filter.ts';
import { firstByCodePoint } from '../../dataset/text/order.ts';
import { byPosition, type Position } from '../../dataset/text/position.ts';

export interface Dates {
  /** The number of records dated in each year. */
  years: Map<number, number>;
  /** The number of records whose `earliestDay` is in each year. */
  earliestYears: Map<number, number>;
  /** The oldest date. */
  first?: string;
  /** The newest date, and the position of the first record that has it. */
  last?: { day: string; position: Position };
  /** The newest validation date. */
  validated?: string;
}

export const dateCollector: Collector<Dates, Dates> = {
  start: () => ({ years: new Map(), earliestYears: new Map() }),
  ...countingSteps(
    (feed, visit) => feed.byYears(visit),
    (state, { role }, position, times) => {
      const { date, validated } = role;
      state.validated = latest(state.validated, validated);
      if (date === undefined) return;
      increment(state.years, Number(date.slice(0, 4)), times);
      increment(state.earliestYears, Number(earliestDay(role)?.slice(0, 4)), times);
      state.first = firstByCodePoint(state.first, date);
      state.last = newer(state.last, { day: date, position });
    },
  ),
  merge: (a, b) => ({
    years: mergeCounts(a.years, b.years),
    earliestYears: mergeCounts(a.earliestYears, b.earliestYears),
    first: firstByCodePoint(a.first, b.first),
    last: newer(a.last, b.last),
    validated: latest(a.validated, b.validated),
  }),
  finish: (state) => state,
};

function latest(a: string | undefined, b: string | undefined): string | undefined {
  return a === undefined || (b !== undefined && b > a) ? b : a;
}

function newer(a: Dates['last'], b: Dates['last']): Dates['last'] {
  if (!a || !b) return a ?? b;
  return a.day > b.day || (a.day === b.day && byPosition(a.position, b.position) < 0) ? a : b;
}
