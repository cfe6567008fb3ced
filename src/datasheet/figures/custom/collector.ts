import { CUSTOM_FIGURE_KINDS, type CustomEntry } from '../../../dataset/config/custom-schema.ts';
import {
  type Collector,
  combine,
  filterRecords,
  mapResult,
  partition,
  readingOnly,
  valueCounter,
} from '../../../dataset/records/collector.ts';
import type { CustomFigure, CustomFigures, CustomRow, Scalar } from '../../../dataset/records/figures.ts';
import type { Entry } from '../../../dataset/records/record.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import type { Position } from '../../../dataset/text/position.ts';
import { bySize, portion, withSharedRecords } from '../rows.ts';
import {
  asCondition,
  compileFigureExpression,
  compileRecordExpression,
  type ExpressionPlace,
  MissingField,
} from './expressions.ts';
import { shortened, withinMemory } from './memory.ts';
import { partsRead } from './parts-read.ts';
import { statsOf } from './stats.ts';
import { distinctCount, distinctValues, itemsOf, labelsOf, numbersOf } from './values.ts';

/**
 * The values that a custom figure may read after the pass: the corpus's figures, or those of the row it is nested in.
 */
export type Scope = { records: number } & Record<string, unknown>;

/** A collector whose result is a function, because the figure can be computed only once its `Scope` is known. */
type DeferredCollector<Figure> = Collector<unknown, (scope: Scope) => Figure>;

/** Roughly what a row of a `by` takes on the heap. */
const BYTES_PER_ROW = 512;

interface CustomOptions extends ExpressionPlace {
  /** Whether a figure that reads a missing column is null instead of an error. Sets may lack the corpus's columns. */
  isLenient: boolean;
  /** Makes a collector for all the figures. A `value` that has a `where` runs it over the records that match. */
  everyFigure(siblings: Record<string, CustomEntry>): Collector<unknown, object>;
}

/** Returns one collector for all the figures that the user defines under `custom` in the config. */
export function customCollector(
  entries: Record<string, CustomEntry>,
  options: CustomOptions,
): DeferredCollector<CustomFigures> {
  const collector = collectorForAll(entries, options);
  const parts = partsRead(entries, options);
  return parts ? readingOnly(parts, collector) : collector;
}

function collectorForAll(
  entries: Record<string, CustomEntry>,
  options: CustomOptions,
): DeferredCollector<CustomFigures> {
  const figures = Object.entries(entries).map(([name, entry]) => [
    name,
    collectorForEntry(entry, entries, { ...options, path: [...options.path, name] }),
  ]);
  const order = dependencyOrder(entries, options);
  return mapResult(
    combine(Object.fromEntries(figures) as Record<string, DeferredCollector<CustomFigure>>),
    (pending) => (scope) => {
      const custom: CustomFigures = Object.fromEntries(Object.keys(entries).map((name) => [name, null]));
      // A template reads a row's nested figure as `row.NAME`, so an expression may also omit the `custom.` prefix.
      for (const name of order) custom[name] = pending[name]?.({ ...custom, ...scope, custom }) ?? null;
      return custom;
    },
  );
}

function collectorForEntry(
  entry: CustomEntry,
  siblings: Record<string, CustomEntry>,
  options: CustomOptions,
): DeferredCollector<CustomFigure> {
  const kind = CUSTOM_FIGURE_KINDS.find((each) => entry[each] !== undefined) ?? 'count';
  const site = { ...options, path: [...options.path, kind] };
  const source = entry[kind] ?? '';
  const counting = <Figure>(
    read: (value: unknown) => Scalar[],
    finish: (counts: Map<Scalar, number>, scope: Scope) => Figure,
  ): DeferredCollector<Figure> =>
    mapResult(
      withinMemory(site, compileRecordExpression(site, source, read), valueCounter),
      (counts) => (scope) => finish(counts, scope),
    );

  const kinds: Record<typeof kind, () => DeferredCollector<CustomFigure>> = {
    count: () =>
      counting(
        (value) => [asCondition(value)],
        (counts, { records }) => portion(counts.get(true) ?? 0, records),
      ),
    stats: () => counting(numbersOf, statsOf),
    distinct: () => counting((value) => itemsOf(value).map(shortened), distinctCount),
    values: () => counting(labelsOf, distinctValues),
    by: () =>
      withinMemory(
        site,
        compileRecordExpression(site, source, labelsOf),
        (read) =>
          rowCollector(read, entry.custom ?? {}, {
            ...options,
            path: [...options.path, 'custom'],
          }),
        BYTES_PER_ROW,
      ),
    value: () =>
      valueCollector(
        site,
        source,
        entry.where === undefined ? undefined : options.everyFigure(withoutFilteredValues(siblings)),
      ),
  };
  const where =
    entry.where === undefined
      ? undefined
      : compileRecordExpression({ ...options, path: [...options.path, 'where'] }, entry.where, asCondition);
  const collector = where ? filterRecords(where, kinds[kind]()) : kinds[kind]();
  return options.isLenient ? nullIfFieldMissing(collector) : collector;
}

