import { DatasheetError } from '../model/failure.ts';
import { lfsPointer } from '../source/lfs.ts';
import type { Source } from '../source/source.ts';
import { jsonLines } from './json-lines.ts';
import type { Format, Piece } from './piece.ts';

export interface OpenFile {
  format: Format;
  pieces: AsyncIterable<Piece[]>;
}

/** A corpus file as pieces, or nothing if there is no such file. `watch` sees the bytes as they are stored. */
export async function openCorpusFile(
  source: Source,
  file: string,
  watch?: (chunk: Uint8Array) => void,
): Promise<OpenFile | undefined> {
  const stored = await source.open(file);
  if (!stored) return undefined;

  async function* watched(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    for await (const chunk of chunks) {
      if (lfsPointer(chunk)) {
        const remedy = 'Run `git lfs pull`; in GitHub Actions, check out with `lfs: true`.';
        throw new DatasheetError('system', `This is a Git LFS pointer, not the corpus. ${remedy}`, {
          file,
          line: 1,
        });
      }
      watch?.(chunk);
      yield chunk;
    }
  }
  return { format: jsonLines, pieces: jsonLines.read(watched(stored), file) };
}

export async function* eachPiece(file: OpenFile | undefined): AsyncGenerator<Piece, undefined> {
  for await (const batch of file?.pieces ?? []) yield* batch;
}
