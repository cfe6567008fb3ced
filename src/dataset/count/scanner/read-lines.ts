import { wholeLines } from '../../corpus/lines.ts';
import type { Unparsed } from '../../corpus/piece.ts';
import { recycled, releaseChunk } from '../../git/chunks.ts';
import type { Position } from '../../text/position.ts';
import type { Lines } from './block.ts';

/**
 * Reads a file of any format as JSON Lines, so that one scanner serves them all. The bytes of a block are reused once
 * the next is asked for. `nextPosition` says where that block starts, for an error message.
 */
export async function* readAsLines(unparsed: Unparsed, nextPosition: () => Position): AsyncIterable<Lines> {
  if (unparsed.kind === 'lines') {
    for await (const parts of wholeLines(recycled(unparsed.chunks), nextPosition)) yield { parts };
    return;
  }
  for await (const lines of await converted(unparsed, nextPosition().file)) {
    yield lines;
    for (const part of lines.parts) releaseChunk(part);
  }
}

async function converted(unparsed: Unparsed, file: string): Promise<AsyncIterable<Lines>> {
  if (unparsed.kind === 'parquet') return (await import('./convert/parquet.ts')).parquetLines(unparsed.groups);
  if (unparsed.kind === 'csv')
    return (await import('./convert/csv.ts')).csvLines(unparsed.chunks, file, unparsed.dialect);
  return (await import('./convert/json-array.ts')).arrayLines(unparsed.chunks);
}
