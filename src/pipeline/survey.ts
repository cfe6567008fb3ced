import { UnreadDate } from '../corpus/unread-date.ts';
import type { Coverage } from '../figures/coverage.ts';
import { type Counted, figureCollector } from '../figures/figures.ts';
import type { Duplicates } from '../figures/repeats.ts';
import { readReleases } from '../ledger/releases.ts';
import { reviveFigures } from '../ledger/revive.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Figures, PartFigures } from '../model/figures.ts';
import { distinct, sortedBy } from '../model/order.ts';
import type { Source } from '../source/source.ts';
import { settleDateOrder } from '../tally/date-order.ts';
import { type Corpus, type Tallied, tally } from '../tally/tally.ts';
import type { Dataset } from './dataset.ts';
import { type Errand, NO_ERRAND, type PassResult, passCollector, type Recipe } from './recipes.ts';
import { requireRoles } from './require-roles.ts';

/** What one pass over the corpus, and one over each set, found. */
export interface Survey<Extra, SetExtra = unknown> {
  figures: Figures;
  coverage: Coverage;
  duplicates: Duplicates;
  /** Of the sets' files too. */
  digests: Map<string, string>;
  extra: Extra;
  sets: Map<string, Counted & { extra: SetExtra | undefined }>;
}

export interface SurveyOptions<Extra, SetExtra> {
  mayBeEmpty?: boolean;
  /** A collector to run over a set, once the corpus has been read. */
  forSet?(name: string, extra: Extra): Errand<SetExtra>;
}

/** Computes the figures, and runs the caller's collector in the same pass. */
export async function survey<Extra, SetExtra>(
  dataset: Dataset,
  errand: Errand<Extra>,
  options: SurveyOptions<Extra, SetExtra> = {},
): Promise<Survey<Extra, SetExtra>> {
  const { config } = dataset;

  const splitNames = distinct(dataset.files.flatMap(({ split }) => split ?? []));
  const { result, digests } = await settled(dataset, false, errand);
  const { coverage, duplicates } = result.counted;
  // Only a takedown empties a corpus on purpose, and it leaves a lock that says so.
  if (coverage.records === 0 && !options.mayBeEmpty && dataset.lock?.figures.records !== 0) {
    const message = 'The corpus has no records, as after a failed export. Restore it; no output has been changed.';
    throw new DatasheetError('bad-input', message, { file: dataset.files[0]?.path });
  }

  const sets: Survey<Extra, SetExtra>['sets'] = new Map();
  for (const name of distinct(Object.keys(config.sets))) {
    const files = dataset.sets.filter((file) => file.set === name);
    const own: Errand<SetExtra | undefined> = options.forSet?.(name, result.extra) ?? NO_ERRAND;
    const set = await settled({ ...dataset, files }, true, own);
    for (const [file, digest] of set.digests) digests.set(file, digest);
    sets.set(name, { ...set.result.counted, extra: set.result.extra });
  }

  const releases = await releaseFigures(dataset.source);
  const alone = result.counted.figures();
  if (coverage.records > 0) requireRoles(dataset, coverage, alone);
  const parts = (counted: [string, Counted][]): Record<string, PartFigures> =>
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
  return { figures: { ...own, ...others }, coverage, duplicates, digests, extra: result.extra, sets };
}

export async function releaseFigures(source: Source): Promise<Figures['releases']> {
  return Object.fromEntries(
    sortedBy(await readReleases(source), ([name]) => name).map(([name, stored]) => [name, reviveFigures(stored)]),
  );
}

/** A pass that, at a date whose day and month could be swapped, asks the other dates and starts again. */
async function settled<Extra>(
  corpus: Corpus,
  isSet: boolean,
  errand: Errand<Extra>,
): Promise<Tallied<PassResult<Extra>>> {
  const collector = await passCollector(corpus.config, isSet, errand.collector);
  const recipe: Recipe | undefined = errand.recipe && { isSet, errand: errand.recipe };
  try {
    return await tally(corpus, collector, recipe);
  } catch (error) {
    if (!(error instanceof UnreadDate && error.needs === 'order' && !corpus.config.dates.order)) throw error;
    // Kept in the config, so that any later pass reads the dates the same way.
    corpus.config.dates.order = await settleDateOrder(corpus, error);
    return tally(corpus, collector, recipe);
  }
}
