import { recycled } from '../git/chunks.ts';
import type { Fields } from '../records/record.ts';
import { parseLine } from './json/json.ts';
import { lineEnds, splitLines, wholeLines } from './lines.ts';
import type { Piece } from './piece.ts';

/** Reads JSON Lines, and parses only the `wanted` lines. Each run of other lines is one piece, to be copied as it is. */
export async function* readSparsely(
  chunks: AsyncIterable<Uint8Array>,
  file: string,
  wanted: ReadonlySet<number>,
): AsyncIterable<Piece[]> {
  let line = 1;
  for await (const parts of wholeLines(recycled(chunks), () => ({ file, line }))) {
    const bytes = Buffer.concat(parts);
    const pieces: Piece[] = [];
    let run = { line, start: 0 };
    const endRun = (end: number): void => {
      if (end > run.start)
        pieces.push({ line: run.line, bytes: bytes.subarray(run.start, end), unparsedLines: line - run.line });
    };
    let start = 0;
    for (const end of lineEnds(bytes)) {
      if (wanted.has(line)) {
        endRun(start);
        const text = bytes.subarray(start, end);
        pieces.push({ line, bytes: text, fields: parseLine(text, { file, line }) });
        run = { line: line + 1, start: end };
      }
      start = end;
      line++;
    }
    endRun(bytes.length);
    yield pieces;
  }
}

/** Divides a run of unparsed lines after `count` of them. */
export function splitRun({ line, bytes, unparsedLines = 1 }: Piece, count: number): [Piece, Piece] {
  const end = lineEnds(bytes)[count - 1];
  return [
    { line, bytes: bytes.subarray(0, end), unparsedLines: count },
    { line: line + count, bytes: bytes.subarray(end), unparsedLines: unparsedLines - count },
  ];
}

/** Yields the records of a piece. It parses a run's lines only as they are asked for. */
export function* recordsIn({ line, bytes, fields, unparsedLines }: Piece, file: string): Iterable<Fields> {
  if (fields) yield fields;
  for (const each of unparsedLines ? splitLines(bytes, line) : []) {
    const record = parseLine(each.bytes, { file, line: each.line });
    if (record) yield record;
  }
}
