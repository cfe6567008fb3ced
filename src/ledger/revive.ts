import type { Figures, PartFigures, Row } from '../model/figures.ts';
import { gini } from '../model/gini.ts';
import { bySize } from '../model/order.ts';
import { type Fields, isFields, type Value } from '../model/record.ts';
import { storedNumber } from './counts.ts';

const WINDOWS = ['thisYear', 'twoYears', 'threeYears', 'older'];

/** Stored figures as they were before they were stored: with their shares, and their rows in order. */
export function reviveFigures(stored: Fields): Omit<Figures, 'releases'> {
  const parts = (group: Value | undefined): Record<string, PartFigures> =>
    mapValues(group, (part) => revivePart(part as Fields));
  return { ...revivePart(stored), splits: stored.splits ? parts(stored.splits) : null, sets: parts(stored.sets) };
}

function revivePart(stored: Fields): PartFigures {
  const total = Number(stored.records);
  const rows = (name: string): Row[] | null => (stored[name] ? reviveRows(stored[name], total) : null);
  const { byField, ...emails } = stored.emails as Fields;
  const [byProject, concentration] = [rows('byProject'), stored.concentration as Fields | null];
  return {
    records: total,
    projects: stored.projects,
    snapshot: stored.snapshot,
    dates: stored.dates,
    windows: rows('windows')?.sort((a, b) => WINDOWS.indexOf(a.value) - WINDOWS.indexOf(b.value)) ?? null,
    byYear:
      rows('byYear')
        ?.map((row) => ({ ...row, value: Number(row.value) }))
        .sort((a, b) => a.value - b.value) ?? null,
    byProject,
    byLicense: rows('byLicense'),
    identified: withShare(isFields(stored.identified) ? stored.identified : { records: 0 }, total),
    ...Object.fromEntries(['byGranularity', 'byLanguage', 'bySplit'].map((name) => [name, rows(name)])),
    concentration: concentration && {
      ...mapValues(concentration, (part) => reviveCustom(part, total)),
      gini: gini(byProject?.map(({ records }) => records) ?? []),
    },
    emails: { ...withShare(emails, total), byField: reviveRows(byField, total) },
    duplicates: stored.duplicates,
    fields: rows('fields'),
    caveats: stored.caveats ? mapValues(stored.caveats, (figure) => reviveCustom(figure, total)) : null,
    verdicts: stored.verdicts ?? null,
    custom: mapValues(stored.custom, (figure) => reviveCustom(figure, total)),
  } as PartFigures;
}

/** A stored figure shows its kind: a count has `records`, statistics have `total`, and any other object is rows. */
function reviveCustom(figure: Value, total: number): unknown {
  if (!isFields(figure)) return storedNumber(figure);
  if (typeof figure.records === 'number') return withShare(figure, total);
  return 'total' in figure && !isFields(figure.total) ? mapValues(figure, storedNumber) : reviveRows(figure, total);
}

function reviveRows(stored: Value | undefined, total: number): Row[] {
  return Object.entries(isFields(stored) ? (stored as Record<string, Fields>) : {})
    .map(([value, { records = 0, ...rest }]) => ({
      value,
      ...withShare({ records }, total),
      ...mapValues(rest, (figure) => reviveCustom(figure, Number(records))),
    }))
    .sort(bySize);
}

function withShare({ records, ...rest }: Fields, total: number): { records: number; share: number } {
  return { records: Number(records), share: total === 0 ? 0 : Number(records) / total, ...rest };
}

function mapValues<Result>(object: Value | undefined, map: (value: Value) => Result): Record<string, Result> {
  return Object.fromEntries(Object.entries(isFields(object) ? object : {}).map(([key, value]) => [key, map(value)]));
}
