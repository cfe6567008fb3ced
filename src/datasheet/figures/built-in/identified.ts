import type { Config } from '../../../dataset/config/config.ts';
import { CITATION_ROLES, NOASSERTION } from '../../../dataset/records/citation.ts';
import { type Collector, countingSteps } from '../../../dataset/records/collector.ts';
import type { Portion } from '../../../dataset/records/figures.ts';
import type { Entry, Role } from '../../../dataset/records/record.ts';
import { defineFigure } from '../figure.ts';
import { portion } from '../rows.ts';
import { storedAsPortion } from '../storage.ts';

/** An identified licence depends on these roles, so the scanner must not group records that differ in them. */
const IDENTIFYING_ROLES: Role[] = ['license', 'project', ...CITATION_ROLES];

export const identifiedFigure = defineFigure<Portion, number>({
  collector: identifiedCollector,
  compute: (identified, { records }) => portion(identified, records),
  define: () => ({
    text: "The records that name no licence, and whose licence was identified from their project's texts at the cited commit.",
    covers: hasIdentifiedLicense,
  }),
  // A count of zero is not stored, so that a release made before this figure existed still equals an unchanged corpus.
  storage: { ...storedAsPortion, store: (figure) => (figure.records > 0 ? storedAsPortion.store(figure) : undefined) },
});

/**
 * Whether the record's licence was identified from its project's texts. An unclear text gives NOASSERTION, which does
 * not count.
 */
function hasIdentifiedLicense({ isIdentified = false, role }: Entry): boolean {
  return isIdentified && role.license !== NOASSERTION;
}

function identifiedCollector({ identified }: Config): Collector<{ records: number }, number> {
  return {
    start: () => ({ records: 0 }),
    ...countingSteps(
      (feed, visit) => identified && feed.byRoles(IDENTIFYING_ROLES, visit),
      (count, entry, _, times) => {
        if (hasIdentifiedLicense(entry)) count.records += times;
      },
    ),
    merge: (a, b) => ({ records: a.records + b.records }),
    finish: ({ records }) => records,
  };
}
