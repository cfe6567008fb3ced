// Says where the licences came from, for the records whose project has no licence file at its top.

import { projectKey } from '../../dataset/records/project.ts';
import { distinct, firstByCodePoint, groupBy, sortedBy } from '../../dataset/text/order.ts';
import { isWithin } from '../../dataset/text/paths.ts';
import { listed } from '../../dataset/text/phrases.ts';
import { isDeclaration } from './declarations.ts';
import { LICENSE_FOLDER } from './find-files.ts';
import type { LicenseText } from './license-text.ts';
import { folderOf } from './record-folders.ts';
import type { ReviewedClaim } from './review.ts';

/** The records whose licences have one kind of origin. Those of sets count here, though not in the corpus's totals. */
export interface OriginCount {
  records: number;
  /** How many of those records are in sets. */
  inSets: number;
  /** Each project's name, followed by the files that were read, as in "acme/widget (pom.xml)". */
  projects: string[];
}

/** `elsewhere`: a licence file in a folder such as `META-INF`. `declared`: a manifest. Null if no record has that origin. */
export type LicenseOrigins = Record<'elsewhere' | 'declared' | 'none', OriginCount | null>;

export function licenseOrigins(reviewed: ReviewedClaim[]): LicenseOrigins {
  const readFrom = (test: (text: LicenseText) => boolean): OriginCount | null =>
    countOrigin(
      reviewed
        .filter(
          ({ claim, outcome }) => claim.file === undefined && ['confirmed', 'identified'].includes(outcome.status),
        )
        .map((each) => ({ ...each, texts: each.texts?.filter(test) }))
        .filter(({ texts }) => texts?.length),
    );
  const unlicensed = reviewed.filter(({ outcome }) => outcome.status === 'unlicensed');
  return {
    elsewhere: readFrom(isElsewhere),
    declared: readFrom(isDeclaration),
    none: countOrigin(unlicensed.map((each) => ({ ...each, texts: [] }))),
  };
}

/** Whether a licence file is neither above the code that it covers, nor in a folder of licences there. */
function isElsewhere({ kind, path, scope = '' }: LicenseText): boolean {
  const folder = folderOf(path).replace(LICENSE_FOLDER, '');
  return kind === 'license' && folder !== '' && !isWithin(scope, folder);
}

function countOrigin(reviewed: ReviewedClaim[]): OriginCount | null {
  if (reviewed.length === 0) return null;
  const sum = (some: ReviewedClaim[]): number => some.reduce((total, { claim }) => total + claim.records, 0);
  const groups = groupBy(reviewed, ({ claim }) => projectKey(claim.project ?? ''));
  const projects = sortedBy(groups, ([key]) => key).map(([, group]) => {
    const name = group.map(({ claim }) => claim.project ?? '').reduce(firstByCodePoint);
    const paths = distinct(group.flatMap(({ texts = [] }) => texts.map(({ path }) => path)));
    return paths.length > 0 ? `${name} (${listed(paths, { limit: 3 })})` : name;
  });
  return { records: sum(reviewed), inSets: sum(reviewed.filter(({ claim }) => claim.isOutside)), projects };
}
