import type { Config } from '../../../dataset/config/config.ts';
import type { CorpusFile } from '../../../dataset/corpus/files.ts';
import { UnreadableDateError } from '../../../dataset/corpus/unreadable-date.ts';
import { type CountResult, countRecords } from '../../../dataset/count/count-records.ts';
import { inferDateOrder } from '../../../dataset/count/date-order.ts';
import type { Source } from '../../../dataset/git/source.ts';
import type { Dataset } from '../../../dataset/open.ts';
import type { Duplicates } from '../../../dataset/records/duplicates.ts';
import type { Figures, PartFigures } from '../../../dataset/records/figures.ts';
import type { RecordFilter } from '../../../dataset/records/record-filter.ts';
import { readReleases } from '../../../dataset/storage/formats/releases.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { distinct, sortedBy } from '../../../dataset/text/order.ts';
import { type CountedRecords, figureCollector } from '../collector.ts';
import type { Coverage } from '../coverage.ts';
import { type Comparisons, NO_COMPARISONS } from '../overlap/comparisons.ts';
import { fromStored } from '../stored-form.ts';
import { type CollectorSpec, type ExtraCollector, NO_EXTRA, type PassResult, passCollector } from './collectors.ts';
import { requireRoles } from './require-roles.ts';
import { type SubsetRows, subsetRowCollector } from './subset.ts';

/** The results of one pass over the corpus and one pass over each set. */
export interface ComputedFigures<Extra, SetExtra = unknown> {
  /** The dataset, with the day and month order that was detected in its dates. Use this one for any later pass. */
  dataset: Dataset;
  figures: Figures;
  coverage: Coverage;
  duplicates: Duplicates;
  comparisons: Comparisons;
  /** The sha256 of each corpus file and each set file. */
  digests: Map<string, string>;
  /** The result of the caller's collector. */
  extra: Extra;
  sets: Map<string, CountedRecords & { extra: SetExtra | undefined; subsetRows?: SubsetRows }>;
}

type PassCounts<Extra> = CountResult<PassResult<Extra>> & {
  config: Config;
  /** Set if the figures are those of the corpus's records that these rows name. */
  subsetRows?: SubsetRows;
};

interface ComputeOptions<Extra, SetExtra> {
  mayBeEmpty?: boolean;
  /** Counts only the records that match `filter`. `of` has the figures of all records, whose snapshot is kept. */
  part?: { filter: RecordFilter; of: PartFigures };
  /** Makes the extra collector for a set. `extra` is the result of the extra collector on the corpus. */
  forSet?(name: string, extra: Extra): ExtraCollector<SetExtra>;
}

/** Computes the figures, and runs the caller's collector in the same pass. */
export async function computeFigures<Extra, SetExtra>(
  opened: Dataset,
  extra: ExtraCollector<Extra>,
  options: ComputeOptions<Extra, SetExtra> = {},
): Promise<ComputedFigures<Extra, SetExtra>> {
  const { filter, of: whole } = options.part ?? {};
  const { result, digests, config } = await countWithDateOrder(opened, { isSet: false, filter }, extra);
  const dataset = { ...opened, config };
  const splitNames = distinct(dataset.files.flatMap(({ split }) => split ?? []));
  const { coverage, duplicates } = result.counted;
  // An empty corpus is an error, unless the caller allows it (as a takedown does) or the lock shows that it was already empty.
  if (coverage.records === 0 && !filter && !options.mayBeEmpty && dataset.lock?.figures.records !== 0) {
    const message = 'The corpus has no records, as after a failed export. Restore it; no output has been changed.';
    throw new DatasheetError('bad-input', message, { file: dataset.files[0]?.path });
  }

  const corpusFigures = result.counted.figures(whole?.snapshot);
  let setConfig = config;
  const sets: ComputedFigures<Extra, SetExtra>['sets'] = new Map();
  for (const name of distinct(Object.keys(config.sets))) {
    const files = dataset.sets.filter((file) => file.set === name);
    const setExtra: ExtraCollector<SetExtra | undefined> = options.forSet?.(name, result.extra) ?? NO_EXTRA;
    const corpus = { ...dataset, config: setConfig };
    const set = config.sets[name]?.subset
      ? await countSubset(corpus, files, whole ?? corpusFigures, setExtra, filter)
      : await countWithDateOrder({ ...corpus, files }, { isSet: true, filter }, setExtra);
    setConfig = set.config;
    for (const [file, digest] of set.digests) digests.set(file, digest);
    sets.set(name, { ...set.result.counted, extra: set.result.extra, subsetRows: set.subsetRows });
  }

  if (coverage.records > 0 && !filter) requireRoles(dataset, coverage, corpusFigures);
  const comparisons =
    Object.keys(config.compare).length > 0
      ? await (await import('../overlap/compare-corpora.ts')).compareCorpora(dataset, filter)
      : NO_COMPARISONS;
  // A release keeps no records, so it cannot be filtered.
  const releases = filter ? null : await releaseFigures(dataset.source);
  const parts = (counted: [string, CountedRecords][]): Record<string, PartFigures> =>
    Object.fromEntries(counted.map(([name, part]) => [name, part.figures(corpusFigures.snapshot)]));
  const counter = await figureCollector(config);
  const partFigures = {
    splits:
      splitNames.length > 0
        ? parts(splitNames.map((name) => [name, result.splits?.get(name) ?? counter.finish(counter.start())]))
        : null,
    sets: parts([...sets]),
    overlap: comparisons.figures,
    releases,
  };
  // Only a custom `value` figure can read the splits, sets or releases, so recompute only if there are custom figures.
  const withCustom =
    Object.keys(config.custom).length > 0 ? result.counted.figures(whole?.snapshot, partFigures) : corpusFigures;
  return {
    dataset: { ...dataset, config: setConfig },
    figures: { ...withCustom, ...partFigures, releases: releases ?? {} },
    coverage,
    duplicates,
    comparisons,
    digests,
    extra: result.extra,
    sets,
  };
}

