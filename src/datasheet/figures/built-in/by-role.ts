// The figures that have a row for each value of a role.

import type { Collector } from '../../../dataset/records/collector.ts';
import type { Row } from '../../../dataset/records/figures.ts';
import type { Entry, Role } from '../../../dataset/records/record.ts';
import { roleValues } from '../../../dataset/records/record.ts';
import { maskAddresses } from '../../../dataset/text/addresses.ts';
import { foldedKey } from '../../../dataset/text/order.ts';
import { spdxSpelling } from '../../licenses/spdx.ts';
import type { Figure, FigureDefinition } from '../figure.ts';
import { defineFigure } from '../figure.ts';
import type { RowCounts } from '../rows.ts';
import { countBy, toRows, withSharedRecords } from '../rows.ts';
import { storedAsRows } from '../storage.ts';

interface RowsOptions {
  /** What `explain` calls a row's value, such as "licence". */
  noun: string;
  /** A sentence that `explain` adds to the definition. */
  note?: string;
  /** Set to the role if one record may have several of its values. */
  listRole?: Role;
  collector(): Collector<RowCounts, RowCounts>;
  valuesOf(entry: Entry): string[];
}

/** Defines a figure that has one row for each value counted. The figure is null if no record has a value. */
export function rowsFigure({ noun, note, listRole, collector, valuesOf }: RowsOptions): Figure<Row[] | null> {
  return defineFigure({
    collector,
    compute(counts, { records, coverage }) {
      if (counts.size === 0) return null;
      const rows = toRows(counts, records);
      return listRole ? withSharedRecords(rows, coverage.roles.get(listRole)?.records ?? 0) : rows;
    },
    define: ([row]) => defineRows(noun, row, valuesOf, note),
    storage: storedAsRows(),
  });
}

/** Returns the definition that `explain` shows for the row named `row`, or for all rows if `row` is undefined. */
export function defineRows(
  noun: string,
  row: string | undefined,
  valuesOf: RowsOptions['valuesOf'],
  note?: string,
): FigureDefinition {
  const text = row === undefined ? `The records under each ${noun}.` : `The records whose ${noun} is ${row}.`;
  const keyOf = (value: string): string => foldedKey(maskAddresses(value));
  return {
    text: note ? `${text} ${note}` : text,
    covers: (entry) => valuesOf(entry).some((value) => row === undefined || keyOf(value) === keyOf(row)),
  };
}

export const byLicenseFigure = rowsFigure({
  noun: 'licence',
  note: "Licences are in SPDX's spelling.",
  collector: () => countBy('license', { spell: (license) => maskAddresses(spdxSpelling(license)) }),
  valuesOf: (entry) => roleValues(entry, 'license').map(spdxSpelling),
});

export const byGranularityFigure = rowsFigure({
  noun: 'granularity',
  collector: () => countBy('granularity', { keyOf: foldedKey }),
  valuesOf: (entry) => roleValues(entry, 'granularity'),
});

export const byLanguageFigure = rowsFigure({
  noun: 'language',
  note: 'A record with a list of languages counts under each.',
  listRole: 'language',
  collector: () => countBy('language', { keyOf: foldedKey }),
  valuesOf: (entry) => roleValues(entry, 'language'),
});

export const bySplitFigure = rowsFigure({
  noun: 'split',
  collector: () => countBy('split'),
  valuesOf: ({ split }) => (split === undefined ? [] : [split]),
});
