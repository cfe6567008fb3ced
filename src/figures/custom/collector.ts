import { type CustomEntry, KINDS } from '../../config/custom-schema.ts';
import { type Collector, combine, filterRecords, mapResult, partition, valueCounter } from '../../model/collector.ts';
import { DatasheetError } from '../../model/failure.ts';
import type { CustomFigure, CustomFigures, CustomRow, Scalar } from '../../model/figures.ts';
import { bySize } from '../../model/order.ts';
import type { Position } from '../../model/position.ts';
import type { Entry } from '../../model/record.ts';
import { portion } from '../rows.ts';
import { asCondition, MissingField, overFigures, overRecord, type Site } from './expressions.ts';
import { distinctValues, itemsOf, labelsOf, numbersOf, statsOf } from './values.ts';

/** What a figure may read once the pass is over: the corpus's figures, or the enclosing row's. */
export type Scope = { records: number } & Record<string, unknown>;

/** A figure that has been counted, and waits for its scope. */
type Pending<Figure> = Collector<unknown, (scope: Scope) => Figure>;

export interface CustomOptions extends Site {
  /** A record set may lack the corpus's columns. A figure that needs one is then `null`. */
  isLenient: boolean;
  /** Every figure of the records that a `value`'s `where` picks. */
  everyFigure(siblings: Record<string, CustomEntry>): Collector<unknown, object>;
}

/** The user's own figures. Each is a collector like the built-in ones. */
export function customCollector(entries: Record<string, CustomEntry>, options: CustomOptions): Pending<CustomFigures> {
  const figures = Object.entries(entries).map(([name, entry]) => [
    name,
    figureCollector(entry, entries, { ...options, path: [...options.path, name] }),
  ]);
  const order = inOrderOfNeed(entries, options);
  return mapResult(
    combine(Object.fromEntries(figures) as Record<string, Pending<CustomFigure>>),
    (pending) => (scope) => {
      const custom: CustomFigures = Object.fromEntries(Object.keys(entries).map((name) => [name, null]));
      // In a row, a sibling is `row.NAME` to a template, so its bare name works here too.
      for (const name of order) custom[name] = pending[name]?.({ ...custom, ...scope, custom }) ?? null;
      return custom;
    },
  );
}

function figureCollector(
  entry: CustomEntry,
  siblings: Record<string, CustomEntry>,
  options: CustomOptions,
): Pending<CustomFigure> {
  const kind = KINDS.find((each) => entry[each] !== undefined) ?? 'count';
  const [site, source] = [{ ...options, path: [...options.path, kind] }, entry[kind] ?? ''];
  const counting = <Figure>(
    read: (value: unknown) => Scalar[],
    finish: (counts: Map<Scalar, number>, scope: Scope) => Figure,
  ): Pending<Figure> =>
    mapResult(valueCounter(overRecord(site, source, read)), (counts) => (scope) => finish(counts, scope));

  const kinds: Record<typeof kind, () => Pending<CustomFigure>> = {
    count: () =>
      counting(
        (value) => [asCondition(value)],
        (counts, { records }) => portion(counts.get(true) ?? 0, records),
      ),
    stats: () => counting(numbersOf, statsOf),
    distinct: () => counting(itemsOf, (counts) => distinctValues(counts).length),
    values: () => counting(labelsOf, distinctValues),
    by: () =>
      rowCollector(overRecord(site, source, labelsOf), entry.custom ?? {}, {
        ...options,
        path: [...options.path, 'custom'],
      }),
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
      : overRecord({ ...options, path: [...options.path, 'where'] }, entry.where, asCondition);
  const collector = where ? filterRecords(where, kinds[kind]()) : kinds[kind]();
  return options.isLenient ? orNull(collector) : collector;
}

function rowCollector(
  read: (entry: Entry, position: Position) => Scalar[],
  nested: Record<string, CustomEntry>,
  options: CustomOptions,
): Pending<CustomRow[]> {
  const row = combine({ size: valueCounter(() => [true]), nested: customCollector(nested, options) });
  // Grouped as text, so that 7 and "7" are one row.
  const groups = partition((entry, position) => [...new Set(read(entry, position).map(String))], row);
  return mapResult(
    groups,
    (rows) => (scope) =>
      Array.from(rows, ([value, { size, nested: pending }]) => {
        const own = { value, ...portion(size.get(true) ?? 0, scope.records) };
        return { ...own, ...pending({ ...scope, ...own }) };
      }).sort(bySize),
  );
}

function valueCollector(
  site: Site,
  source: string,
  picked: Collector<unknown, object> | undefined,
): Pending<CustomFigure> {
  const { evaluate } = overFigures(site, source, (value) =>
    Array.isArray(value) ? labelsOf(value) : (labelsOf(value)[0] ?? null),
  );
  return mapResult<unknown, object, (scope: Scope) => CustomFigure>(picked ?? combine({}), (figures) => (scope) => {
    const value = (evaluate({ ...scope, ...figures }) ?? null) as CustomFigure;
    return typeof value === 'number' && !Number.isFinite(value) ? null : value;
  });
}

function withoutFilteredValues(entries: Record<string, CustomEntry>): Record<string, CustomEntry> {
  return Object.fromEntries(
    Object.entries(entries).filter(([, { value, where }]) => value === undefined || where === undefined),
  );
}

function orNull(
  collector: Pending<CustomFigure>,
): Collector<{ state: unknown; lacks: boolean }, (scope: Scope) => CustomFigure> {
  return {
    start: () => ({ state: collector.start(), lacks: false }),
    add(held, entry, position) {
      try {
        if (!held.lacks) collector.add(held.state, entry, position);
      } catch (error) {
        if (!(error instanceof MissingField)) throw error;
        held.lacks = true;
      }
    },
    merge: (a, b) => ({ state: collector.merge(a.state, b.state), lacks: a.lacks || b.lacks }),
    finish: ({ state, lacks }) => (lacks ? () => null : collector.finish(state)),
  };
}

/** Each `value` after the figures that it reads, in whatever order they were written. */
function inOrderOfNeed(entries: Record<string, CustomEntry>, { config, path }: Site): string[] {
  const order = new Set<string>();
  const visit = (name: string, trail: string[]): void => {
    if (trail.includes(name)) {
      throw new DatasheetError(
        'bad-config',
        `\`${[...path, name].join('.')}\` is computed from itself (${[...trail, name].join(' → ')}). Break the circle.`,
        config.placeOf(...path, name),
      );
    }
    const source = entries[name]?.value;
    const reads = source === undefined ? [] : overFigures({ config, path: [...path, name, 'value'] }, source).reads;
    for (const [head = '', next = ''] of reads) {
      const needed = head === 'custom' ? next : head;
      if (Object.hasOwn(entries, needed) && (head === 'custom' || needed !== name)) visit(needed, [...trail, name]);
    }
    order.add(name);
  };
  for (const name of Object.keys(entries)) visit(name, []);
  return [...order];
}
