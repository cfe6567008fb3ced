import { type CustomEntry, kindOf } from '../../../dataset/config/custom-schema.ts';
import {
  type Collector,
  combine,
  groupingBy,
  mapResult,
  readingOnly,
  valueCounter,
} from '../../../dataset/records/collector.ts';
import type { CustomFigure, CustomFigures, Scalar } from '../../../dataset/records/figures.ts';
import type { Entry } from '../../../dataset/records/record.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import type { Position } from '../../../dataset/text/position.ts';
import { itemPortion, portion } from '../rows.ts';
import type { DeferredCollector, Scope } from './deferred.ts';
import {
  asCondition,
  compileFigureExpression,
  compileRecordExpression,
  type ExpressionPlace,
  MissingField,
  withinKey,
} from './expressions.ts';
import { compileSelection, innerPlace, itemsIn, withItems } from './items.ts';
import { shortened, withinMemory } from './memory.ts';
import { partsRead } from './parts-read.ts';
import { rowCollector } from './row-collector.ts';
import { statsOf } from './stats.ts';
import { distinctCount, distinctValues, labelsOf, numbersOf, scalarsOf } from './values.ts';

/** Roughly what a row of a `by` takes on the heap. */
const BYTES_PER_ROW = 512;

interface CustomOptions extends ExpressionPlace {
  /** Whether a figure that reads a missing column is null instead of an error. Sets may lack the corpus's columns. */
  isLenient: boolean;
  /** Makes a collector for all the figures. A `value` that has a `where` runs it over the records that match. */
  everyFigure(siblings: Record<string, CustomEntry>, hasItem: boolean): Collector<unknown, object>;
}

/** Returns one collector for all the figures that the user defines under `custom` in the config. */
export function customCollector(
  entries: Record<string, CustomEntry>,
  options: CustomOptions,
): DeferredCollector<CustomFigures> {
  const all = collectorForAll(entries, options);
  // Only a `value` that has a `where` starts from items, and then no row gives the scope their number.
  const collector = options.hasItem ? selecting(compileSelection(options, {}), all, 'all') : all;
  const parts = partsRead(entries, options);
  if (!parts) return collector;
  return parts.needsDigest ? readingOnly(parts, collector) : groupingBy(parts, collector);
}

function collectorForAll(
  entries: Record<string, CustomEntry>,
  options: CustomOptions,
): DeferredCollector<CustomFigures> {
  const figures = Object.entries(entries).map(([name, entry]) => [
    name,
    collectorForEntry(entry, entries, withinKey(options, name)),
  ]);
  const order = dependencyOrder(entries, options);
  return mapResult(
    combine(Object.fromEntries(figures) as Record<string, DeferredCollector<CustomFigure>>),
    (pending) => (scope) => {
      const custom: CustomFigures = Object.fromEntries(Object.keys(entries).map((name) => [name, null]));
      // A template reads a row's nested figure as `row.NAME`, so an expression may also omit the `custom.` prefix.
      const visible: Scope = { ...custom, ...scope, custom };
      for (const name of order) {
        custom[name] = pending[name]?.(visible) ?? null;
        if (name !== 'custom' && !Object.hasOwn(scope, name)) visible[name] = custom[name];
      }
      return custom;
    },
  );
}

function collectorForEntry(
  entry: CustomEntry,
  siblings: Record<string, CustomEntry>,
  outer: CustomOptions,
): DeferredCollector<CustomFigure> {
  const options = innerPlace(outer, entry);
  const { hasItem = false } = options;
  const { kind, source } = kindOf(entry);
  const site = withinKey(options, kind);
  const counting = <Figure>(
    convert: (value: unknown) => Scalar[],
    finish: (counts: Map<Scalar, number>) => Figure,
  ): DeferredCollector<Figure> =>
    mapResult(
      withinMemory(site, compileRecordExpression(site, source, convert), (read) =>
        valueCounter(hasItem ? (record, at) => itemsIn(record).flatMap((item) => read(record, at, item)) : read),
      ),
      (counts) => () => finish(counts),
    );

  const kinds: Record<typeof kind, () => DeferredCollector<CustomFigure>> = {
    count: () => countCollector(compileRecordExpression(site, source, asCondition), hasItem),
    stats: () => counting(numbersOf, statsOf),
    distinct: () => counting((value) => scalarsOf(value).map(shortened), distinctCount),
    values: () => counting(labelsOf, distinctValues),
    by: () =>
      withinMemory(
        site,
        compileRecordExpression(site, source, labelsOf),
        (read) => rowCollector(read, collectorForAll(entry.custom ?? {}, withinKey(options, 'custom')), hasItem),
        BYTES_PER_ROW,
      ),
    value: () =>
      valueCollector(
        site,
        source,
        entry.where === undefined ? undefined : options.everyFigure(withoutFilteredValues(siblings), hasItem),
      ),
  };
  const selects = entry.each !== undefined || entry.where !== undefined;
  const collector = selects
    ? selecting(compileSelection(outer, entry), kinds[kind](), hasItem && (kind === 'value' ? 'kept' : 'all'))
    : kinds[kind]();
  return options.isLenient ? nullIfFieldMissing(collector) : collector;
}

/**
 * Gives a collector only the records or the items that `select` keeps. If it counts items, `whole` says which of them
 * make up its scope's `items`.
 */
function selecting<Figure>(
  select: ReturnType<typeof compileSelection>,
  collector: DeferredCollector<Figure>,
  whole: 'all' | 'kept' | false,
): DeferredCollector<Figure, { items: number; state: unknown }> {
  return {
    start: () => ({ items: 0, state: collector.start() }),
    add(wrapper, entry, position, times = 1) {
      const selection = select(entry, position);
      if (whole) wrapper.items += times * selection[whole].length;
      if (selection.kept.length === 0) return;
      collector.add(wrapper.state, whole ? withItems(entry, selection.kept) : entry, position, times);
    },
    merge: (a, b) => ({ items: a.items + b.items, state: collector.merge(a.state, b.state) }),
    finish: (wrapper) => (scope) => collector.finish(wrapper.state)(whole ? { ...scope, items: wrapper.items } : scope),
  };
}

function countCollector(
  isCounted: (entry: Entry, position: Position, item: unknown) => boolean,
  countsItems: boolean,
): DeferredCollector<CustomFigure, { records: number; items: number }> {
  return {
    start: () => ({ records: 0, items: 0 }),
    add(counts, entry, position, times = 1) {
      const before = counts.items;
      for (const item of itemsIn(entry)) if (isCounted(entry, position, item)) counts.items += times;
      if (counts.items > before) counts.records += times;
    },
    merge: (a, b) => ({ records: a.records + b.records, items: a.items + b.items }),
    finish: (counts) => (scope) => ({
      ...portion(counts.records, scope.records),
      ...(countsItems && itemPortion(counts.items, Number(scope.items))),
    }),
  };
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
    add(wrapper, entry, position, times) {
      try {
        if (!wrapper.isFieldMissing) collector.add(wrapper.state, entry, position, times);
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
