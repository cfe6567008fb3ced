import { isUtf8 } from 'node:buffer';
import { parse } from 'lossless-json';
import type { Fields } from '../../records/record.ts';
import { decode, decodeLeniently } from '../../text/decode.ts';
import { DatasheetError, messageOf } from '../../text/failure.ts';
import type { Position } from '../../text/position.ts';
import { splitLines } from '../lines.ts';
import { lineFinder } from './members.ts';
import { parseRecord } from './record.ts';

/** A JSON object that is held in memory both as bytes and as a value. */
export interface JsonDocument {
  bytes: Buffer;
  /** The offset of the opening brace. */
  start: number;
  position: Position;
  object: Fields;
}

/**
 * Parses a JSON object whose bytes start on `firstLine` of a file. A syntax error is reported at the line where it is.
 */
export function parseDocument(bytes: Buffer, file: string, firstLine = 1): JsonDocument {
  const start = Math.max(bytes.indexOf('{'), 0);
  const position = { file, line: firstLine - 1 + lineFinder(bytes)(start) };
  try {
    return { bytes, start, position, object: parseRecord(decode(bytes, position).trim(), position) };
  } catch (error) {
    if (!(error instanceof DatasheetError)) throw error;
    throw new DatasheetError(error.code, error.message, { file, line: firstLine - 1 + errorLine(bytes) });
  }
}

/** Finds the line, counted within `bytes`, of the first encoding or syntax error. */
function errorLine(bytes: Buffer): number {
  if (!isUtf8(bytes)) return splitLines(bytes, 1).find((line) => !isUtf8(line.bytes))?.line ?? 1;
  const text = decodeLeniently(bytes).trimEnd();
  try {
    // Unlike `JSON.parse`, this parser gives a position for every error.
    parse(text, null, { onDuplicateKey: () => undefined });
    return 1;
  } catch (error) {
    return text.slice(0, Number(/at position (\d+)$/.exec(messageOf(error))?.[1] ?? 0)).split('\n').length;
  }
}
