import { createHash } from 'node:crypto';
import { diffArrays } from 'diff';
import { sortedBy } from '../../../dataset/text/order.ts';
import type { BeforeAndAfter, ChangedUnit } from '../../run/source-reader.ts';

/**
 * Digests a change so that a copy of it has the same digest: each changed unit's name, with the lines that it loses and
 * gains. Published records hold the result, so a change to what is digested makes the miner add known fixes again.
 */
export function fingerprint(files: (BeforeAndAfter<string> & { units: ChangedUnit[] })[]): string {
  const lines = (text: string): string[] => text.split(/\r\n?|\n/);
  // With no changed unit, only comments or the order of definitions changed.
  const parts = files.flatMap(({ units, before, after }) =>
    units.length > 0 ? units : [{ name: '', isFunction: false, before: lines(before), after: lines(after) }],
  );
  const edits = sortedBy(parts, ({ name }) => name).map((unit) => [unit.name, editedLines(unit)]);
  return createHash('sha256').update(JSON.stringify(edits)).digest('hex').slice(0, 16);
}

function editedLines({ before, after, isFunction }: ChangedUnit): string[] {
  const runs = diffArrays(before, after);
  return runs.flatMap(({ added, removed, value }, index) => {
    if (added || removed) return value.map((line) => `${added ? '+' : '-'}${line}`);
    // The line above an edit tells it from the same edit elsewhere in the function. Outside functions that line is
    // often an import, which a vendored copy rewrites.
    return isFunction && index < runs.length - 1 ? ` ${value.at(-1)}` : [];
  });
}
