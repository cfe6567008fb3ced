import type { Duplicates, Repeat } from '../../../dataset/records/duplicates.ts';
import { KEYS, type KeyBatch, type KeyName, keyText } from '../../../dataset/records/key-batch.ts';
import { byCodePoint } from '../../../dataset/text/order.ts';
import type { Position } from '../../../dataset/text/position.ts';
import { findEqualKeys } from './equal-keys.ts';

/**
 * Finds the duplicate records. Records linked by an equal id or fingerprint form a group, and all but one of each group
 * are duplicates. Counting the records that repeat an earlier one would instead depend on the records' order.
 */
export function findRepeats(batches: KeyBatch[]): Duplicates {
  if (batches.length === 0) return { count: null, repeats: () => [], batches };
  const records = new NumberedRecords(batches);
  const groups = new Groups(records.count);
  let count = 0;
  for (const key of KEYS) {
    findEqualKeys(records.column(key), (first, repeat) => {
      if (groups.join(first, repeat)) count++;
    });
  }
  return { count, repeats: () => (count === 0 ? [] : listRepeats(records)), batches };
}

/**
 * Yields each duplicate with the earlier record that it repeats. It finds the equal keys again and walks them in file
 * order, so that a message names the same two lines however the work was split between threads.
 */
function* listRepeats(records: NumberedRecords): Iterable<Repeat> {
  const order = records.inOrder();
  const links = KEYS.map((key) => {
    // `leaders` maps each repeat to one chosen record that has the same key, which need not be the earliest. `firsts`
    // maps that leader to the earliest such record in file order. Both store a record's number plus one; 0 means unset.
    const [leaders, firsts] = [new Uint32Array(records.count), new Uint32Array(records.count)];
    findEqualKeys(records.column(key), (first, repeat) => {
      leaders[repeat] = first + 1;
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

/** Numbers the records of several key batches from 0, and looks up a record's position and keys by its number. */
class NumberedRecords {
  readonly count: number = 0;
  readonly #batches: (KeyBatch & { start: number })[] = [];

  constructor(batches: KeyBatch[]) {
    for (const batch of batches.toSorted(
      (a, b) => byCodePoint(a.file, b.file) || (a.lines[0] ?? 0) - (b.lines[0] ?? 0),
    )) {
      this.#batches.push({ ...batch, start: this.count });
      this.count += batch.lines.length;
    }
  }

  column(key: KeyName): KeyBatch[KeyName][] {
    return this.#batches.map((batch) => batch[key]);
  }

  /** Returns the records' numbers in file order. A file's batches can interleave if several threads shared the file. */
  inOrder(): Uint32Array {
    const [lines, items] = [new Uint32Array(this.count), new Uint32Array(this.count)];
    const order = new Uint32Array(this.count).map((_, record) => record);
    const byPosition = (a: number, b: number): number =>
      (lines[a] as number) - (lines[b] as number) || (items[a] as number) - (items[b] as number);
    let fileStart = 0;
    for (const [index, batch] of this.#batches.entries()) {
      lines.set(batch.lines, batch.start);
      items.set(batch.items ?? [], batch.start);
      if (this.#batches[index + 1]?.file === batch.file) continue;
      const file = order.subarray(fileStart, batch.start + batch.lines.length);
      if (file.some((record) => record > fileStart && byPosition(record - 1, record) > 0)) file.sort(byPosition);
      fileStart += file.length;
    }
    return order;
  }

  position(record: number): Position {
    const { file, lines, items, start } = this.#batchOf(record);
    return { file, line: lines[record - start] as number, item: items?.[record - start] || undefined };
  }

  key(record: number, key: KeyName): string {
    const batch = this.#batchOf(record);
    const { bytes, sizes } = batch[key];
    const start = sizes.subarray(0, record - batch.start).reduce((sum, size) => sum + size, 0);
    return keyText(bytes.subarray(start, start + (sizes[record - batch.start] as number)));
  }

  #batchOf(record: number): KeyBatch & { start: number } {
    let [low, high] = [0, this.#batches.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.#batches[middle]?.start as number) > record) high = middle - 1;
      else low = middle;
    }
    return this.#batches[low] as KeyBatch & { start: number };
  }
}

/** A union-find structure over record numbers. */
class Groups {
  /**
   * Each record's parent plus one. A root holds 0, so the array needs no filling and untouched pages take no memory.
   */
  readonly #parents: Uint32Array;

  constructor(records: number) {
    this.#parents = new Uint32Array(records);
  }

  /** Merges the groups of two records. Returns false if they were already in the same group. */
  join(a: number, b: number): boolean {
    const [rootA, rootB] = [this.#root(a), this.#root(b)];
    if (rootA !== rootB) this.#parents[Math.max(rootA, rootB)] = Math.min(rootA, rootB) + 1;
    return rootA !== rootB;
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
