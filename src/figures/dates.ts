import type { Config } from '../config/config.ts';
import { type Collector, counting, increment, mergeCounts } from '../model/collector.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Figures, WindowRow } from '../model/figures.ts';
import { least } from '../model/order.ts';
import { byPosition, type Position } from '../model/position.ts';
import { portion } from './rows.ts';

export interface Dates {
  records: number;
  years: Map<number, number>;
  first?: string;
  last?: { day: string; position: Position };
  validated?: string;
}

export type DateFigures = Pick<Figures, 'snapshot' | 'dates' | 'windows' | 'byYear'>;

export const dateCollector: Collector<Dates, Dates> = {
  start: () => ({ records: 0, years: new Map() }),
  ...counting(
    (feed, visit) => feed.byYears(visit),
    (state, { role: { date, validated } }, position, times) => {
      state.records += times;
      state.validated = latest(state.validated, validated);
      if (date === undefined) return;
      increment(state.years, Number(date.slice(0, 4)), times);
      state.first = least(state.first, date);
      state.last = newer(state.last, { day: date, position });
    },
  ),
  merge: (a, b) => ({
    records: a.records + b.records,
    years: mergeCounts(a.years, b.years),
    first: least(a.first, b.first),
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

/** `whole` is the corpus's snapshot, where these are the dates of a part of it. */
export function dateFigures(
  { records, years, first, last, validated }: Dates,
  { dataset: { snapshot: configured }, toleratesLateRecords }: Config,
  whole?: string | null,
): DateFigures {
  if (first === undefined || last === undefined) {
    return { snapshot: configured ?? whole ?? validated ?? null, dates: null, windows: null, byYear: null };
  }
  const stated = configured ?? whole ?? validated;
  const snapshot = ((whole && !configured) || toleratesLateRecords ? latest(stated, last.day) : stated) ?? last.day;
  if (last.day > snapshot) {
    const origin = configured ? '`dataset.snapshot`' : 'the newest validation date';
    const message = `This record is dated ${last.day}, after the snapshot of ${snapshot} (${origin}). Correct its date, or set a later \`dataset.snapshot\` in datasheet.yaml.`;
    throw new DatasheetError('bad-input', message, last.position);
  }

  const within = (from: number | null, to: number | null): number =>
    [...years].reduce((sum, [year, count]) => (year >= (from ?? year) && year <= (to ?? year) ? sum + count : sum), 0);
  const window = (value: WindowRow['value'], from: number | null, to: number | null): WindowRow => ({
    value,
    ...portion(within(from, to), records),
    from,
    to,
  });
  const year = Number(snapshot.slice(0, 4));
  return {
    snapshot,
    dates: { first, last: last.day, undated: records - within(null, null) },
    windows: [
      window('thisYear', year, year),
      window('twoYears', year - 1, null),
      window('threeYears', year - 2, null),
      window('older', null, year - 3),
    ],
    byYear: [...years].sort(([a], [b]) => a - b).map(([value, count]) => ({ value, ...portion(count, records) })),
  };
}