/**
 * Counts a subset. If it lacks some of the corpus's columns, as a list of ids does, its figures are counted from the
 * corpus's records that it names. `extra`, the coverage and the duplicates are always those of the subset's own rows.
 */
async function countSubset<Extra>(
  corpus: Dataset,
  files: CorpusFile[],
  corpusFigures: PartFigures,
  extra: ExtraCollector<Extra>,
  filter: RecordFilter | undefined,
): Promise<PassCounts<Extra>> {
  const { custom } = corpus.config;
  // A custom figure may need a column that the rows lack.
  const own = await countWithDateOrder(
    { ...corpus, files, config: { ...corpus.config, custom: {} } },
    { isSet: true },
    extra,
  );
  const config = { ...own.config, custom };
  const columns = new Set(own.result.counted.figures(corpusFigures.snapshot).fields.map(({ value }) => value));
  const lacksColumns = corpusFigures.fields.some(({ value }) => !columns.has(value));
  if (!lacksColumns && !filter && Object.keys(custom).length === 0) return { ...own, config };

  const subset = { ...corpus, config, files };
  const subsetRows = lacksColumns ? (await countRecords(subset, subsetRowCollector)).result : undefined;
  const { result } = await countWithDateOrder(
    subsetRows ? { ...corpus, config } : subset,
    { isSet: true, subsetRows, filter },
    NO_EXTRA,
  );
  const counted = { ...own.result.counted, figures: result.counted.figures };
  return { ...own, config, subsetRows, result: { ...own.result, counted } };
}

/** Reads the figures that each release stored, sorted by release name. */
export async function releaseFigures(source: Source): Promise<Figures['releases']> {
  return Object.fromEntries(
    sortedBy(await readReleases(source), ([name]) => name).map(([name, { counts }]) => [name, fromStored(counts)]),
  );
}

/**
 * Counts the dataset's files. On an ambiguous date such as 01/02/2024, finds the day and month order that fits all the
 * dates and starts again. The returned config then has that order.
 */
async function countWithDateOrder<Extra>(
  dataset: Dataset,
  part: Omit<CollectorSpec, 'extra'>,
  extra: ExtraCollector<Extra>,
): Promise<PassCounts<Extra>> {
  const { config, isTakedown } = dataset;
  const collector = await passCollector(config, { ...part, isTakedown }, extra.collector);
  const spec: CollectorSpec | undefined = extra.spec && { ...part, extra: extra.spec };
  try {
    return { ...(await countRecords(dataset, collector, spec)), config };
  } catch (error) {
    if (!(error instanceof UnreadableDateError && error.needs === 'order' && !config.dates.order)) throw error;
    const dates = { ...config.dates, order: await inferDateOrder(dataset, error) };
    return countWithDateOrder({ ...dataset, config: { ...config, dates } }, part, extra);
  }
}
