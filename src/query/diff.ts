import { isDeepStrictEqual } from 'node:util';
import { findDataset } from '../dataset/find-dataset.ts';
import { corpusAt } from '../dataset/history.ts';
import { type Dataset, openDataset, rootOf } from '../dataset/open.ts';
import { withStoredLicenses } from '../dataset/stored-licenses.ts';
import { toStored } from '../figures/stored-form.ts';
import { coveringEntry, namePattern } from '../licenses/removed.ts';
import { NO_EXTRA } from '../measure/collectors.ts';
import { computeFigures } from '../measure/compute-figures.ts';
import { lockedFigures } from '../measure/from-lock.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Change } from '../model/figures.ts';
import { distinct } from '../model/order.ts';
import { quoted } from '../model/phrases.ts';
import { projectKey } from '../model/project.ts';
import { type Fields, isFields } from '../model/record.ts';
import type { FiguresOptions } from '../report/api.ts';
import { type Checkout, findCheckout, resolveCommit } from '../source/checkout.ts';
import { gitCommit } from '../source/snapshot.ts';
import { readErrata } from '../stored/errata.ts';
import { changesBetween } from '../stored/figures.ts';
import { readLock } from '../stored/lock.ts';
import { readReleases, releaseNamed } from '../stored/releases.ts';
import type { Corpus } from '../tally/tally.ts';
import { NO_CHANGES, type RecordChanges, recordChanges, type TakedownTest, takedownTest } from './record-changes.ts';
import { commitOfRelease } from './release-commit.ts';
import type { Comparison } from './release-notes.ts';

/** What a takedown leaves in a release in place of a name. */
const REMOVED_MARK = /\(removed( \d+)?\)/;

/** A dataset at one point in its history. */
interface State {
  counts: Fields;
  /** Undefined if only the figures are available, as for a release or an absent external corpus. */
  corpus?: Corpus;
  /** The sha256 of each file, if they are known. */
  hashes?: Record<string, string>;
}

/**
 * Compares the work tree with a commit, a tag or a release. Projects that were taken down are counted, but never named.
 */
export async function diff(ref: string, options: FiguresOptions = {}): Promise<Comparison> {
  const root = rootOf(options);
  const dataset = await openDataset(options);
  const then = await stateAt(root, ref, dataset);
  const now = await stateOf(dataset);

  const sizes = ({ counts }: State, figure: string): Map<string, number> =>
    new Map(
      Object.entries(isFields(counts[figure]) ? counts[figure] : {}).map(([name, row]) => [
        name,
        Number((row as Fields).records),
      ]),
    );
  const rows = (figure: string, keyOf: (name: string) => string): Comparison['projects'] => {
    const oldSizes = sizes(then, figure);
    const newSizes = sizes(now, figure);
    const merged = new Map<string, Comparison['projects'][number]>();
    for (const [value, from] of oldSizes) merged.set(keyOf(value), { value, from, to: 0 });
    for (const [value, to] of newSizes)
      merged.set(keyOf(value), { value, from: merged.get(keyOf(value))?.from ?? 0, to });
    return distinct(merged.keys())
      .flatMap((key) => merged.get(key) ?? [])
      .filter(({ from, to }) => from !== to);
  };

  const isTakenDown = takedownTest(dataset.config.removed, (await readErrata(dataset.source)).entries);
  const records = await compareRecords(then, now, isTakenDown);
  const projects = rows('byProject', projectKey);
  const removed = projects
    .filter(
      ({ value, to }) =>
        REMOVED_MARK.test(value) ||
        coveringEntry(dataset.config.removed, { project: value }) ||
        (to === 0 && records?.takenDownProjects.has(projectKey(value))),
    )
    .map(({ value }) => value);
  const removedNames = namePattern(removed);
  // Also hide a custom figure's vanished row or changed text, which could be a removed project's name in another form.
  const mayNameRemoved = (change: Change): boolean =>
    JSON.stringify(change).search(removedNames) !== -1 ||
    (/(^|\.)custom\./.test(change.figure) && (change.to === null || typeof change.from === 'string'));
  const changes = changesBetween(then.counts, now.counts).filter(
    (change) => !REMOVED_MARK.test(change.figure) && (removed.length === 0 || !mayNameRemoved(change)),
  );
  return {
    ref,
    records: { from: Number(then.counts.records ?? 0), to: Number(now.counts.records), ...records?.counts },
    ids: records?.ids ?? null,
    projects: projects.filter(({ value }) => !removed.includes(value)),
    removedProjects: projects.filter(({ value, from }) => from > 0 && removed.includes(value)).length,
    licenses: rows('byLicense', String),
    changes,
  };
}

/** Returns undefined if the records of one side are not here, unless the files' hashes show that they are the same. */
async function compareRecords(then: State, now: State, isTakenDown: TakedownTest): Promise<RecordChanges | undefined> {
  const mayHaveCopies = Boolean(then.counts.duplicates);
  if (then.corpus && now.corpus) return recordChanges(then.corpus, now.corpus, { isTakenDown, mayHaveCopies });
  return then.hashes && isDeepStrictEqual({ ...then.hashes }, { ...now.hashes }) ? NO_CHANGES : undefined;
}

async function stateOf(dataset: Dataset): Promise<State> {
  if (dataset.isCorpusAbsent) return { counts: toStored(await lockedFigures(dataset)), hashes: dataset.lock?.corpus };
  const { figures, digests } = await computeFigures(await withStoredLicenses(dataset), NO_EXTRA, { mayBeEmpty: true });
  return { counts: toStored(figures), corpus: dataset, hashes: Object.fromEntries(digests) };
}

async function stateAt(root: string, ref: string, current: Dataset): Promise<State> {
  const checkout = await findCheckout(root);
  const commit = checkout && (await resolveCommit(checkout, ref));
  if (checkout && commit) return stateAtCommit(checkout, commit, current);
  const releases = await readReleases(current.source);
  const release = releases.get(releaseNamed(releases, ref) ?? ref);
  if (!release) {
    const message = `${quoted(ref)} is not a commit, a tag or a release here. Check the name, or fetch it.`;
    throw new DatasheetError('bad-usage', message);
  }
  const released = checkout && (await commitOfRelease(checkout, release));
  const state = checkout && released ? await stateAtCommit(checkout, released, current) : undefined;
  return { counts: release.counts, corpus: state?.corpus, hashes: release.corpus };
}

async function stateAtCommit(checkout: Checkout, commit: string, current: Dataset): Promise<State> {
  const committed = await gitCommit(checkout, commit);
  const source = (await findDataset(committed, current)) ?? committed;
  if ((await corpusAt(source, current.config)).files.length > 0)
    return stateOf(await openDataset({ cwd: current.root, tallyOptions: current.tallyOptions }, { source }));
  const lock = await readLock(source);
  return lock
    ? { counts: lock.figures as Fields, hashes: lock.corpus }
    : { counts: {}, corpus: { ...current, files: [] } };
}
