import { DatasheetError } from '../model/failure.ts';
import type { Position } from '../model/position.ts';
import { type Fields, isFields } from '../model/record.ts';
import { decode, skim } from '../model/text.ts';
import { jsonArray, readJsonArray } from './json-array.ts';
import { parseRecord } from './json-record.ts';
import { JsonScanner } from './json-scanner.ts';
import { betweenLines, readLines } from './lines.ts';
import type { Format, Piece, Reading } from './piece.ts';
import { peek } from './window.ts';

const jsonLines: Format = { between: betweenLines, isJson: true };

/** From this size a line's depth is checked before it is parsed, which could exhaust the memory. */
const LONG_LINE = 1 << 20;

/** JSON Lines or one array, whichever the file starts as. */
export async function readJson(
  stream: AsyncIterable<Uint8Array>,
  file: string,
  isNamedJson: boolean,
): Promise<Reading> {
  const firstSign = (start: Buffer): string | undefined => skim(start.subarray(0, LONG_LINE)).trimStart()[0];
  const { start, chunks } = await peek(
    stream,
    (bytes) => bytes.length >= LONG_LINE || (bytes.length > 3 && firstSign(bytes) !== undefined),
  );
  if (firstSign(start) === '[') return { format: jsonArray, pieces: readJsonArray(chunks, file) };
  // Only a file of one record can be a wrapper.
  const isLines = !isNamedJson || skim(start.subarray(0, LONG_LINE)).trim().includes('\n');
  return {
    format: jsonLines,
    pieces: readJsonLines(chunks, file, isNamedJson),
    jsonLines: isLines ? chunks : undefined,
  };
}

/** Nothing for a blank line. */
export function parseLine(bytes: Uint8Array, position: Position): Fields | undefined {
  if (bytes.length > LONG_LINE) new JsonScanner().end(bytes, 0, position);
  const text = decode(bytes, position).trim();
  return text === '' ? undefined : parseRecord(text, position);
}

async function* readJsonLines(
  chunks: AsyncIterable<Uint8Array>,
  file: string,
  isNamedJson: boolean,
): AsyncIterable<Piece[]> {
  let [records, isWrapper] = [0, false];
  const held: Piece[] = [];
  for await (const lines of readLines(chunks, file)) {
    for (const piece of lines) {
      try {
        piece.fields = parseLine(piece.bytes, { file, line: piece.line });
      } catch (error) {
        // The records before it go first, so that the fault which is reported is the file's first.
        if (!isWrapper) yield held;
        throw error;
      }
      if (piece.fields) isWrapper = records++ === 0 && isNamedJson && wrapsRecords(piece.fields);
      held.push(piece);
    }
    // What may be a wrapper waits, or its roles would fail first with a worse message.
    if (!isWrapper) yield held.splice(0);
  }
  if (isWrapper) {
    const remedy =
      'Save the records themselves, as an array or as JSON Lines. If it really is one record, name the file .jsonl.';
    throw new DatasheetError('bad-input', `This file is one object that seems to wrap the records. ${remedy}`, {
      file,
      line: 1,
    });
  }
}

/** `{"data": [{…}]}`, or a table by columns as pandas saves it. Either would count as a single record. */
function wrapsRecords(fields: Fields): boolean {
  const values = Object.values(fields);
  return (
    values.some((value) => Array.isArray(value) && isFields(value[0])) ||
    values.every((value) => typeof value === 'object' && value !== null)
  );
}
