import { isDeepStrictEqual } from 'node:util';
import type { Dataset } from '../../dataset/open.ts';
import { changesBetween } from '../../dataset/storage/formats/figures.ts';
import { type Release, readReleases, releaseNamed } from '../../dataset/storage/formats/releases.ts';
import { sortedBy } from '../../dataset/text/order.ts';
import { toStored } from '../figures/stored-form.ts';
import { countSourceOf } from './counts/choose.ts';
import type { CorpusFigures } from './counts/source.ts';

type Counted = Omit<CorpusFigures, 'coverage'>;

interface Versions {
  releases: Map<string, Release>;
  /** `dataset.version`, unless it names a release whose records are not today's. */
  version: string | null;
  /** The release that `dataset.version` names, if its records are not today's. */
  changedRelease?: string;
  /** The day of the release that `dataset.version` names, or else of the latest, if its records are today's. */
  releaseDate?: string;
  /** The hash of today's records, if it was needed. */
  recordsDigest?: string;
}

/** The figures that stand in for the records of a release that has no hashes. No setting but a role changes them. */
const COUNTS_OF_RECORDS = /^((sets|splits)\..+\.)?(records|byProject\..*|fields\..*\.records|byYear\..*)$/;

/** Reads the releases, and tells whether today's corpus may be called by `dataset.version`. */
export async function checkVersion(dataset: Dataset, counts: Counted): Promise<Versions> {
  const releases = await readReleases(dataset.source);
  const { version = null } = dataset.config.dataset;
  const name = version === null ? undefined : releaseNamed(releases, version);
  const dated = [...releases.values()].filter(({ date }) => date !== undefined);
  // Of the releases of one day, only one with today's number of records can be today's.
  const latest = sortedBy(dated, ({ date, counts: { records } }) => `${date} ${records === counts.figures.records}`).at(
    -1,
  );
  const release = version === null ? latest : releases.get(name ?? '');
  if (!release) return { releases, version };
  const { isSame, recordsDigest } = await compareWithRelease(dataset, counts, release);
  return isSame
    ? { releases, version, releaseDate: release.date, recordsDigest }
    : { releases, version: null, changedRelease: name, recordsDigest };
}

/** Tells whether today's records are a release's. It reads them again only if the files differ and their number does not. */
export async function compareWithRelease(
  dataset: Dataset,
  { figures, digests }: Counted,
  release: Release,
): Promise<{ isSame: boolean; recordsDigest?: string }> {
  // A takedown may leave records in a file that cannot be rewritten, and only skip them.
  if (release.counts.records !== figures.records) return { isSame: false };
  if (!release.corpus) {
    const changes = changesBetween(release.counts, toStored(figures));
    return { isSame: !changes.some(({ figure }) => COUNTS_OF_RECORDS.test(figure)) };
  }
  if (isDeepStrictEqual({ ...release.corpus }, Object.fromEntries(digests))) return { isSame: true };
  const recordsDigest = await countSourceOf(dataset).recordsDigest(dataset);
  return { isSame: recordsDigest !== undefined && recordsDigest === release.recordsDigest, recordsDigest };
}
