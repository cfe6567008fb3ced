// The figures that have a row for each value of a role.

import { spdxSpelling } from '../../licenses/spdx.ts';
import { maskAddresses } from '../../model/addresses.ts';
import type { Collector } from '../../model/collector.ts';
import type { Row } from '../../model/figures.ts';
import { foldedKey } from '../../model/order.ts';
import type { Entry } from '../../model/record.ts';
import { roleValues } from '../../model/record.ts';
import type { Definition, Figure } from '../figure.ts';
import { defineFigure } from '../figure.ts';
import type { Counts } from '../rows.ts';
import { countBy, toRows } from '../rows.ts';
import { storedAsRows } from '../storage.ts';

interface RowsOptions {
  /** What a row's value is, for `explain`. */
  noun: string;
  /** A sentence that `explain` adds to the definition. */
  note?: string;
  collector(): Collector<Counts, Counts>;
  valuesOf(entry: Entry): string[];
}

export function rowsFigure({ noun, note, collector, valuesOf }: RowsOptions): Figure<Row[] | null> {
  return defineFigure({
    collector,
    compute: (counts, { records }) => (counts.size > 0 ? toRows(counts, records) : null),
    define: ([row]) => defineRows(noun, row, valuesOf, note),
    storage: storedAsRows(),
  });
}

/** The definition of a figure's rows, or of the one named `row`. */
export function defineRows(
  noun: string,
  row: string | undefined,
  valuesOf: RowsOptions['valuesOf'],
  note?: string,
): Definition {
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
  collector: () => countBy('license', { spell: (claim) => maskAddresses(spdxSpelling(claim)) }),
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
  collector: () => countBy('language', { keyOf: foldedKey }),
  valuesOf: (entry) => roleValues(entry, 'language'),
});

export const bySplitFigure = rowsFigure({
  noun: 'split',
  collector: () => countBy('split'),
  valuesOf: ({ split }) => (split === undefined ? [] : [split]),
});
