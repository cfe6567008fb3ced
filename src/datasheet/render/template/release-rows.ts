import type { Release } from '../../../dataset/storage/formats/releases.ts';
import { sortedBy } from '../../../dataset/text/order.ts';

/** A row of the `releases` block. */
export interface ReleaseRow {
  value: string;
  records: number;
  snapshot: string | null;
  files: { path: string; sha256: string }[];
}

/** Lists the releases in the order of their names, in which 1.9 comes before 1.10. */
export function releaseRows(releases: Map<string, Release>): ReleaseRow[] {
  const padded = (name: string): string =>
    name.replace(/^v(?=\d)/i, '').replace(/\d+/g, (part) => part.padStart(20, '0'));
  return sortedBy(releases, ([name]) => `${padded(name)} ${name}`).map(([value, { counts, corpus = {} }]) => ({
    value,
    records: Number(counts.records),
    snapshot: typeof counts.snapshot === 'string' ? counts.snapshot : null,
    files: sortedBy(Object.entries(corpus), ([path]) => path).map(([path, sha256]) => ({ path, sha256 })),
  }));
}
