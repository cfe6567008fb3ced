import type { Config } from '../../dataset/config/config.ts';
import { coveringEntry, isHidden } from '../../dataset/config/removed.ts';
import type { Figures } from '../../dataset/records/figures.ts';
import { type Finding, finding } from '../../dataset/report/finding.ts';
import { ERRATA_FILE, type Errata } from '../../dataset/storage/formats/errata.ts';
import { namedIn } from '../../dataset/storage/formats/errata-ids.ts';
import { RELEASES_FILE } from '../../dataset/storage/formats/releases.ts';

const MESSAGE =
  'This names a project that was removed on request, as it may after a merge. Run `datasheet remove` for that project again.';

/** Reports the errata and releases that name a project whose takedown is private. */
export function removedNameFindings({ removed }: Config, errata: Errata, { releases }: Figures): Finding[] {
  const hidden = removed.filter(isHidden);
  const isRemoved = (record: { project?: string }): boolean => coveringEntry(hidden, record) !== undefined;
  const isInReleases = Object.values(releases).some(({ byProject }) =>
    byProject?.some(({ value }) => isRemoved({ project: value })),
  );
  const places = [
    ...errata.entries.flatMap((erratum) =>
      namedIn(erratum).some(isRemoved) ? { file: ERRATA_FILE, line: erratum.line } : [],
    ),
    ...(isInReleases ? [{ file: RELEASES_FILE }] : []),
  ];
  return places.map((place) => finding('removed-project', MESSAGE, place));
}
