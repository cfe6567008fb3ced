import { decode } from '../../text/decode.ts';
import { DatasheetError } from '../../text/failure.ts';
import type { Position } from '../../text/position.ts';
import { type FileFormat, MAX_RECORD_BYTES, MERGE_CONFLICT_MESSAGE, type Piece, tooLarge } from '../piece.ts';
import { PendingBytes } from '../read-ahead.ts';
import { BracketMatcher } from './bracket-matcher.ts';
import { notARecord, parseRecord } from './record.ts';

/**
 * The format of a JSON array. A record's piece includes the white space round it. Commas belong to no piece: the writer
 * adds them.
 */
export const jsonArray: FileFormat = {
  between: (previous, next) => (previous.fields && next.fields ? ',' : ''),
  isJson: true,
  isArray: true,
};

type Expecting = 'open' | 'first' | 'record' | 'rest' | 'comma' | 'nothing';

/**
 * The parser's states: the characters that each allows next, and the state that each character leads to. In the state
 * `rest`, a record has begun and `BracketMatcher` looks for its end.
 */
const NEXT: Record<Expecting, Record<string, Expecting>> = {
  open: { '[': 'first' },
  first: { '{': 'rest', ']': 'nothing' },
  record: { '{': 'rest' },
  rest: {},
  comma: { ',': 'record', ']': 'nothing' },
  nothing: {},
};

export async function* readJsonArray(chunks: AsyncIterable<Uint8Array>, file: string): AsyncIterable<Piece[]> {
  const pending = new PendingBytes();
  const brackets = new BracketMatcher();
  let expecting = 'open' as Expecting;
  let position: Position = { file, line: 1 };
  let recordCount = 0;
  let recordEnd = 0;
  let leadingSpace: Uint8Array = new Uint8Array();

  const takeRecord = (offset: number): Piece => {
    const bytes = Buffer.concat([leadingSpace, pending.take(offset).bytes]);
    if (bytes.length > MAX_RECORD_BYTES) throw tooLarge(position);
    return { ...position, bytes, fields: parseRecord(decode(bytes, position).trim(), position) };
  };

  /** Handles one character between the records. Returns the piece that this character completes, if any. */
  function step(character: string, offset: number): Piece | undefined {
    const nextState = NEXT[expecting][character];
    if (!nextState) {
      pending.take(offset);
      throw unexpected(expecting, character, { file, line: pending.line });
    }
    const previousState = expecting;
    expecting = nextState;
    if (character === '[') return { ...pending.take(offset + 1), frame: 'head' };
    if (character === '{') {
      leadingSpace = pending.take(offset).bytes;
      const sharesLine = recordCount++ > 0 && pending.line === position.line;
      position = { file, line: pending.line, ...(sharesLine && { item: recordCount }) };
    }
    if (previousState !== 'comma') return undefined;
    const record = takeRecord(character === ']' ? recordEnd : offset);
    if (character === ',') pending.take(offset + 1);
    return record;
  }

  for await (const chunk of chunks) {
    const pieces: Piece[] = [];
    const base = pending.end;
    pending.push(chunk, position);
    for (let at = 0; at < chunk.length; at++) {
      const character = String.fromCharCode(chunk[at] ?? 0);
      const isSpace = ' \t\r\n'.includes(character) || (expecting === 'open' && character !== '[');
      const piece = expecting === 'rest' || isSpace ? undefined : step(character, base + at);
      if (piece) pieces.push(piece);
      if (expecting !== 'rest') continue;
      const end = brackets.end(chunk, at, position);
      if (end === -1) break;
      expecting = 'comma';
      recordEnd = base + end;
      at = end - 1;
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
  yield [{ ...pending.take(pending.end), frame: 'tail' }];
}

function unexpected(expecting: Expecting, character: string, position: Position): DatasheetError {
  const badInput = (message: string): DatasheetError => new DatasheetError('bad-input', message, position);
  if ('<=>'.includes(character)) return badInput(MERGE_CONFLICT_MESSAGE);
  if (expecting === 'nothing')
    return badInput('Something follows the end of the array. A file holds one array: join them, or use JSON Lines.');
  if (expecting === 'comma') return badInput('A comma is missing between two records. Add it.');
  return character === ']'
    ? badInput('The last record is followed by a comma, which JSON does not allow. Delete it.')
    : notARecord(position);
}
