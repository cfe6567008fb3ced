import type { Duplicates, Repeat } from '../../model/duplicates.ts';
import { KEYS, type KeyBatch, type KeyName, keyText } from '../../model/key-batch.ts';
import { byCodePoint } from '../../model/order.ts';
import type { Position } from '../../model/position.ts';
import { findEqualKeys } from './equal-keys.ts';

/**
 * Records that an id or a fingerprint links form a group, and all but one of each group are
 * duplicates. Counting "repeats an earlier record" directly would depend on the order.
 */
export function findRepeats(runs: KeyBatch[]): Duplicates {
  if (runs.length === 0) return { count: null, repeats: () => [] };
  const records = new Records(runs);
  const groups = new Groups(records.count);
  let count = 0;
  for (const key of KEYS) {
    findEqualKeys(records.column(key), (first, twin) => {
      if (groups.join(first, twin)) count++;
    });
  }
  return { count, repeats: () => (count === 0 ? [] : listRepeats(records)) };
}

/** The same links again, now in the order of the files, so that a message names the same two lines on any machine. */
function* listRepeats(records: Records): Iterable<Repeat> {
  const order = records.inOrder();
  const links = KEYS.map((key) => {
    // Each of these holds a record's number plus one.
    const [leaders, firsts] = [new Uint32Array(records.count), new Uint32Array(records.count)];
    findEqualKeys(records.column(key), (first, twin) => {
      leaders[twin] = first + 1;
    });
    return { key, leaders, firsts };
  });
  const groups = new Groups(records.count);
  for (const record of order) {
    for (const { key, leaders, firsts } of links) {
      const leader = (leaders[record] || record + 1) - 1;
      const first = (firsts[leader] as number) - 1;
      if (first === -1) firsts[leader] = record + 1;
      else if (groups.join(first, record)) {
        const value = (): string => records.key(record, key);
        yield { position: records.position(record), first: records.position(first), key, value };
      }
    }
  }
}

/** The records of some runs, numbered from 0. */
class Records {
  readonly count: number = 0;
  readonly #runs: (KeyBatch & { start: number })[] = [];

  constructor(runs: KeyBatch[]) {
    for (const run of runs.toSorted((a, b) => byCodePoint(a.file, b.file) || (a.lines[0] ?? 0) - (b.lines[0] ?? 0))) {
      this.#runs.push({ ...run, start: this.count });
      this.count += run.lines.length;
    }
  }

  column(key: KeyName): KeyBatch[KeyName][] {
    return this.#runs.map((run) => run[key]);
  }

  /** The runs of one file can overlap, where threads took turns at it. */
  inOrder(): Uint32Array {
    const [lines, items] = [new Uint32Array(this.count), new Uint32Array(this.count)];
    const order = new Uint32Array(this.count).map((_, record) => record);
    const byPlace = (a: number, b: number): number =>
      (lines[a] as number) - (lines[b] as number) || (items[a] as number) - (items[b] as number);
    let fileStart = 0;
    for (const [index, run] of this.#runs.entries()) {
      lines.set(run.lines, run.start);
      items.set(run.items ?? [], run.start);
      if (this.#runs[index + 1]?.file === run.file) continue;
      const file = order.subarray(fileStart, run.start + run.lines.length);
      if (file.some((record) => record > fileStart && byPlace(record - 1, record) > 0)) file.sort(byPlace);
      fileStart += file.length;
    }
    return order;
  }

  position(record: number): Position {
    const { file, lines, items, start } = this.#runOf(record);
    return { file, line: lines[record - start] as number, item: items?.[record - start] || undefined };
  }

  key(record: number, key: KeyName): string {
    const run = this.#runOf(record);
    const { bytes, sizes } = run[key];
    const start = sizes.subarray(0, record - run.start).reduce((sum, size) => sum + size, 0);
    return keyText(bytes.subarray(start, start + (sizes[record - run.start] as number)));
  }

  #runOf(record: number): KeyBatch & { start: number } {
    let [low, high] = [0, this.#runs.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.#runs[middle]?.start as number) > record) high = middle - 1;
      else low = middle;
    }
    return this.#runs[low] as KeyBatch & { start: number };
  }
}

/** Disjoint sets of record numbers. */
class Groups {
  /** A record's parent plus one, so that the untouched pages of zeros take no memory. */
  readonly #parents: Uint32Array;

  constructor(records: number) {
    this.#parents = new Uint32Array(records);
  }

  /** False if the two were in one group already. */
  join(a: number, b: number): boolean {
    const [one, other] = [this.#root(a), this.#root(b)];
    if (one !== other) this.#parents[Math.max(one, other)] = Math.min(one, other) + 1;
    return one !== other;
  }

  #root(member: number): number {
    let current = member;
    for (let parent = this.#parents[current]; parent; parent = this.#parents[current]) {
      const grandparent = this.#parents[parent - 1] || parent;
      this.#parents[current] = grandparent;
      current = grandparent - 1;
    }
    return current;
  }
}
