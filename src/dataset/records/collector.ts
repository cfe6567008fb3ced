import { byPosition, type Position } from '../text/position.ts';
import type { Feed, PartChooser, RecordParts, TextPattern, Visit } from './feed.ts';
import type { Entry, Role } from './record.ts';

/**
 * Computes one result from all the records, as a fold whose states can be merged. The state must be plain data that
 * survives `structuredClone`. `finish` must give the same result however the records were ordered or divided.
 */
export interface Collector<State, Result> {
  start(): State;
  /** Adds a record. Only under `groupingBy` is `times` given: the number of records that this one stands for. */
  add(state: State, entry: Entry, position: Position, times?: number): void;
  /**
   * Asks a feed for only the data needed to reach the same state as `add`. Without this, every record is parsed in
   * full.
   */
  subscribe?(state: State, feed: Feed): void;
  /** Combines two states. It may change and return either argument. */
  merge(a: State, b: State): State;
  finish(state: State): Result;
}

/** Connects a collector to a feed. A collector without its own `subscribe` is given every record in full. */
export function subscribe<State>(collector: Collector<State, unknown>, state: State, feed: Feed): void {
  if (collector.subscribe) collector.subscribe(state, feed);
  else feed.whole((entry, position) => collector.add(state, entry, position));
}

/**
 * Makes `add` and `subscribe` for a collector that can count a group of similar records in one call. `request` asks the
 * feed for the grouping, and `count` gets one record of each group with the group's size.
 */
export function countingSteps<State>(
  request: (feed: Feed, visit: Visit) => void,
  count: (state: State, ...record: Parameters<Visit>) => void,
): Required<Pick<Collector<State, unknown>, 'add' | 'subscribe'>> {
  return {
    add: (state, entry, position) => count(state, entry, position, 1),
    subscribe: (state, feed) => request(feed, (entry, position, times) => count(state, entry, position, times)),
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
type StatesOf<All extends Collectors> = { [Name in keyof All]: ReturnType<All[Name]['start']> };
type ResultsOf<All extends Collectors> = { [Name in keyof All]: ReturnType<All[Name]['finish']> };
type Combined<All extends Collectors> = Collector<StatesOf<All>, ResultsOf<All>>;

/** Combines named collectors into one, so that they share a single pass over the records. */
export function combine<All extends Collectors>(collectors: All): Combined<All> {
  const members = Object.entries(collectors).map(([name, collector]) => ({ name, collector }));
  const each = <Shape>(make: (collector: Collector<unknown, unknown>, name: string) => unknown): Shape =>
    Object.fromEntries(members.map(({ name, collector }) => [name, make(collector, name)])) as Shape;
  return {
    start: () => each((collector) => collector.start()),
    add(state, entry, position, times) {
      for (const { name, collector } of members) collector.add(state[name], entry, position, times);
    },
    subscribe(state, feed) {
      for (const { name, collector } of members) subscribe(collector, state[name], feed);
    },
    merge: (a, b) => each((collector, name) => collector.merge(a[name], b[name])),
    finish: (state) => each((collector, name) => collector.finish(state[name])),
  };
}

/** Returns the collector, or for `false` a stand-in that ignores every record and gives undefined. */
export function optional<State, Result>(
  collector: Collector<State, Result> | false,
): Collector<unknown, Result | undefined> {
  return collector || { start: () => null, add() {}, subscribe() {}, merge: () => null, finish: () => undefined };
}

/**
 * Collects what `pick` returns for each record, in the order of the files. With a `pattern`, records that lack it may
 * be skipped, so `pick` must return undefined for those.
 */
export function collectItems<const Item>(
  pick: (entry: Entry, position: Position) => Item | undefined,
  pattern?: TextPattern,
): Collector<[Position, Item][], Item[]> {
  return {
    start: () => [],
    ...countingSteps(
      (feed, visit) => (pattern ? feed.withPattern(pattern, visit) : feed.whole(visit)),
      (items, entry, position) => {
        const item = pick(entry, position);
        // The item is cloned, since a slice of a record's text would keep all of that text in memory.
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

/** Like `filterRecords`, for a test that reads only `roles`. The scanner then parses few records that fail it. */
export function filterByRoles<State, Result>(
  roles: readonly Role[],
  test: (entry: Entry) => boolean,
  collector: Collector<State, Result>,
): Collector<State, Result> {
  const filtered = filterRecords(test, collector);
  return {
    ...filtered,
    subscribe: (state, feed) => feed.matching(roles, test, (entry, position) => filtered.add(state, entry, position)),
  };
}

/** Declares that a collector reads only some parts of each record, so that the scanner need not parse the rest. */
export function readingOnly<State, Result>(
  parts: RecordParts | PartChooser,
  collector: Collector<State, Result>,
): Collector<State, Result> {
  const choose = typeof parts === 'function' ? parts : () => parts;
  return {
    ...collector,
    subscribe: (state, feed) => feed.withParts(choose, (entry, position) => collector.add(state, entry, position)),
  };
}

/**
 * Like `readingOnly`, for a collector whose `add` takes `times` and does not call `recordDigest`. The scanner then passes
 * on few of the records that agree in these parts.
 */
export function groupingBy<State, Result>(
  parts: RecordParts,
  collector: Collector<State, Result>,
): Collector<State, Result> {
  return {
    ...collector,
    subscribe: (state, feed) =>
      feed.byValues(parts, (entry, position, times) => collector.add(state, entry, position, times)),
  };
}

/** Runs a collector separately for each group of records. A record may be in several groups, or in none. */
export function partition<State, Result>(
  groupsOf: (entry: Entry, position: Position) => string[],
  collector: Collector<State, Result>,
): Collector<Map<string, State>, Map<string, Result>> {
  return {
    start: () => new Map(),
    add(states, entry, position) {
      for (const group of groupsOf(entry, position)) {
        if (!states.has(group)) states.set(group, collector.start());
        collector.add(states.get(group) as State, entry, position);
      }
    },
    merge: (a, b) => mergeMaps(a, b, collector.merge),
    finish: (states) => new Map(Array.from(states, ([group, state]) => [group, collector.finish(state)])),
  };
}

/** Runs a collector separately for each split. */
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
    add(counts, entry, position, times) {
      for (const value of read(entry, position)) increment(counts, value, times);
    },
    merge: mergeCounts,
    finish: (counts) => counts,
  };
}

/** Collects the distinct strings that a function gives for the records. */
export function keySet(keysOf: (entry: Entry, position: Position) => string[]): Collector<Set<string>, Set<string>> {
  return {
    start: () => new Set(),
    add(keys, entry, position) {
      for (const key of keysOf(entry, position)) keys.add(key);
    },
    merge(a, b) {
      for (const key of b) a.add(key);
      return a;
    },
    finish: (keys) => keys,
  };
}
