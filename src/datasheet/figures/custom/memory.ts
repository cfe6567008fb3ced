import { createHash } from 'node:crypto';
import type { Collector } from '../../../dataset/records/collector.ts';
import type { Scalar } from '../../../dataset/records/figures.ts';
import { requireHeapRoom } from '../../../dataset/storage/cache/heap.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { withCommas } from '../../../dataset/text/phrases.ts';
import type { ExpressionPlace } from './expressions.ts';

/** The most entries that V8 allows in a Map. */
const MAX_VALUES = 2 ** 24;
/** The heap is looked at each time that a figure has read about this many bytes of values. */
const BYTES_BETWEEN_LOOKS = 1 << 18;
const BYTES_PER_VALUE = 64;
const MAX_KEPT_LENGTH = 64;

/** Replaces a long text by its hash, for a figure that only tells values apart. A hash is longer than any kept text. */
export function shortened(item: Scalar): Scalar {
  if (typeof item !== 'string' || item.length <= MAX_KEPT_LENGTH) return item;
  return createHash('sha384')
    .update(item, 'utf16le')
    .digest('base64')
    .padEnd(MAX_KEPT_LENGTH + 1, '=');
}

/**
 * Makes a collector that keeps an entry for each value that `read` gives, and that refuses to go on when those would
 * not fit in memory. `bytesPerValue` estimates the size of an entry.
 */
export function withinMemory<Input extends unknown[], State, Result>(
  { config, path }: ExpressionPlace,
  read: (...input: Input) => Scalar[],
  make: (read: (...input: Input) => Scalar[]) => Collector<State, Result>,
  bytesPerValue = BYTES_PER_VALUE,
): Collector<State, Result> {
  const subject = `\`${path.join('.')}\``;
  let bytes = 0;
  const grow = (by: number): void => {
    bytes += by;
    if (bytes < BYTES_BETWEEN_LOOKS) return;
    bytes = 0;
    requireHeapRoom(subject, 0, config.placeOf(...path));
  };
  const explained = (error: unknown): unknown => {
    if (!(error instanceof RangeError && error.message.includes('Map maximum size'))) return error;
    const message = `${subject} has more different values than the limit of ${withCommas(MAX_VALUES)}. Count fewer records with \`where\`.`;
    return new DatasheetError('system', message, config.placeOf(...path));
  };
  const collector = make((...input) => {
    const values = read(...input);
    for (const value of values) grow(bytesPerValue + (typeof value === 'string' ? value.length : 0));
    return values;
  });
  return {
    ...collector,
    add(state, entry, position, times) {
      try {
        collector.add(state, entry, position, times);
      } catch (error) {
        throw explained(error);
      }
    },
    merge(a, b) {
      grow(b instanceof Map ? b.size * bytesPerValue : 0);
      try {
        return collector.merge(a, b);
      } catch (error) {
        throw explained(error);
      }
    },
  };
}
