import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { DatasheetError } from '../model/failure.ts';
import { withCommas } from '../model/phrases.ts';
import type { Place } from '../model/position.ts';

const MB = 2 ** 20;
/** The part of the heap that may hold live data. The rest is needed to enlarge a Map, and to finish the figures. */
const MAX_LIVE = 0.5;
/** Garbage is collected only above this part of the heap, so that a run near `MAX_LIVE` does not do it at each call. */
const COLLECT_ABOVE = 0.6;

/**
 * Throws if the heap is too full to go on, or would be after `extraBytes` more. V8 cannot be stopped from ending the
 * process once the heap is full, so this must be called before. `subject` is what needs the memory.
 */
export function requireHeapRoom(subject: string, extraBytes = 0, place?: Place): void {
  const limit = heapLimit();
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

/** V8's own figure adds the space for new objects, which is most of a small heap, so a limit that was set is preferred. */
function heapLimit(): number {
  const options = `${process.env.NODE_OPTIONS} ${process.execArgv.join(' ')}`;
  const set = Number([...options.matchAll(/--max[-_]old[-_]space[-_]size=(\d+)/g)].at(-1)?.[1]) * MB;
  return Math.min(set || Number.POSITIVE_INFINITY, getHeapStatistics().heap_size_limit);
}
