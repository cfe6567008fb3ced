import type { Config } from '../../dataset/config/config.ts';
import type { Collector } from '../../dataset/records/collector.ts';
import { combine, mapResult, optional } from '../../dataset/records/collector.ts';
import type { Duplicates } from '../../dataset/records/duplicates.ts';
import type { PartFigures } from '../../dataset/records/figures.ts';
import type { CountedFields } from './built-in/fields.ts';
import type { Coverage } from './coverage.ts';
import type { customCollector } from './custom/collector.ts';
import type { Figure, FigureContext } from './figure.ts';
import { nestedFieldCollector } from './nested-fields/collector.ts';
import type { BuiltInFigures } from './table.ts';
import { FIGURE_ENTRIES, FIGURES } from './table.ts';

/** The result of counting the records of the corpus, of a split or of a set. */
export interface CountedRecords {
  coverage: Coverage;
  duplicates: Duplicates;
  /** Computes the figures. `parts` are the splits, sets and releases, which a custom `value` may read. */
  figures(context?: Pick<FigureContext, 'corpusSnapshot' | 'failures'> & { parts?: object }): PartFigures;
}

interface FigureOptions {
  /**
   * Whether the records are a set's. A set may lack the corpus's columns, so a custom figure that needs a missing
   * column is null instead of an error.
   */
  isSet?: boolean;
}

interface CollectorSetup extends FigureOptions {
  config: Config;
  makeCustom?: typeof customCollector;
  /** Whether the custom figures are nested in a row that counts items. */
  hasItem?: boolean;
}

/** The figures' collector factories, without repeats, so that figures with the same factory share one collector. */
const COLLECTOR_FACTORIES = [...new Set(FIGURE_ENTRIES.map(([, figure]) => figure.collector))];

/** Returns a single collector that counts for all the figures, both built-in and custom. */
export async function figureCollector(
  config: Config,
  options: FigureOptions = {},
): Promise<Collector<unknown, CountedRecords>> {
  // CEL is slow to load, and only custom figures need it.
  const hasCustom = Object.keys(config.custom).length > 0;
  const makeCustom = hasCustom ? (await import('./custom/collector.ts')).customCollector : undefined;
  return collectorFor(config.custom, { ...options, config, makeCustom });
}

function collectorFor(customEntries: Config['custom'], setup: CollectorSetup): Collector<unknown, CountedRecords> {
  const { config, isSet = false, makeCustom, hasItem } = setup;
  // The figures of all the records report any failure.
  const everyFigure = (siblings: Config['custom'], countsItems: boolean): Collector<unknown, object> =>
    mapResult(collectorFor(siblings, { ...setup, hasItem: countsItems }), (counted) =>
      counted.figures({ failures: [] }),
    );
  const collector = combine({
    builtIn: combine(Object.fromEntries(COLLECTOR_FACTORIES.map((make, index) => [index, make(config)]))),
    nestedFields: nestedFieldCollector(config),
    custom: optional(
      makeCustom?.(customEntries, { config, path: ['custom'], isLenient: isSet, hasItem, everyFigure }) ?? false,
    ),
  });

  return mapResult(collector, ({ builtIn, nestedFields, custom }) => {
    const countedFor = ({ collector: make }: Figure<unknown>): unknown => builtIn[COLLECTOR_FACTORIES.indexOf(make)];
    const { dateFields } = countedFor(FIGURES.fields) as CountedFields;
    const coverage = { ...(countedFor(FIGURES.records) as Coverage), dateFields, nestedFields };
    return {
      coverage,
      duplicates: countedFor(FIGURES.duplicates) as Duplicates,
      figures({ parts = { splits: null, sets: null, overlap: null, releases: null }, ...given } = {}) {
        const context = { ...given, config, records: coverage.records, coverage };
        const figures = Object.fromEntries(
          FIGURE_ENTRIES.map(([name, figure]) => [name, figure.compute(countedFor(figure), context)]),
        ) as BuiltInFigures;
        return { ...figures, custom: custom?.({ ...figures, ...parts }) ?? {} };
      },
    };
  });
}
