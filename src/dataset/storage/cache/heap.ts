import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { DatasheetError } from '../../text/failure.ts';
import { withCommas } from '../../text/phrases.ts';
import type { Place } from '../../text/position.ts';

const MB = 2 ** 20;
/** V8's limit includes this space for new objects, which long-lived data cannot use. */
const NEW_SPACE_BYTES = 48 * MB;
/** The part of the heap that may hold live data. The rest is needed to enlarge a Map, and to finish the figures. */
const MAX_LIVE = 0.5;
/** Garbage is collected only above this part of the heap, so that a run near `MAX_LIVE` does not do it at each call. */
const COLLECT_ABOVE = 0.6;

/**
 * Throws if the heap is too full to go on, or would be after `extraBytes` more. V8 cannot be stopped from ending the
 * process once the heap is full, so this must be called before. `subject` is what needs the memory.
 */
export function requireHeapRoom(subject: string, extraBytes = 0, place?: Place): void {
  const total = getHeapStatistics().heap_size_limit;
  // V8 makes that space smaller on a machine with little memory.
  const limit = Math.max(total - NEW_SPACE_BYTES, total / 4);
  const isAbove = (part: number): boolean => getHeapStatistics().used_heap_size + extraBytes > part * limit;
  if (!isAbove(COLLECT_ABOVE)) return;
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  if (!isAbove(MAX_LIVE)) return;
  const megabytes = Math.round(limit / MB);
  throw new DatasheetError(
    'system',
    `${subject} has too many different values for the memory limit of Node's heap, which is ${withCommas(megabytes)} MB. Raise the limit, as with NODE_OPTIONS=--max-old-space-size=${4 * megabytes}, or count fewer records with \`where\`.`,
    place,
  );
}
