// The versions of a file have most of their text in common. Reading them by sections lets each section be read once.

import { memoized } from '../storage/cache/memoized.ts';

interface Section<Value> {
  /** The section and the line after it, which together decide where it ends. */
  extent: string;
  length: number;
  value: Value;
  /** The section that came next when this one was last met, unless that ended its text. */
  next?: Section<Value>;
}

const MAX_KNOWN_SECTIONS = 50_000;

/**
 * Returns a function that cuts a text into sections, and gives what `read` makes of each. `endOf` finds the end of the
 * section at `start`, and may look no further than the line after it. A section that follows the same one as last time
 * costs only a comparison: it is neither scanned nor hashed.
 */
export function sectionReader<Value>(
  endOf: (text: string, start: number) => number,
  read: (section: string) => Value,
): (text: string, from?: number) => Value[] {
  const sectionOf = memoized(
    (extent: string, length: number): Section<Value> => ({ extent, length, value: read(extent.slice(0, length)) }),
    String,
    MAX_KNOWN_SECTIONS,
  );
  return (text, from = 0) => {
    const values: Value[] = [];
    let previous: Section<Value> | undefined;
    for (let start = from; start < text.length; start += previous.length) {
      let section = previous?.next;
      if (!section || text.slice(start, start + section.extent.length) !== section.extent) {
        const end = endOf(text, start);
        const lineEnd = text.indexOf('\n', end) + 1;
        // Without a copy, the section would keep the whole text in memory.
        section = sectionOf(structuredClone(text.slice(start, lineEnd || undefined)), end - start);
        if (previous && lineEnd > 0) previous.next = section;
      }
      values.push(section.value);
      previous = section;
    }
    return values;
  };
}
