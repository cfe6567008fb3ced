import type { Figures, PartFigures } from '../../../../dataset/records/figures.ts';
import { mapValues } from '../../../../dataset/records/record.ts';
import { type Rows, recordsOf, withDistinctRecords, withSharedRecords } from '../../../figures/rows.ts';
import { FIGURE_ENTRIES } from '../../../figures/table.ts';

/** Returns a copy of the figures in which every list whose rows may share records has `distinctRecords`. */
export function forTables(figures: Figures, recordsWithLanguage: number): Figures {
  // An older lock or release does not say how many distinct records the rows of `byLanguage` have.
  const byLanguage = figures.byLanguage && withSharedRecords(figures.byLanguage, recordsWithLanguage);
  const hasSeveralLanguages = recordsOf(byLanguage ?? []) > recordsWithLanguage;
  const releases = Object.entries(figures.releases).map(([name, release]) => {
    const rows: Rows | null = release.byLanguage;
    const languages = rows && hasSeveralLanguages ? withDistinctRecords(rows, rows.distinctRecords ?? null) : rows;
    return [name, partForTables({ ...release, byLanguage: languages })];
  });
  return { ...partForTables(figures), byLanguage, releases: Object.fromEntries(releases) };
}

function partForTables<Part extends PartFigures & Partial<Figures>>(part: Part): Part {
  const own = FIGURE_ENTRIES.map(([name, figure]) => [name, figure.forTables?.(part[name]) ?? part[name]]);
  const each = (parts: object): object => mapValues(parts, (inner) => partForTables(inner as unknown as PartFigures));
  return {
    ...part,
    ...Object.fromEntries(own),
    ...(part.splits && { splits: each(part.splits) }),
    ...(part.sets && { sets: each(part.sets) }),
  };
}
