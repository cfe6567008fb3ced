import { CITATION_ROLES, isLicense } from '../../../dataset/records/citation.ts';
import type { Portion } from '../../../dataset/records/figures.ts';
import type { Entry, Role } from '../../../dataset/records/record.ts';
import { isFields } from '../../../dataset/records/record.ts';
import { defineFigure } from '../figure.ts';
import { groupCounter, portion } from '../rows.ts';

/** An identified licence depends on these roles, so the scanner must not group records that differ in them. */
const IDENTIFYING_ROLES: Role[] = ['license', 'project', ...CITATION_ROLES];

export const identifiedFigure = defineFigure<Portion, Map<boolean, number>>({
  collector: ({ identified }) =>
    groupCounter(
      (feed, visit) => identified && feed.byRoles(IDENTIFYING_ROLES, visit),
      (entry) => [hasIdentifiedLicense(entry)],
    ),
  compute: (counts, { records }) => portion(counts.get(true) ?? 0, records),
  define: () => ({
    text: "The records that name no licence, and whose licence was identified from their project's texts at the cited commit.",
    covers: hasIdentifiedLicense,
  }),
  // A count of zero is not stored, so that a release made before this figure existed still equals an unchanged corpus.
  storage: {
    store: ({ records }) => (records > 0 ? { records } : undefined),
    restore: (stored, all) => portion(Number(isFields(stored) ? stored.records : 0), Number(all.records)),
  },
});

/**
 * Whether the record's licence was identified from its project's texts. An unclear text gives NOASSERTION and no text
 * gives NONE, and neither counts.
 */
function hasIdentifiedLicense({ isIdentified = false, role }: Entry): boolean {
  return isIdentified && isLicense(role.license);
}
