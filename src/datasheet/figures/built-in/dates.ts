import { reportFailure } from '../../../dataset/failures.ts';
import type { Collector } from '../../../dataset/records/collector.ts';
import type { PartFigures, Row, WindowRow } from '../../../dataset/records/figures.ts';
import { earliestDay } from '../../../dataset/records/record-filter.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { foldedKey } from '../../../dataset/text/order.ts';
import type { Dates } from '../date-collector.ts';
import { dateCollector } from '../date-collector.ts';
import type { DefinitionContext, FigureContext, FigureDefinition } from '../figure.ts';
import { aboutRecordsWith, defineFigure } from '../figure.ts';
import { portion, recordsOf, withDistinctRecords } from '../rows.ts';
import { storedAsIs, storedAsRows } from '../storage.ts';
import { defineRows } from './by-role.ts';

const collector = (): Collector<Dates, Dates> => dateCollector;
const WINDOWS = ['thisYear', 'twoYears', 'threeYears', 'older'];
const BY_AUTHOR_DATE = 'A record that has an earlier author date goes by that.';

export const snapshotFigure = defineFigure({
  collector,
  compute: snapshotOf,
  define: (_, { figures }) => ({
    text: 'The day that the figures are as of: `dataset.snapshot`, else the newest validation date, else the newest date.',
    covers: ({ role }) => (role.validated ?? role.date) === figures.snapshot,
  }),
  storage: storedAsIs<string | null>(),
});

export const datesFigure = defineFigure({
  collector,
  compute: ({ first, last, years }, { records }) =>
    first && last ? { first, last: last.day, undated: records - recordsWithin(years, null, null) } : null,
  define: defineDates,
  storage: storedAsIs<PartFigures['dates']>(),
});

export const windowsFigure = defineFigure({
  collector,
  compute: windowsOf,
  define: defineWindows,
  storage: storedAsRows(
    (rows) => rows.sort((a, b) => WINDOWS.indexOf(a.value) - WINDOWS.indexOf(b.value)) as WindowRow[],
  ),
  // `threeYears` contains the two windows before it, so with `older` it has each dated record once.
  forTables: (rows) => rows && withDistinctRecords(rows, recordsOf(rows.slice(-2))),
});

export const byYearFigure = defineFigure({
  collector,
  compute: ({ years }, { records }) =>
    years.size > 0 ? oldestFirst(Array.from(years, ([value, count]) => ({ value, ...portion(count, records) }))) : null,
  define: ([row]) =>
    defineRows('year', row, ({ role }) => (role.date ? [role.date.slice(0, 4)] : []), 'Years are in UTC.'),
  storage: storedAsRows((rows) => oldestFirst(rows.map((row) => ({ ...row, value: Number(row.value) })))),
});

function oldestFirst(rows: Row<number>[]): Row<number>[] {
  return rows.sort((a, b) => a.value - b.value);
}

/**
 * Returns the snapshot, which is the day that the figures are as of. A record that is dated after it is a failure, and
 * that record's date stands in.
 */
function snapshotOf({ last, validated }: Dates, { config, corpusSnapshot, failures }: FigureContext): string | null {
  const configured = config.dataset.snapshot;
  const stated = configured ?? corpusSnapshot ?? validated;
  if (!last || stated === undefined) return stated ?? last?.day ?? null;
  if (last.day <= stated) return stated;
  // A set only inherits the corpus's snapshot, so it may have newer records.
  if (corpusSnapshot && !configured) return last.day;
  const origin = configured ? '`dataset.snapshot`' : 'the newest validation date';
  const message = `This record is dated ${last.day}, after the snapshot of ${stated} (${origin}). Correct its date, or set a later \`dataset.snapshot\` in datasheet.yaml.`;
  reportFailure(failures, new DatasheetError('bad-input', message, last.position));
  return last.day;
}

function windowsOf(dates: Dates, context: FigureContext): WindowRow[] | null {
  if (!dates.last) return null;
  const year = Number(snapshotOf(dates, context)?.slice(0, 4));
  const window = (value: WindowRow['value'], from: number | null, to: number | null): WindowRow => ({
    value,
    ...portion(recordsWithin(dates.earliestYears, from, to), context.records),
    from,
    to,
  });
  return [
    window('thisYear', year, year),
    window('twoYears', year - 1, null),
    window('threeYears', year - 2, null),
    window('older', null, year - 3),
  ];
}

/** Counts the records dated in the years `from` to `to`, inclusive. Null leaves that end of the range open. */
function recordsWithin(years: Dates['years'], from: number | null, to: number | null): number {
  return [...years].reduce((sum, [year, count]) => (isYearWithin(year, from, to) ? sum + count : sum), 0);
}

function isYearWithin(year: number, from: number | null, to: number | null): boolean {
  return year >= (from ?? year) && year <= (to ?? year);
}

function defineDates([part]: string[], { figures }: DefinitionContext): FigureDefinition {
  if (part === 'undated')
    return { text: 'The records whose date is empty.', covers: ({ role }) => role.date === undefined };
  if (part !== 'first' && part !== 'last')
    return aboutRecordsWith('date', 'The oldest and the newest date, as UTC days, and how many records have none.');
  return {
    text: `The ${part === 'first' ? 'oldest' : 'newest'} record's date, as a UTC day.`,
    covers: ({ role }) => role.date === figures.dates?.[part],
  };
}

function defineWindows([name = '']: string[], { figures }: DefinitionContext): FigureDefinition {
  const row = figures.windows?.find(({ value }) => foldedKey(value) === foldedKey(name));
  if (!row)
    return aboutRecordsWith(
      'date',
      `The records dated in the snapshot's year, since the year before, since two years before, and earlier. ${BY_AUTHOR_DATE}`,
    );
  return {
    text: `The records dated ${describeYears(row)}, in UTC. ${BY_AUTHOR_DATE}`,
    covers: ({ role }) => isYearWithin(Number(earliestDay(role)?.slice(0, 4)), row.from, row.to),
  };
}

function describeYears({ from, to }: WindowRow): string {
  if (from === to) return `in ${from}`;
  return to === null ? `in ${from} or later` : `in ${to} or earlier`;
}
