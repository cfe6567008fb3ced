import type { Config } from '../config/config.ts';
import { coveringEntry, isHidden } from '../licenses/removed.ts';
import type { Figures } from '../model/figures.ts';
import { type Finding, finding } from '../report/finding.ts';
import { ERRATA_FILE, type Errata } from '../stored/errata.ts';
import { namedIn } from '../stored/errata-ids.ts';
import { RELEASES_FILE } from '../stored/releases.ts';

const MESSAGE =
  'This names a project that was removed on request, as it may after a merge. Run `datasheet remove` for that project again.';

/** Reports the errata and releases that name a project whose takedown is private. */
export function returnedNames({ removed }: Config, errata: Errata, { releases }: Figures): Finding[] {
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
