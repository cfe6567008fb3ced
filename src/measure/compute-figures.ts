import type { Config } from '../config/config.ts';
import { UnreadDate } from '../corpus/unread-date.ts';
import type { Dataset } from '../dataset/open.ts';
import { type CountedRecords, figureCollector } from '../figures/collector.ts';
import type { Coverage } from '../figures/coverage.ts';
import { fromStored } from '../figures/stored-form.ts';
import type { Duplicates } from '../model/duplicates.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Figures, PartFigures } from '../model/figures.ts';
import { distinct, sortedBy } from '../model/order.ts';
import type { Source } from '../source/source.ts';
import { readReleases } from '../stored/releases.ts';
import { settleDateOrder } from '../tally/date-order.ts';
import { type TallyResult, tally } from '../tally/tally.ts';
import { type CollectorSpec, type ExtraCollector, NO_EXTRA, type PassResult, passCollector } from './collectors.ts';
import { requireRoles } from './require-roles.ts';

/** What one pass over the corpus, and one over each set, found. */
export interface ComputedFigures<Extra, SetExtra = unknown> {
  /** The dataset with the order of day and month that its dates showed. Use it for any later pass. */
  dataset: Dataset;
  figures: Figures;
  coverage: Coverage;
  duplicates: Duplicates;
  /** Of the sets' files too. */
  digests: Map<string, string>;
  extra: Extra;
  sets: Map<string, CountedRecords & { extra: SetExtra | undefined }>;
}

export interface ComputeOptions<Extra, SetExtra> {
  mayBeEmpty?: boolean;
  /** A collector to run over a set, once the corpus has been read. */
  forSet?(name: string, extra: Extra): ExtraCollector<SetExtra>;
}

/** Computes the figures, and runs the caller's collector in the same pass. */
export async function computeFigures<Extra, SetExtra>(
  given: Dataset,
  extra: ExtraCollector<Extra>,
  options: ComputeOptions<Extra, SetExtra> = {},
): Promise<ComputedFigures<Extra, SetExtra>> {
  const { result, digests, config } = await tallyWithDateOrder(given, false, extra);
  const dataset = { ...given, config };
  const splitNames = distinct(dataset.files.flatMap(({ split }) => split ?? []));
  const { coverage, duplicates } = result.counted;
  // Only a takedown empties a corpus on purpose, and it leaves a lock that says so.
  if (coverage.records === 0 && !options.mayBeEmpty && dataset.lock?.figures.records !== 0) {
    const message = 'The corpus has no records, as after a failed export. Restore it; no output has been changed.';
    throw new DatasheetError('bad-input', message, { file: dataset.files[0]?.path });
  }

  let setConfig = config;
  const sets: ComputedFigures<Extra, SetExtra>['sets'] = new Map();
  for (const name of distinct(Object.keys(config.sets))) {
    const files = dataset.sets.filter((file) => file.set === name);
    const own: ExtraCollector<SetExtra | undefined> = options.forSet?.(name, result.extra) ?? NO_EXTRA;
    const set = await tallyWithDateOrder({ ...dataset, config: setConfig, files }, true, own);
    setConfig = set.config;
    for (const [file, digest] of set.digests) digests.set(file, digest);
    sets.set(name, { ...set.result.counted, extra: set.result.extra });
  }

  const releases = await releaseFigures(dataset.source);
  const alone = result.counted.figures();
  if (coverage.records > 0) requireRoles(dataset, coverage, alone);
  const parts = (counted: [string, CountedRecords][]): Record<string, PartFigures> =>
    Object.fromEntries(counted.map(([name, part]) => [name, part.figures(alone.snapshot)]));
  const counter = await figureCollector(config);
  const others = {
    splits:
      splitNames.length > 0
        ? parts(splitNames.map((name) => [name, result.splits?.get(name) ?? counter.finish(counter.start())]))
        : null,
    sets: parts([...sets]),
    releases,
  };
  // Only a `value` of the user's can depend on the parts, so only then are the figures made again.
  const own = Object.keys(config.custom).length > 0 ? result.counted.figures(undefined, others) : alone;
  return {
    dataset: { ...dataset, config: setConfig },
    figures: { ...own, ...others },
    coverage,
    duplicates,
    digests,
    extra: result.extra,
    sets,
  };
}

export async function releaseFigures(source: Source): Promise<Figures['releases']> {
  return Object.fromEntries(
    sortedBy(await readReleases(source), ([name]) => name).map(([name, stored]) => [name, fromStored(stored)]),
  );
}

/**
 * One pass over some files. If it meets a date such as 01/02/2024, it finds the order of day and month that fits all the
 * dates and starts again. The config that it returns then has that order.
 */
async function tallyWithDateOrder<Extra>(
  dataset: Dataset,
  isSet: boolean,
  extra: ExtraCollector<Extra>,
): Promise<TallyResult<PassResult<Extra>> & { config: Config }> {
  const { config, isTakedown } = dataset;
  const collector = await passCollector(config, { isSet, isTakedown }, extra.collector);
  const spec: CollectorSpec | undefined = extra.spec && { isSet, extra: extra.spec };
  try {
    return { ...(await tally(dataset, collector, spec)), config };
  } catch (error) {
    if (!(error instanceof UnreadDate && error.needs === 'order' && !config.dates.order)) throw error;
    const dates = { ...config.dates, order: await settleDateOrder(dataset, error) };
    return tallyWithDateOrder({ ...dataset, config: { ...config, dates } }, isSet, extra);
  }
}