function rowCollector(
  read: (entry: Entry, position: Position) => Scalar[],
  nested: Record<string, CustomEntry>,
  options: CustomOptions,
): DeferredCollector<CustomRow[]> {
  // A record counts as `true` in the first of its rows and as `false` in the others, which tells how far rows overlap.
  let rowsOfRecord = 0;
  const row = combine({ size: valueCounter(() => [rowsOfRecord++ === 0]), nested: collectorForAll(nested, options) });
  const groups = partition((entry, position) => {
    rowsOfRecord = 0;
    // Values are grouped as strings, so that 7 and "7" share a row.
    const values = read(entry, position).map(String);
    return values.length > 1 ? [...new Set(values)] : values;
  }, row);
  return mapResult(groups, (results) => (scope) => {
    let distinctRecords = 0;
    const rows = Array.from(results, ([value, { size, nested: pending }]) => {
      const firsts = size.get(true) ?? 0;
      distinctRecords += firsts;
      const rowFigures = { value, ...portion(firsts + (size.get(false) ?? 0), scope.records) };
      return { ...rowFigures, ...pending({ ...scope, ...rowFigures }) };
    });
    return withSharedRecords(rows.sort(bySize), distinctRecords);
  });
}

function valueCollector(
  site: ExpressionPlace,
  source: string,
  filteredFigures: Collector<unknown, object> | undefined,
): DeferredCollector<CustomFigure> {
  const { evaluate } = compileFigureExpression(site, source, (value) =>
    Array.isArray(value) ? labelsOf(value) : (labelsOf(value)[0] ?? null),
  );
  return mapResult<unknown, object, (scope: Scope) => CustomFigure>(
    filteredFigures ?? combine({}),
    (figures) => (scope) => {
      const value = (evaluate({ ...scope, ...figures }) ?? null) as CustomFigure;
      return typeof value === 'number' && !Number.isFinite(value) ? null : value;
    },
  );
}

function withoutFilteredValues(entries: Record<string, CustomEntry>): Record<string, CustomEntry> {
  return Object.fromEntries(
    Object.entries(entries).filter(([, { value, where }]) => value === undefined || where === undefined),
  );
}

/** Wraps a collector so that its figure is null if any record lacks a field that the expression reads. */
function nullIfFieldMissing(
  collector: DeferredCollector<CustomFigure>,
): Collector<{ state: unknown; isFieldMissing: boolean }, (scope: Scope) => CustomFigure> {
  return {
    start: () => ({ state: collector.start(), isFieldMissing: false }),
    add(wrapper, entry, position) {
      try {
        if (!wrapper.isFieldMissing) collector.add(wrapper.state, entry, position);
      } catch (error) {
        if (!(error instanceof MissingField)) throw error;
        wrapper.isFieldMissing = true;
      }
    },
    merge: (a, b) => ({
      state: collector.merge(a.state, b.state),
      isFieldMissing: a.isFieldMissing || b.isFieldMissing,
    }),
    finish: ({ state, isFieldMissing }) => (isFieldMissing ? () => null : collector.finish(state)),
  };
}

/** Orders the figures' names so that each `value` comes after the figures that it reads. Throws on a cycle. */
function dependencyOrder(entries: Record<string, CustomEntry>, { config, path }: ExpressionPlace): string[] {
  const order = new Set<string>();
  const visit = (name: string, ancestors: string[]): void => {
    if (ancestors.includes(name)) {
      throw new DatasheetError(
        'bad-config',
        `\`${[...path, name].join('.')}\` is computed from itself (${[...ancestors, name].join(' → ')}). Break the circle.`,
        config.placeOf(...path, name),
      );
    }
    const source = entries[name]?.value;
    const reads =
      source === undefined ? [] : compileFigureExpression({ config, path: [...path, name, 'value'] }, source).reads;
    for (const [head = '', next = ''] of reads) {
      const needed = head === 'custom' ? next : head;
      if (Object.hasOwn(entries, needed) && (head === 'custom' || needed !== name)) visit(needed, [...ancestors, name]);
    }
    order.add(name);
  };
  for (const name of Object.keys(entries)) visit(name, []);
  return [...order];
}
