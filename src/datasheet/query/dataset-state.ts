import { type Checkout, findCheckout, resolveCommit } from '../../dataset/git/checkout.ts';
import { gitCommit } from '../../dataset/git/snapshot.ts';
import { type Dataset, openDataset } from '../../dataset/open.ts';
import type { Fields } from '../../dataset/records/record.ts';
import { readLock } from '../../dataset/storage/formats/lock.ts';
import { readReleases, releaseNamed } from '../../dataset/storage/formats/releases.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import { countSourceOf } from '../build/counts/choose.ts';
import { toStored } from '../figures/stored-form.ts';
import { findDataset } from '../history/find-dataset.ts';
import { corpusAt } from '../history/history.ts';
import { commitOfRelease } from './release-commit.ts';
import type { UnpackedFiles } from './unpacked-files.ts';

/** A dataset at one point in its history. */
export interface DatasetState {
  counts: Fields;
  /** Undefined if only the figures are available, as for a release or an absent external corpus. */
  corpus?: Dataset;
  /** The sha256 of each file, if they are known. */
  hashes?: Record<string, string>;
}

export async function stateOf(dataset: Dataset): Promise<DatasetState> {
  const { figures, digests } = await countSourceOf(dataset).figures(dataset, { mayBeEmpty: true });
  const corpus = dataset.isCorpusAbsent ? undefined : dataset;
  return { counts: toStored(figures), corpus, hashes: Object.fromEntries(digests) };
}

/** Reads the dataset as it was at a commit, a tag or a release. */
export async function stateAt(ref: string, current: Dataset, unpacked: UnpackedFiles): Promise<DatasetState> {
  const checkout = await findCheckout(current.root);
  const commit = checkout && (await resolveCommit(checkout, ref));
  if (checkout && commit) return stateAtCommit(checkout, commit, current, unpacked);
  const releases = await readReleases(current.source);
  const release = releases.get(releaseNamed(releases, ref) ?? ref);
  if (!release) {
    const message = `${quoted(ref)} is not a commit, a tag or a release here. Check the name, or fetch it.`;
    throw new DatasheetError('bad-usage', message);
  }
  const released = checkout && (await commitOfRelease(checkout, release));
  const state = checkout && released ? await stateAtCommit(checkout, released, current, unpacked) : undefined;
  return { counts: release.counts, corpus: state?.corpus, hashes: release.corpus };
}

async function stateAtCommit(
  checkout: Checkout,
  commit: string,
  current: Dataset,
  unpacked: UnpackedFiles,
): Promise<DatasetState> {
  const committed = await gitCommit(checkout, commit);
  const source = unpacked.of((await findDataset(committed, current)) ?? committed);
  if ((await corpusAt(source, current.config)).files.length > 0)
    return stateOf(await openDataset({ cwd: current.root, countOptions: current.countOptions }, { source }));
  const lock = await readLock(source);
  return lock
    ? { counts: lock.figures as Fields, hashes: lock.corpus }
    : { counts: {}, corpus: { ...current, files: [], sets: [] } };
}
