import { DatasheetError } from '../model/failure.ts';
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
  return { format: jsonLines, pieces: readJsonLines(chunks, file, isNamedJson) };
}

async function* readJsonLines(
  chunks: AsyncIterable<Uint8Array>,
  file: string,
  isNamedJson: boolean,
): AsyncIterable<Piece[]> {
  let [records, isWrapper] = [0, false];
  let held: Piece[] = [];
  for await (const lines of readLines(chunks, file)) {
    for (const piece of lines) {
      const position = { file, line: piece.line };
      if (piece.bytes.length > LONG_LINE) new JsonScanner().end(piece.bytes, 0, position);
      const text = decode(piece.bytes, position).trim();
      if (text === '') continue;
      piece.fields = parseRecord(text, position);
      isWrapper = records++ === 0 && isNamedJson && wrapsRecords(piece.fields);
    }
    // What may be a wrapper waits, or its roles would fail first with a worse message.
    held = held.concat(lines);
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
