import type { Feed, TextPattern, Visit } from './feed.ts';
import { byPosition, type Position } from './position.ts';
import type { Entry } from './record.ts';

/**
 * One question asked of every record. The state is plain data that survives `structuredClone`, and
 * `finish` gives the same result however the records were ordered, or split between merged states.
 */
export interface Collector<State, Result> {
  start(): State;
  add(state: State, entry: Entry, position: Position): void;
  /** A faster way to the same state as `add` gives. Without it, a feed parses every record for this collector. */
  subscribe?(state: State, feed: Feed): void;
  /** May reuse either argument. */
  merge(a: State, b: State): State;
  finish(state: State): Result;
}

export function subscribe<State>(collector: Collector<State, unknown>, state: State, feed: Feed): void {
  if (collector.subscribe) collector.subscribe(state, feed);
  else feed.whole((entry, position) => collector.add(state, entry, position));
}

/** `add` and `subscribe`, for a collector that can count one record many times. `needs` says which may stand for which. */
export function countingSteps<State>(
  needs: (feed: Feed, visit: Visit) => void,
  count: (state: State, ...record: Parameters<Visit>) => void,
): Required<Pick<Collector<State, unknown>, 'add' | 'subscribe'>> {
  return {
    add: (state, entry, position) => count(state, entry, position, 1),
    subscribe: (state, feed) => needs(feed, (entry, position, times) => count(state, entry, position, times)),
  };
}

/** Adds `b`'s entries to `a`, and joins the values of a key that both have. */
export function mergeMaps<Key, Item>(
  a: Map<Key, Item>,
  b: Map<Key, Item>,
  join: (a: Item, b: Item) => Item,
): Map<Key, Item> {
  for (const [key, item] of b) {
    const known = a.get(key);
    a.set(key, known === undefined ? item : join(known, item));
  }
  return a;
}

export function increment<Key>(counts: Map<Key, number>, key: Key, by = 1): void {
  counts.set(key, (counts.get(key) ?? 0) + by);
}

export function mergeCounts<Key>(a: Map<Key, number>, b: Map<Key, number>): Map<Key, number> {
  return mergeMaps(a, b, (x, y) => x + y);
}

type Collectors = Record<string, Collector<unknown, unknown>>;

/** The states of several collectors, by name. */
export type StatesOf<All extends Collectors> = { [Name in keyof All]: ReturnType<All[Name]['start']> };
export type ResultsOf<All extends Collectors> = { [Name in keyof All]: ReturnType<All[Name]['finish']> };
export type Combined<All extends Collectors> = Collector<StatesOf<All>, ResultsOf<All>>;

/** Several collectors as one, so that they share a pass. */
export function combine<All extends Collectors>(collectors: All): Combined<All> {
  const named = Object.entries(collectors);
  const each = <Shape>(make: (collector: Collector<unknown, unknown>, name: string) => unknown): Shape =>
    Object.fromEntries(named.map(([name, collector]) => [name, make(collector, name)])) as Shape;
  return {
    start: () => each((collector) => collector.start()),
    add(tally, entry, position) {
      for (const [name, collector] of named) collector.add(tally[name], entry, position);
    },
    subscribe(tally, feed) {
      for (const [name, collector] of named) subscribe(collector, tally[name], feed);
    },
    merge: (a, b) => each((collector, name) => collector.merge(a[name], b[name])),
    finish: (tally) => each((collector, name) => collector.finish(tally[name])),
  };
}

/** A collector that can be switched off, and then finds nothing. */
export function optional<State, Result>(
  collector: Collector<State, Result> | false,
): Collector<unknown, Result | undefined> {
  return collector || { start: () => null, add() {}, subscribe() {}, merge: () => null, finish: () => undefined };
}

/** Collects what a function makes of each record, in the order of the files. With a `sign`, only such a record makes anything. */
export function collectItems<Item>(
  pick: (entry: Entry, position: Position) => Item | undefined,
  sign?: TextPattern,
): Collector<[Position, Item][], Item[]> {
  return {
    start: () => [],
    ...countingSteps(
      (feed, visit) => (sign ? feed.withPattern(sign, visit) : feed.whole(visit)),
      (items, entry, position) => {
        const item = pick(entry, position);
        // A copy, since a slice of a record's text would keep all of that text alive.
        if (item !== undefined) items.push([position, structuredClone(item)]);
      },
    ),
    merge: (a, b) => a.concat(b),
    finish: (items) => items.sort(([a], [b]) => byPosition(a, b)).map(([, item]) => item),
  };
}

export function mapResult<State, Result, Mapped>(
  collector: Collector<State, Result>,
  map: (result: Result) => Mapped,
): Collector<State, Mapped> {
  return { ...collector, finish: (state) => map(collector.finish(state)) };
}

/** A collector that sees only the records that pass a test. */
export function filterRecords<State, Result>(
  test: (entry: Entry, position: Position) => boolean,
  collector: Collector<State, Result>,
): Collector<State, Result> {
  return {
    ...collector,
    subscribe: undefined,
    add: (state, entry, position) => (test(entry, position) ? collector.add(state, entry, position) : undefined),
  };
}

/** A collector run apart for each group of records. A record may be in several groups, or in none. */
export function partition<State, Result>(
  groupsOf: (entry: Entry, position: Position) => string[],
  collector: Collector<State, Result>,
): Collector<Map<string, State>, Map<string, Result>> {
  return {
    start: () => new Map(),
    add(states, entry, position) {
      for (const group of groupsOf(entry, position)) {
        const state = states.get(group) ?? collector.start();
        states.set(group, state);
        collector.add(state, entry, position);
      }
    },
    merge: (a, b) => mergeMaps(a, b, collector.merge),
    finish: (states) => new Map(Array.from(states, ([group, state]) => [group, collector.finish(state)])),
  };
}

/** A collector run apart for each split. */
export function bySplit<State, Result>(
  collector: Collector<State, Result>,
): Collector<Map<string, State>, Map<string, Result>> {
  return {
    ...partition(({ split = '' }) => [split], collector),
    subscribe(states, feed) {
      const state = states.get(feed.split ?? '') ?? collector.start();
      states.set(feed.split ?? '', state);
      subscribe(collector, state, feed);
    },
  };
}

/** Counts the values that a function gives for each record. */
export function valueCounter<Key>(
  read: (entry: Entry, position: Position) => Key[],
): Collector<Map<Key, number>, Map<Key, number>> {
  return {
    start: () => new Map(),
    add(counts, entry, position) {
      for (const value of read(entry, position)) increment(counts, value);
    },
    merge: mergeCounts,
    finish: (counts) => counts,
  };
}

/** The different texts that a function gives for the records. */
export function keySet(keysOf: (entry: Entry) => string[]): Collector<Set<string>, Set<string>> {
  return {
    start: () => new Set(),
    add(keys, entry) {
      for (const key of keysOf(entry)) keys.add(key);
    },
    merge(a, b) {
      for (const key of b) a.add(key);
      return a;
    },
    finish: (keys) => keys,
  };
}
