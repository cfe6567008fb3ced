import type { Config } from '../../../dataset/config/config.ts';
import type { CorpusFile } from '../../../dataset/corpus/files.ts';
import { UnreadableDateError } from '../../../dataset/corpus/unreadable-date.ts';
import { withCompleteLinks } from '../../../dataset/count/complete-links.ts';
import { countRecords } from '../../../dataset/count/count-records.ts';
import { inferDateOrder } from '../../../dataset/count/date-order.ts';
import type { Source } from '../../../dataset/git/source.ts';
import type { Dataset } from '../../../dataset/open.ts';
import { type Collector, combine } from '../../../dataset/records/collector.ts';
import type { Duplicates } from '../../../dataset/records/duplicates.ts';
import type { Figures, PartFigures } from '../../../dataset/records/figures.ts';
import type { RecordFilter } from '../../../dataset/records/record-filter.ts';
import { readReleases } from '../../../dataset/storage/formats/releases.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { distinct, sortedBy } from '../../../dataset/text/order.ts';
import { type CountedRecords, figureCollector } from '../collector.ts';
import type { Coverage } from '../coverage.ts';
import { NO_OVERLAPS, type OverlapResults } from '../overlap/comparisons.ts';
import { fromStored } from '../stored-form.ts';
import { collectorFromSpec, countBySpec } from './collectors.ts';
import type { PassOptions, PassResult } from './main-pass.ts';
import type { CheckInputs, RecordChecks } from './record-checks.ts';
import { requireRoles } from './require-roles.ts';
import { type SubsetRows, subsetRowCollector } from './subset.ts';

/** The results of one pass over the corpus and one pass over each set. */
export interface ComputedFigures<Extra = unknown> {
  /** The dataset, with the day and month order that was detected in its dates. Use this one for any later pass. */
  dataset: Dataset;
  figures: Figures;
  coverage: Coverage;
  duplicates: Duplicates;
  comparisons: OverlapResults;
  /** The sha256 of each corpus file and each set file. */
  digests: Map<string, string>;
  /** The result of the caller's collector. */
  extra: Extra;
  checks?: RecordChecks;
  sets: Map<string, CountedRecords & Pick<PassCounts, 'checks' | 'subsetRows'>>;
}

interface PassCounts<Extra = unknown> extends PassResult {
  config: Config;
  digests: Map<string, string>;
  extra?: Extra;
  /** Set if the figures are those of the corpus's records that these rows name. */
  subsetRows?: SubsetRows;
}

interface ComputeOptions<Extra> {
  /** A collector to run over the corpus in the same pass. That pass then uses neither threads nor the cache. */
  collector?: Collector<unknown, Extra>;
  /** If given, each pass also runs a build's checks. */
  checks?: CheckInputs;
  mayBeEmpty?: boolean;
  /** Counts only the records that match `filter`. `of` has the figures of all records, whose snapshot is kept. */
  part?: { filter: RecordFilter; of: PartFigures };
}

