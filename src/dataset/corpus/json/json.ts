import type { Fields } from '../../records/record.ts';
import { decode, decodeLeniently } from '../../text/decode.ts';
import { DatasheetError } from '../../text/failure.ts';
import type { Position } from '../../text/position.ts';
import { betweenLines, readLines } from '../lines.ts';
import { type FileContents, type FileFormat, MAX_RECORD_BYTES, type Piece } from '../piece.ts';
import { peek } from '../read-ahead.ts';
import { jsonArray, readJsonArray } from './array.ts';
import { BracketMatcher } from './bracket-matcher.ts';
import { detectJsonRecords } from './detect.ts';
import { parseDocument } from './document.ts';
import { lineFinder, skipSpaces } from './members.ts';
import { objectRecords } from './object.ts';
import { parseRecord } from './record.ts';
import { type JsonSettings, jsonRecordsFor } from './settings.ts';

type Chunks = AsyncIterable<Uint8Array>;

const jsonLines: FileFormat = { between: betweenLines, isJson: true };

/** A line of more than this many bytes has its nesting checked first, since parsing it could exhaust the memory. */
const LONG_LINE = 1 << 20;

/**
 * Reads a JSON array or JSON Lines, whichever the file starts as. A file that is named `.json` may also be one object.
 */
export async function readJson(
  stream: Chunks,
  file: string,
  isNamedJson: boolean,
  settings: JsonSettings,
): Promise<FileContents> {
  const { form, start, chunks } = await peekForm(stream, file, isNamedJson);
  if (form === 'array')
    return { format: jsonArray, pieces: readJsonArray(chunks, file), unparsed: { kind: 'array', chunks } };
  const asLines = (): FileContents => ({
    format: jsonLines,
    pieces: readJsonLines(chunks, file),
    unparsed: { kind: 'lines', chunks },
    jsonRecords: 'one',
  });
  if (form === 'lines') return asLines();

  const locateRecords = (object: Fields, position: Position): NonNullable<FileContents['jsonRecords']> =>
    jsonRecordsFor(file, settings) ?? detectJsonRecords(object, settings, position);
  const parts = splitObjects(start, file);
  const documents = parts.map(({ bytes, line }) =>
    parseDocument(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), file, line),
  );
  for (const document of documents) {
    const jsonRecords = locateRecords(document.object, document.position);
    if (jsonRecords === 'one') continue;
    if (documents[1]) {
      const message = 'A second object starts here, and one of them holds a set of records. Give each its own file.';
      throw new DatasheetError('bad-input', message, documents[1].position);
    }
    const { pieces, ...rest } = objectRecords(document, jsonRecords);
    return { ...rest, jsonRecords, pieces: asBatch(pieces) };
  }
  if (!/[\r\n]/.test(start.toString().trim()) && parts.length === 1) return asLines();
  const pieces = documents.map(({ bytes, position, object }) => ({ line: position.line, bytes, fields: object }));
  const shape = { kind: pieces.length === 1 ? 'record' : 'other', path: [] } satisfies FileContents['shape'];
  return { format: jsonLines, jsonRecords: 'one', shape, pieces: asBatch(pieces) };
}

/**
 * Reads enough of a file to tell an array, JSON Lines and one object apart. For an object, `start` is the whole file.
 */
export async function peekForm(
  stream: Chunks,
  file: string,
  isNamedJson: boolean,
): Promise<{ form: 'array' | 'lines' | 'object'; start: Buffer; chunks: Chunks }> {
  const firstCharacter = (bytes: Buffer): string | undefined =>
    decodeLeniently(bytes.subarray(0, LONG_LINE)).trimStart()[0];
  const mayBeObject = (bytes: Buffer): boolean =>
    isNamedJson && firstCharacter(bytes) === '{' && !startsAsLines(bytes, file);
  const { start, chunks } = await peek(stream, (bytes) => {
    const hasFirstCharacter = bytes.length >= LONG_LINE || (bytes.length > 3 && firstCharacter(bytes) !== undefined);
    return hasFirstCharacter && (bytes.length > MAX_RECORD_BYTES || !mayBeObject(bytes));
  });
  let form: 'array' | 'lines' | 'object' = 'lines';
  if (firstCharacter(start) === '[') form = 'array';
  else if (mayBeObject(start)) form = 'object';
  if (form === 'object' && start.length > MAX_RECORD_BYTES) {
    const message =
      'This file is one object, which is read whole, and is over the limit of 256 MiB. Split it, or save its records as JSON Lines.';
    throw new DatasheetError('bad-input', message, { file, line: 1 });
  }
  return { form, start, chunks };
}

/**
 * Whether a file starts like JSON Lines: its first line is a whole object, and more follows. A damaged first line
 * counts too, if the next line opens a new record.
 */
function startsAsLines(bytes: Buffer, file: string): boolean {
  const open = bytes.indexOf('{');
  const ends = [bytes.indexOf(10, open), bytes.indexOf(13, open)].filter((offset) => offset !== -1);
  const lineEnd = Math.min(bytes.length, ...ends);
  const next = skipSpaces(bytes, lineEnd);
  if (next === bytes.length) return false;
  const line = bytes.subarray(0, lineEnd);
  const isClosed = new BracketMatcher().end(line, open, { file, line: lineFinder(bytes)(open) }) !== -1;
  return isClosed || (bytes[next] === 123 && !/[[:,]\s*$/.test(decodeLeniently(line.subarray(-100))));
}

/** Cuts a file between objects that each start a line, as `jq` prints them. Most files are a single part. */
function splitObjects(bytes: Buffer, file: string): Piece[] {
  const parts: Piece[] = [];
  const lineOf = lineFinder(bytes);
  for (let from = 0; from < bytes.length; ) {
    const line = lineOf(from);
    const end = new BracketMatcher().end(bytes, from, { file, line });
    const next = end === -1 ? bytes.length : skipSpaces(bytes, end);
    const to = bytes[next] === 123 && (bytes[next - 1] === 10 || bytes[next - 1] === 13) ? next : bytes.length;
    parts.push({ line, bytes: bytes.subarray(from, to) });
    from = to;
  }
  return parts;
}

async function* asBatch(pieces: Piece[]): AsyncIterable<Piece[]> {
  yield pieces;
}

/** Parses one line of JSON Lines. Returns undefined for a blank line. */
export function parseLine(bytes: Uint8Array, position: Position): Fields | undefined {
  if (bytes.length > LONG_LINE) new BracketMatcher().end(bytes, 0, position);
  const text = decode(bytes, position).trim();
  return text === '' ? undefined : parseRecord(text, position);
}

async function* readJsonLines(chunks: Chunks, file: string): AsyncIterable<Piece[]> {
  for await (const lines of readLines(chunks, file)) {
    for (const [index, piece] of lines.entries()) {
      try {
        piece.fields = parseLine(piece.bytes, { file, line: piece.line });
      } catch (error) {
        // Yield the earlier records first, so that an error in one of them is reported before this one.
        yield lines.slice(0, index);
        throw error;
      }
    }
    yield lines;
  }
}
