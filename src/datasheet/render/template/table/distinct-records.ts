import type { Figures, PartFigures } from '../../../../dataset/records/figures.ts';
import { mapValues } from '../../../../dataset/records/record.ts';
import { type Rows, recordsOf, withDistinctRecords, withSharedRecords } from '../../../figures/rows.ts';
import { FIGURE_ENTRIES } from '../../../figures/table.ts';

/** Returns a copy of the figures in which every list whose rows may share records has `distinctRecords`. */
export function forTables(figures: Figures, withLanguage: number): Figures {
  // A lock or a release may be from before the overlap of `byLanguage` was stored.
  const byLanguage = figures.byLanguage && withSharedRecords(figures.byLanguage, withLanguage);
  const hasLists = recordsOf(byLanguage ?? []) > withLanguage;
  const releases = Object.entries(figures.releases).map(([name, release]) => {
    const rows: Rows | null = release.byLanguage;
    const languages = rows && hasLists ? withDistinctRecords(rows, rows.distinctRecords ?? null) : rows;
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