export async function computeFigures<Extra>(
  opened: Dataset,
  options: ComputeOptions<Extra> = {},
): Promise<ComputedFigures<Extra>> {
  const { filter, of: whole } = options.part ?? {};
  const result = await withCompleteLinks(opened, Boolean(opened.lock?.figures.byProject), (dataset) =>
    countWithDateOrder(dataset, { filter, checks: options.checks }, options.collector),
  );
  const { config, digests, checks } = result;
  const { failures } = opened;
  const dataset = { ...opened, config };
  const splitNames = distinct(dataset.files.flatMap(({ split }) => split ?? []));
  const { coverage, duplicates } = result.counted;
  // An empty corpus is an error, unless the caller allows it (as a takedown does) or the lock shows that it was already empty.
  if (coverage.records === 0 && !filter && !options.mayBeEmpty && dataset.lock?.figures.records !== 0) {
    const message = 'The corpus has no records, as after a failed export. Restore it; no output has been changed.';
    throw new DatasheetError('bad-input', message, { file: dataset.files[0]?.path });
  }

  const corpusFigures = result.counted.figures({ corpusSnapshot: whole?.snapshot, failures });
  let setConfig = config;
  const sets: ComputedFigures['sets'] = new Map();
  for (const name of distinct(Object.keys(config.sets))) {
    const files = dataset.sets.filter((file) => file.set === name);
    const corpus = { ...dataset, config: setConfig };
    const subset = { name, identities: checks?.identities ?? new Set<string>() };
    const set = config.sets[name]?.subset
      ? await countSubset(corpus, files, whole ?? corpusFigures, {
          filter,
          checks: checks && { ...options.checks, subset },
        })
      : await countWithDateOrder({ ...corpus, files }, { isSet: true, filter, checks: options.checks });
    setConfig = set.config;
    for (const [file, digest] of set.digests) digests.set(file, digest);
    sets.set(name, { ...set.counted, checks: set.checks, subsetRows: set.subsetRows });
  }

  if (coverage.records > 0 && !filter) requireRoles(dataset, coverage, corpusFigures);
  const comparisons =
    Object.keys(config.compare).length > 0
      ? await (await import('../overlap/compare-corpora.ts')).compareCorpora(dataset, filter)
      : NO_OVERLAPS;
  // A release keeps no records, so it cannot be filtered.
  const releases = filter ? null : await releaseFigures(dataset.source);
  const parts = (counted: [string, CountedRecords][]): Record<string, PartFigures> =>
    Object.fromEntries(
      counted.map(([name, part]) => [name, part.figures({ corpusSnapshot: corpusFigures.snapshot, failures })]),
    );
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
    Object.keys(config.custom).length > 0
      ? result.counted.figures({ corpusSnapshot: whole?.snapshot, failures, parts: partFigures })
      : corpusFigures;
  return {
    dataset: { ...dataset, config: setConfig },
    figures: { ...withCustom, ...partFigures, releases: releases ?? {} },
    coverage,
    duplicates,
    comparisons,
    digests,
    extra: result.extra as Extra,
    checks,
    sets,
  };
}

/**
 * Counts a subset. If it lacks some of the corpus's columns, as a list of ids does, its figures are counted from the
 * corpus's records that it names. The checks, the coverage and the duplicates are always those of the subset's own rows.
 */
async function countSubset(
  corpus: Dataset,
  files: CorpusFile[],
  { snapshot, fields }: PartFigures,
  { filter, checks }: PassOptions,
): Promise<PassCounts> {
  const { custom } = corpus.config;
  // A custom figure may need a column that the rows lack.
  const rows = { ...corpus, files, config: { ...corpus.config, custom: {} } };
  const own = await countWithDateOrder(rows, { isSet: true, checks });
  const config = { ...own.config, custom };
  const ownFigures = own.counted.figures({ corpusSnapshot: snapshot, failures: corpus.failures });
  const columns = new Set(ownFigures.fields.map(({ value }) => value));
  const lacksColumns = fields.some(({ value }) => !columns.has(value));
  if (!lacksColumns && !filter && Object.keys(custom).length === 0) return { ...own, config };

  const subset = { ...corpus, config, files };
  const subsetRows = lacksColumns ? (await countRecords(subset, subsetRowCollector)).result : undefined;
  const records = subsetRows ? { ...corpus, config } : subset;
  const { counted } = await countWithDateOrder(records, { isSet: true, subsetRows, filter });
  return { ...own, config, subsetRows, counted: { ...own.counted, figures: counted.figures } };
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
  options: PassOptions,
  extra?: Collector<unknown, Extra>,
): Promise<PassCounts<Extra>> {
  const { config } = dataset;
  const spec = { name: 'figures', options } as const;
  try {
    if (!extra) {
      const { result, digests } = await countBySpec(dataset, spec);
      return { ...result, digests, config };
    }
    const { result, digests } = await countRecords(
      dataset,
      combine({ pass: await collectorFromSpec(spec, config), extra }),
    );
    return { ...result.pass, extra: result.extra, digests, config };
  } catch (error) {
    if (!(error instanceof UnreadableDateError && error.needs === 'order' && !config.dates.order)) throw error;
    const dates = { ...config.dates, order: await inferDateOrder(dataset, error) };
    return countWithDateOrder({ ...dataset, config: { ...config, dates } }, options, extra);
  }
}
