import { isDeepStrictEqual } from 'node:util';
import { coveringEntry, namePattern } from '../../dataset/config/removed.ts';
import { type Dataset, openDataset } from '../../dataset/open.ts';
import type { Change } from '../../dataset/records/figures.ts';
import { projectKey } from '../../dataset/records/project.ts';
import { type Fields, isFields } from '../../dataset/records/record.ts';
import type { FiguresOptions } from '../../dataset/report/api.ts';
import { readErrata } from '../../dataset/storage/formats/errata.ts';
import { changesBetween } from '../../dataset/storage/formats/figures.ts';
import { distinct } from '../../dataset/text/order.ts';
import { type DatasetState, stateAt, stateOf } from './dataset-state.ts';
import { NO_CHANGES, type RecordChanges, recordChanges, type TakedownTest, takedownTest } from './record-changes.ts';
import type { Comparison } from './release-notes.ts';
import { UnpackedFiles } from './unpacked-files.ts';

/** What a takedown leaves in a release in place of a name. */
const REMOVED_MARK = /\(removed( \d+)?\)/;

/**
 * Compares the work tree with a commit, a tag or a release. Projects that were taken down are counted, but never named.
 */
export async function diff(ref: string, options: FiguresOptions = {}): Promise<Comparison> {
  const dataset = await openDataset(options);
  const unpacked = new UnpackedFiles();
  try {
    // Today's corpus is counted while git unpacks the older one. Both must end first, so that the error is always the same.
    const states = [stateAt(ref, dataset, unpacked), stateOf(dataset)] as const;
    await Promise.allSettled(states);
    return await compare(ref, dataset, await states[0], await states[1]);
  } finally {
    unpacked.delete();
  }
}

async function compare(ref: string, dataset: Dataset, then: DatasetState, now: DatasetState): Promise<Comparison> {
  const sizes = (counts: Fields, figure: string): Map<string, number> =>
    new Map(
      Object.entries(isFields(counts[figure]) ? counts[figure] : {}).map(([name, row]) => [
        name,
        Number((row as Fields).records),
      ]),
    );
  const rows = (figure: string, keyOf: (name: string) => string, set?: string): Comparison['projects'] => {
    const oldSizes = sizes(countsOf(then, set), figure);
    const newSizes = sizes(countsOf(now, set), figure);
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
  const setNames = distinct([then, now].flatMap(({ counts }) => Object.keys(counts.sets ?? {})));
  const isGoneFromSet: TakedownTest = (record) => isTakenDown(record) || Boolean(records?.takenDownIds.has(record.id));
  const sets = new Map<string, RecordChanges | undefined>();
  for (const name of setNames) sets.set(name, await compareRecords(then, now, isGoneFromSet, name));

  const projects = rows('byProject', projectKey);
  const takenDown = new Set([records, ...sets.values()].flatMap((each) => [...(each?.takenDownProjects ?? [])]));
  const removed = [...projects, ...setNames.flatMap((name) => rows('byProject', projectKey, name))]
    .filter(
      ({ value, to }) =>
        REMOVED_MARK.test(value) ||
        coveringEntry(dataset.config.removed, { project: value }) ||
        (to === 0 && takenDown.has(projectKey(value))),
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
    records: recordCounts(then, now, records),
    ids: records?.ids ?? null,
    sets: [...sets].flatMap(([name, changed]) => {
      if (!changed || Object.values(changed.counts).every((count) => count === 0)) return [];
      const isNamed = removed.length === 0 || name.search(removedNames) === -1;
      return { name: isNamed ? name : '(removed)', records: recordCounts(then, now, changed, name), ids: changed.ids };
    }),
    projects: projects.filter(({ value }) => !removed.includes(value)),
    removedProjects: projects.filter(({ value, from }) => from > 0 && removed.includes(value)).length,
    licenses: rows('byLicense', String),
    changes,
  };
}

/** Returns the stored figures of the corpus, or of one set. A set that the state lacks has none. */
function countsOf({ counts }: DatasetState, set?: string): Fields {
  const part = set === undefined ? counts : isFields(counts.sets) && counts.sets[set];
  return isFields(part) ? part : {};
}

function recordCounts(
  then: DatasetState,
  now: DatasetState,
  changes?: RecordChanges,
  set?: string,
): Comparison['records'] {
  const [from = 0, to = 0] = [then, now].map((state) => Number(countsOf(state, set).records ?? 0));
  return { from, to, ...changes?.counts };
}

/**
 * Compares the records of the corpus, or of one set. Returns undefined if those of one side are not here, unless the
 * files' hashes show that they are the same.
 */
async function compareRecords(
  then: DatasetState,
  now: DatasetState,
  isTakenDown: TakedownTest,
  set?: string,
): Promise<RecordChanges | undefined> {
  const mayHaveCopies = Boolean(countsOf(then, set).duplicates);
  const partOf = (dataset: Dataset): Dataset =>
    set === undefined ? dataset : { ...dataset, files: dataset.sets.filter((file) => file.set === set) };
  if (then.corpus && now.corpus)
    return recordChanges(partOf(then.corpus), partOf(now.corpus), { isTakenDown, mayHaveCopies });
  return then.hashes && isDeepStrictEqual({ ...then.hashes }, { ...now.hashes }) ? NO_CHANGES : undefined;
}
