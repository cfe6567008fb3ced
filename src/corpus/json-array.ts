import { DatasheetError } from '../model/failure.ts';
import type { Position } from '../model/position.ts';
import { decode } from '../model/text.ts';
import { notARecord, parseRecord } from './json-record.ts';
import { JsonScanner } from './json-scanner.ts';
import { CONFLICT, type Format, MAX_RECORD_BYTES, type Piece, tooLarge } from './piece.ts';
import { PendingBytes } from './window.ts';

/** A record's piece has the white space round it. The commas belong to no piece, and are written anew. */
export const jsonArray: Format = {
  between: (previous, next) => (previous.fields && next.fields ? ',' : ''),
  isJson: true,
  isArray: true,
};

type Expecting = 'open' | 'first' | 'record' | 'rest' | 'comma' | 'nothing';

/** The signs that may come next, and what is expected after each. The rest of a record is the scanner's. */
const NEXT: Record<Expecting, Record<string, Expecting>> = {
  open: { '[': 'first' },
  first: { '{': 'rest', ']': 'nothing' },
  record: { '{': 'rest' },
  rest: {},
  comma: { ',': 'record', ']': 'nothing' },
  nothing: {},
};

export async function* readJsonArray(chunks: AsyncIterable<Uint8Array>, file: string): AsyncIterable<Piece[]> {
  const window = new PendingBytes();
  const scanner = new JsonScanner();
  let expecting = 'open' as Expecting;
  let position: Position = { file, line: 1 };
  let [records, recordEnd] = [0, 0];
  let lead: Uint8Array = new Uint8Array();

  const takeRecord = (offset: number): Piece => {
    const bytes = Buffer.concat([lead, window.take(offset).bytes]);
    if (bytes.length > MAX_RECORD_BYTES) throw tooLarge(position);
    return { ...position, bytes, fields: parseRecord(decode(bytes, position).trim(), position) };
  };

  /** Takes in one sign between the records, and gives the piece that it ends. */
  function step(sign: string, offset: number): Piece | undefined {
    const allowed = NEXT[expecting][sign];
    if (!allowed) {
      window.take(offset);
      throw unexpected(expecting, sign, { file, line: window.line });
    }
    const was = expecting;
    expecting = allowed;
    if (sign === '[') return { ...window.take(offset + 1), frame: 'head' };
    if (sign === '{') {
      lead = window.take(offset).bytes;
      const sharesLine = records++ > 0 && window.line === position.line;
      position = { file, line: window.line, ...(sharesLine && { item: records }) };
    }
    if (was !== 'comma') return undefined;
    const record = takeRecord(sign === ']' ? recordEnd : offset);
    if (sign === ',') window.take(offset + 1);
    return record;
  }

  for await (const chunk of chunks) {
    const pieces: Piece[] = [];
    const base = window.end;
    window.push(chunk, position);
    for (let at = 0; at < chunk.length; at++) {
      const sign = String.fromCharCode(chunk[at] ?? 0);
      const isSpace = ' \t\r\n'.includes(sign) || (expecting === 'open' && sign !== '[');
      const piece = expecting === 'rest' || isSpace ? undefined : step(sign, base + at);
      if (piece) pieces.push(piece);
      if (expecting !== 'rest') continue;
      const end = scanner.end(chunk, at, position);
      if (end === -1) break;
      [expecting, recordEnd, at] = ['comma', base + end, end - 1];
    }
    yield pieces;
  }
  if (expecting !== 'nothing') {
    throw new DatasheetError(
      'bad-input',
      'The array is never closed: the file is cut short, or this record lacks a quote or a bracket. Mend it.',
      position,
    );
  }
  yield [{ ...window.take(window.end), frame: 'tail' }];
}

function unexpected(expecting: Expecting, sign: string, position: Position): DatasheetError {
  const fault = (message: string): DatasheetError => new DatasheetError('bad-input', message, position);
  if ('<=>'.includes(sign)) return fault(CONFLICT);
  if (expecting === 'nothing')
    return fault('Something follows the end of the array. A file holds one array: join them, or use JSON Lines.');
  if (expecting === 'comma') return fault('A comma is missing between two records. Add it.');
  return sign === ']'
    ? fault('The last record is followed by a comma, which JSON does not allow. Delete it.')
    : notARecord(position);
}
